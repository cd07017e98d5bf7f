import json

import pytest

from campaign.models import Action
from tests.campaign.api.caller import accepted, refused

UNREADABLE = {
    "nothing": (b"", "could not be read"),
    "cut short": (b'{"kind": "undo"', "line 1 column 15"),
    "a form": (b"kind=undo", "must be JSON"),
    "two objects": (b"{}{}", "could not be read"),
    "a list": (b'[{"kind": "undo"}]', "one JSON object"),
    "null": (b"null", "one JSON object"),
    "deep lists": (b"[" * 100_000, "recursion limit"),
    "deep objects": (b'{"a":' * 5_000 + b"1" + b"}" * 5_000, "recursion limit"),
    "Latin-1": ('{"name": "Zoë"}'.encode("latin-1"), "UTF-8"),
    "UTF-16": ('{"name": "Zoe"}'.encode("utf-16"), "UTF-8"),
    "half a character": (rb'{"name": "\ud83d"}', "could not be read"),
    "half a character in a key": (rb'{"\udc00": 1}', "could not be read"),
    "a raw NUL": (b'{"name": "a\0"}', "could not be read"),
    "a NUL": (rb'{"name": "a\u0000"}', "NUL"),
    "a NUL after a backslash": (rb'{"was": {"\\\u0000": ""}}', "NUL"),
    "not a number": (b'{"weeks": NaN}', "could not be read"),
    "an endless number": (b'{"weeks": ' + b"9" * 5_000 + b"}", "could not be read"),
}


def test_an_unreadable_body_is_refused_with_the_cause_wherever_it_is_sent(gm):
    actions = Action.objects.count()
    for path in ("/campaigns", *(f"{gm.campaign}/{each}" for each in ("actions", "preview", "invites"))):
        for what, (body, cause) in UNREADABLE.items():
            assert cause in refused(gm.post(path, body)), f"{what} at {path}"
    assert Action.objects.count() == actions


@pytest.mark.parametrize("weeks", ["1e999", "1.5", "true", "[]", '"many"', "9" * 4_000, "[" * 150 + "]" * 150], ids=len)
def test_an_odd_value_is_refused_beside_its_field(gm, weeks):
    reply = gm.post(f"{gm.campaign}/actions", b'{"kind": "pass_time", "weeks": %s}' % weeks.encode())
    assert list(accepted(reply, 422)["errors"]) == ["weeks"]


@pytest.mark.parametrize("name", [r"C:\u0000", "Zoë 🎲", "<b>'\";--"])
def test_unusual_text_is_kept_as_it_is_even_after_a_byte_order_mark(gm, name):
    body = json.dumps({"kind": "add_character", "name": name}, ensure_ascii=False).encode("utf-8-sig")
    accepted(gm.post(f"{gm.campaign}/actions", body), 201)
    assert gm.character(name)


def test_a_body_over_the_limit_is_refused_as_json(gm, settings):
    assert "4 MB" in refused(gm.post("/campaigns", b" " * (settings.MAX_BODY_BYTES + 1)), 413)


def test_a_wrong_address_or_method_is_answered_in_json_too(gm):
    assert refused(gm.get("/nowhere"), 404)
    assert refused(gm.get("/campaigns/%00"), 400)
    assert "GET" in refused(gm.client.delete(f"/api/v1{gm.campaign}"), 405)
