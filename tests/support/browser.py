from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    """axe finds nothing serious, and the page does not scroll sideways."""
    violations = Axe().run(page).response["violations"]
    serious = [
        f"{violation['id']}: {violation['help']}: {[node['html'] for node in violation['nodes'][:3]]}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
    assert not serious, f"{page.url}: {serious}"
    overhang = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    assert overhang <= 0, f"{page.url} scrolls sideways by {overhang} px"
