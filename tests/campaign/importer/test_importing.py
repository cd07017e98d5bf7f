"""An import as an action: through the command, the page and the ledger."""

import html
import io
import re

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign import selectors
from campaign.importer.sheets.preview import save
from rules.basics.refusals import Stale
from tests.factories import Group
from tests.files.hands import browser_of, download, look, party
from tests.files.stories import RULESETS, success

pytestmark = pytest.mark.django_db
CREW = "Name,Wit,Rowing,Rowing XP,Notes\nAl,1,3,2,tall\nBo,0,1,,\n"


@pytest.fixture
def importsheet(tmp_path):
    def run(group, content, *options):
        (file := tmp_path / "sheet").write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("importsheet", group.id, str(file), *options, stdout=(said := io.StringIO()))
        return said.getvalue()

    return run


def test_an_import_is_one_action_which_a_repeat_leaves_alone_and_undo_takes_back(importsheet):
    group = Group()
    empty = group.state()
    said = importsheet(group, CREW)
    assert "Rowing is assumed to be governed by Wit." in said
    assert "Skipped: Column E, “Notes”." in said
    assert "nothing changed" in importsheet(group, CREW)
    assert list(group.campaign.actions.order_by("position").values_list("kind", flat=True)) == ["begin", "import"]
    group.assert_verified()
    group.do("undo")
    assert group.state() == empty


def test_the_same_action_twice_succeeds_and_says_that_nothing_changed():
    group = Group()
    group.do("import", characters=[{"name": "Al", "skills": {"Rowing": 1}}], sources=None)
    assert "nothing changed" in group.do("import", characters=[{"name": "al", "skills": {"rowing": 1}}]).entries[0].text


def test_a_dry_run_or_a_bad_cell_saves_nothing(importsheet):
    group = Group()
    assert "Add Al: Wit 1; Rowing 3 (2 XP)" in importsheet(group, CREW, "--dry-run")
    with pytest.raises(CommandError, match=r"D4 \(Cy, Rowing XP\)"):
        importsheet(group, CREW + "Cy,0,1,5,")
    assert party(group.game) == {}


def test_the_command_takes_the_choices_that_the_preview_offers(importsheet):
    group = Group()
    options = ["--layout=wide", "--skip=gold", "--attribute=Luck", "--governs=rowing=Luck"]
    assert "Rowing is governed by Luck." in importsheet(group, ",Gold,Luck,Rowing\nAl,90,1,2", *options)
    assert party(group.game) == {"Al": {"Luck": 1, "Rowing": 2}}


@pytest.mark.parametrize("ruleset", RULESETS)
def test_an_imported_character_advances_as_a_typed_one_and_has_no_invented_past(importsheet, ruleset):
    level = 40 if ruleset == "marks" else 3
    typed, brought = Group(ruleset), Group(ruleset)
    typed.add("Al", skills={"Rowing": level})
    importsheet(brought, f"Name,Rowing\nAl,{level}")
    assert not selectors.changes_of_level(brought.view())
    for group in (typed, brought):
        group.do("check", character="Al", skill="Rowing", **success(ruleset))
        group.do("end_scenario")
    assert party(typed.game) == party(brought.game)


@pytest.mark.parametrize("format", ["csv", "xlsx"])
@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_template_imports_with_nothing_skipped(ruleset, format):
    group = Group(ruleset)
    seen = look(download(group, f"template.{format}"), group.game)
    rules = group.game.rules
    assert (seen.problems, seen.skipped) == ([], [])
    assert len(seen.added) == 1 + rules.has_teachers + rules.has_sources + len(rules.counters)


def test_hidden_teachers_and_sources_are_secret_from_their_first_save(importsheet):
    group = Group()
    player = group.seat()
    before = download(group, "campaign.json", player), group.view().campaign.public_revision
    importsheet(group, "Teacher,Tunnels\nMole,9\n\nSource,Subject,Level,Obscurity\nBurrows,Tunnels,3,15")
    assert (download(group, "campaign.json", player), group.view().campaign.public_revision) == before


def test_retiring_a_teacher_by_import_ends_their_lessons(importsheet):
    group = Group()
    importsheet(group, "Name,NPC,Rowing\nAl,no,1\nFerryman,yes,9")
    group.do("plan", character="Al", skill="Rowing", teacher="Ferryman")
    assert "The plan ends." in importsheet(group, "Name,Status\nFerryman,dead")
    assert not group.game.plans


def test_a_hundred_characters_take_as_many_queries_as_ten(importsheet):
    counts = []
    for size in (10, 100):
        group = Group()
        with CaptureQueriesContext(connection) as queries:
            importsheet(group, "Name,Rowing\n" + "".join(f"n{n},1\n" for n in range(size)))
        counts.append(len(queries))
    assert counts[0] == counts[1]


def preview_page(group, **fields):
    return browser_of(group.gm).post(f"{group.url}files/import/", fields)


def digest_in(reply):
    return re.search(r'name="save" value="(\w+)"', reply.text)[1]


def test_a_preview_that_has_gone_stale_is_shown_again_and_overwrites_nothing():
    group = Group()
    group.add("Al", skills={"Rowing": 3})
    first = preview_page(group, pasted=CREW)
    group.do("award", character="Al", skill="Rowing", what="xp", amount=3, reason="A regatta")
    second = preview_page(group, pasted=CREW, save=digest_in(first))
    assert "Nothing was saved" in second.text
    assert "XP 3 → 2." in html.unescape(second.text)
    assert group.pool("Al", "Rowing").xp == 3
    assert "Imported: 1 new character and 2 changes." in preview_page(group, pasted=CREW, save=digest_in(second)).text


def test_a_change_between_reading_a_file_and_saving_it_is_not_overwritten():
    group = Group()
    group.add("Al", skills={"Rowing": 3})
    seat, seen = group.view().seat, look(CREW, group.game)
    group.do("award", character="Al", skill="Rowing", what="xp", reason="A regatta")
    with pytest.raises(Stale):
        save(seat=seat, seen=seen)


def test_only_a_gm_may_import_and_an_empty_form_says_what_it_needs():
    group = Group()
    assert browser_of(group.seat()).post(f"{group.url}files/import/", {"pasted": CREW}).status_code == 403
    assert preview_page(group).json()["errors"] == {"file": "Choose a file, or paste some cells."}
