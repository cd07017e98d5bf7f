"""The manual, the reference page and the OpenAPI document all tell the truth."""

import json
import os
import re
import shutil
import subprocess

import pytest
from django.core.management import get_commands

from campaign.api.v1 import api
from rules.catalogue import catalogue
from rules.systems import RULESETS
from tests.factories import TokenFactory
from tests.support.browser import assert_accessible
from tests.support.site import ROOT

MANUAL = (ROOT / "docs/api.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_manuals_script_gets_the_reply_that_it_shows(server):
    env = {"PATH": os.environ["PATH"], "SITE": server.url, "TOKEN": TokenFactory()}
    printed = subprocess.run(["sh", "-ec", block("sh")], env=env, capture_output=True, check=True, timeout=60).stdout
    reply, shown = json.loads(printed.splitlines()[-1]), json.loads(block("json"))
    assert reply["entries"][0].items() >= shown.pop("entries")[0].items()
    assert reply.items() >= shown.items()


def test_the_manual_has_every_command_and_endpoint():
    commands = [name for name, app in get_commands().items() if app == "campaign" and name != "migrate"]
    assert [name for name in commands if not re.search(rf"`{name}\b", MANUAL)] == []
    calls = {
        f"{method.upper()} {path.removeprefix('/api/v1').replace('campaign_id', 'id').replace('_id', '')}"
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method in methods
    }
    assert calls == set(re.findall(r"^\| `((?:GET|POST) \S+)`", MANUAL, re.MULTILINE))


@pytest.mark.parametrize("ruleset", RULESETS.values(), ids=RULESETS)
def test_the_manual_has_every_action_with_every_field(ruleset):
    actions = MANUAL.partition("## Actions")[2]
    elsewhere = {
        "add_character": re.search(r"A sheet's fields are .*?\n\n", actions, re.DOTALL)[0],
        "check": re.search(rf"^\| `{ruleset.name}` .*", actions, re.MULTILINE)[0],
    }
    elsewhere["edit_character"] = elsewhere["add_character"]
    for kind, (model, _) in catalogue(ruleset).items():
        row = re.search(rf"^\|[^|]*`{kind}`[^|]*\|.*", actions, re.MULTILINE)[0]
        named = set(re.findall(r"`(\w+)\??`", row + elsewhere.get(kind, "")))
        assert set(model.model_fields) - named == {"kind"}, kind
        assert ("★" in row) == model.for_players, kind


@pytest.mark.parametrize("ruleset", RULESETS.values(), ids=RULESETS)
def test_the_document_and_its_page_have_each_rulesets_own_actions(client, ruleset):
    schemas = client.get("/api/v1/openapi.json").json()["components"]["schemas"]
    mapping = schemas[f"{ruleset.name.title()}Action"]["discriminator"]["mapping"]
    described = {kind: set(schemas[ref.rpartition("/")[2]]["properties"]) for kind, ref in mapping.items()}
    assert described == {kind: set(model.model_fields) for kind, (model, _) in catalogue(ruleset).items()}

    page = client.get("/api/v1/docs", {"ruleset": ruleset.name}).text
    assert set(re.findall(r"<h3>([a-z_]+)</h3>", page)) == set(mapping)
    assert set(re.findall(r'href="#(\w+)"', page)) <= set(re.findall(r'id="(\w+)"', page))


@pytest.mark.once
@pytest.mark.parametrize(("width", "scheme"), [(1280, "light"), (360, "dark")])
def test_the_reference_page_is_accessible_and_needs_no_other_site(server, visit, width, scheme):
    page = visit("/api/v1/docs", width=width, color_scheme=scheme)
    page.get_by_role("link", name="Chimera", exact=True).click()
    page.get_by_role("link", name="spend", exact=True).click()
    assert "Players may" in page.locator(":target").inner_text()
    assert_accessible(page)
    loaded = page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    assert loaded
    assert all(address.startswith(server.url) for address in loaded)
