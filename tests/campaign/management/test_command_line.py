import os
import re
import subprocess
from importlib.metadata import version

import pytest

from tests.support.site import ROOT

pytestmark = pytest.mark.once

OURS = ["backup", "demo", "importsheet", "restore", "serve", "token", "verify"]
A_CAMPAIGN = """
from campaign import services
gm = User.objects.create(username="Morgan")
print(services.start_campaign(user=gm, values={"name": "Harbour Town", "ruleset": "pools"}).campaign_id)
"""


def listed_commands(text):
    return re.findall(r"^ +(\w+)", text, re.MULTILINE)


@pytest.mark.parametrize("asked", [["--help"], ["help"], []], ids=str)
def test_the_help_lists_our_commands_alone_and_says_what_each_does(site, asked):
    said = site.run(*asked).stdout
    assert listed_commands(said) == OURS
    assert re.search(r"verify +Check every sheet against the ledger", said)


def test_djangos_commands_can_still_be_listed(site):
    assert {*OURS, "changepassword", "migrate"} < set(site.run("help", "--commands").stdout.split())


@pytest.mark.parametrize("document", ["README.md", "docs/api.md", "docs/backups.md"])
def test_the_manuals_commands_are_found_in_a_new_terminal(site, document):
    text = (ROOT / document).read_text(encoding="utf-8")
    assert "uv run" not in text
    first_step = re.search(r"source [\w./]+", text)[0]
    bare = site.env | {"PATH": os.defpath}
    done = subprocess.run(["bash", "-c", f"{first_step} && sennight --help"], cwd=ROOT, env=bare, capture_output=True)
    assert listed_commands(done.stdout.decode()) == OURS, done.stderr


def test_commands_print_any_text_whatever_the_systems_encoding(site, migrated, tmp_path):
    campaign = migrated(site).python(A_CAMPAIGN)
    site.env["PYTHONIOENCODING"] = "cp1252"
    sheet = tmp_path / "party.csv"
    sheet.write_text("Name,Strength,Sword\nAnn,-1,2\n", encoding="utf-8")
    assert "−1" in site.run("importsheet", campaign, sheet, "--attribute", "Strength").stdout
    assert "राहुल.sqlite3" in site.run("backup", tmp_path / "राहुल.sqlite3").stdout
    assert "राहुल" in site.run("token", "राहुल", check=False).stderr


def test_the_version_is_sennights_own(site):
    assert site.run("--version").stdout == f"Sennight {version('sennight')}\n"
