"""Every form of the site is pressed twice, and has its reply lost. Either way it is applied once."""

import pytest
from django.apps import apps
from playwright.sync_api import expect

from tests.campaign.once.forms import FORMS, Stage, forms_in_the_templates
from tests.support.network import wait_until

pytestmark = pytest.mark.once
# Signing in changes these, since the server hashes a test's password again at full strength.
SIGNING_IN = ("last_login", "password")
# The forms are dealt out to this many tests, which workers can share.
SHARES = 6
UNFOLD = "button => { for (let at = button; at; at = at.parentElement) if (at.matches('details')) at.open = true }"


def test_every_form_that_posts_is_listed():
    assert set(forms_in_the_templates()) == set(FORMS)


def stored():
    rows = {}
    for model in apps.get_app_config("campaign").get_models():
        columns = [each.attname for each in model._meta.concrete_fields if each.name not in SIGNING_IN]
        rows[model.__name__] = list(model.objects.order_by("pk").values_list(*columns))
    return rows


def fill_in(page, ready):
    """Returns the button."""
    if ready.first:
        ready.first(page)
    button = page.locator(f"button:is({ready.button}), {ready.button} button:not([type=button])").first
    button.evaluate(UNFOLD)
    form = button.locator("xpath=ancestor::form")
    for name, value in ready.typed.items():
        control = form.locator(f'[name="{name}"]').last
        if control.evaluate("control => control.matches('select')"):
            control.select_option(label=value)
        else:
            control.fill(str(value))
            control.blur()
    return button


def press(page, button, line):
    """Returns where the button is, once the server has dealt with the form."""
    answered = line.posts_answered
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.click(*spot)
    wait_until(lambda: line.posts_answered > answered, "the server to answer")
    return spot


def press_twice(page, button, line):
    """Returns what was stored after the first press, as does the next."""
    line.clear.clear()
    spot = press(page, button, line)
    first = stored()
    page.mouse.click(*spot)
    line.clear.set()
    return first


def lose_the_reply_and_retry(page, button, line):
    by_script = button.evaluate("button => button.form.hasAttribute('hx-post')")
    line.down = True
    press(page, button, line)
    first = stored()
    if by_script:
        expect(page.locator(".refusal")).to_contain_text("may or may not be saved")
        press(page, button, line)
        expect(page.locator(".refusal")).to_contain_text("may or may not be saved")
        line.down = False
        page.evaluate("void sennight.refresh()")
    else:
        # In the site's place, the browser shows an error page of its own, or an empty one.
        page.locator("#page").wait_for(state="detached")
        page.wait_for_load_state()
        line.down = False
        page.reload()
    return first


@pytest.mark.parametrize("share", range(SHARES))
@pytest.mark.parametrize("mishap", [press_twice, lose_the_reply_and_retry])
def test_every_form_is_applied_once_and_says_so(line, visit, cookies_for, mishap, share):
    page = visit("/healthz")
    for number, (name, make_ready) in enumerate(list(FORMS.items())[share::SHARES]):
        print(name)
        stage = Stage(number)
        ready = make_ready(stage)
        page.context.clear_cookies()
        if stage.user:
            cookies = cookies_for(stage.user).items()
            page.context.add_cookies([{"name": name, "value": value, "url": line.url} for name, value in cookies])
        page.goto(line.url + ready.path)
        button = fill_in(page, ready)
        before = stored()

        first = mishap(page, button, line)
        if not ready.writes and "Not saved" in wait_for_an_outcome(page):
            button.click()

        expect(page.locator("[aria-busy], .refusal")).to_have_count(0)
        expect(page.locator("#page")).to_contain_text(ready.says or "Harbour Town")
        assert (first != before) == ready.writes, name
        assert stored() == first, name
        page.goto("about:blank")


def wait_for_an_outcome(page):
    expect(page.locator("#page")).not_to_contain_text("may or may not be saved")
    return page.locator("#page").inner_text()
