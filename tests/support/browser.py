from axe_playwright_python.base import AXE_SCRIPT

from tests.support.network import wait_until

# Only what axe found comes back: its list of what passed is long, and slow to carry.
RUN_AXE = "axe.run({resultTypes: ['violations']}).then((results) => results.violations)"


def assert_accessible(page):
    """axe finds nothing, and the page does not scroll sideways."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    found = [
        f"{violation['id']}: {violation['help']}: {[node['html'] for node in violation['nodes'][:3]]}"
        for violation in page.evaluate(RUN_AXE)
    ]
    assert not found, f"{page.url}: {found}"
    overhang = page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
    assert overhang <= 0, f"{page.url} scrolls sideways by {overhang} px"


def wait_with(page, condition, what):
    """Waits for something that the page's handlers do, such as holding a request. They run only during a call."""

    def ask_again():
        page.evaluate("0")
        return condition()

    return wait_until(ask_again, what)


def catch_up(page):
    """Returns once the page is up to date and has no refresh under way."""
    page.evaluate("sennight.refresh()")
