from axe_playwright_python.sync_playwright import Axe


def assert_accessible(page):
    """axe finds nothing, and the page does not scroll sideways."""
    violations = Axe().run(page).response["violations"]
    found = [
        f"{violation['id']}: {violation['help']}: {[node['html'] for node in violation['nodes'][:3]]}"
        for violation in violations
    ]
    assert not found, f"{page.url}: {found}"
    overhang = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    assert overhang <= 0, f"{page.url} scrolls sideways by {overhang} px"
