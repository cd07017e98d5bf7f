"""What a person does on the pages, in a browser."""

import re

from playwright.sync_api import expect


def press(page, name):
    """Press a button, and wait until the server has answered it."""
    with page.expect_response(lambda reply: reply.request.method == "POST"):
        page.get_by_role("button", name=name, exact=isinstance(name, str)).click()
    settle(page)


def settle(page):
    expect(page.locator("[aria-busy]")).to_have_count(0)


def follow(page, name):
    page.get_by_role("link", name=name, exact=isinstance(name, str)).first.click()
    page.wait_for_load_state()


def fill(form, **values):
    for name, value in values.items():
        form.locator(f"[name='{name}']").last.fill(str(value))
        # Closes a list of suggestions, which would cover the next field.
        form.locator(f"[name='{name}']").last.blur()


def keys(page, sequence):
    """Press keys one at a time, ⇥ for Tab and ⏎ for Enter, and return how many it took."""
    for key in sequence:
        page.keyboard.press({"⇥": "Tab", "⏎": "Enter", " ": "Space"}.get(key, key))
    return len(sequence)


def check(page, character, skill, **values):
    fill(page.locator("#check"), character=character, skill=skill, **values)
    press(page, "Roll")


def level_on(sheet, skill):
    """A skill's level, on a character's page or on one card of the party."""
    return sheet.locator(".skill").filter(has_text=re.compile(f"^{re.escape(skill)}")).locator("> b")
