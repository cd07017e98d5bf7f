"""Whatever can be built within the limits leaves and comes back, in memory that does not grow with its history."""

import gc
import gzip
import json
import os
import shutil
import tracemalloc
from datetime import timedelta
from tempfile import TemporaryFile
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import OperationalError
from django.utils import timezone

from campaign import spool
from campaign.exports import downloads, story
from campaign.importer import limits
from campaign.importer.document import json_stream, saving
from campaign.importer.document.bring_in import import_campaign
from campaign.ledger import write
from campaign.models import Action, Campaign, Entry, Membership
from campaign.people import lifecycle
from rules.basics.refusals import Refusal
from rules.engine import entries
from tests.campaign.api.caller import Caller, accepted
from tests.factories import Group, UserFactory
from tests.files.hands import bring_in, browser_of, download, group_at
from tests.files.stories import RULESETS, in_mid_play

pytestmark = pytest.mark.django_db
SOAK = bool(os.environ.get("TEST_SOAK"))


@pytest.fixture
def small_parts(monkeypatch):
    """Everything is done in parts so small that a short history has many."""
    monkeypatch.setattr(json_stream, "LOOK_AHEAD", 2**12)
    monkeypatch.setattr(spool, "BYTES_IN_MEMORY", 1)
    monkeypatch.setattr(saving, "BYTES_AT_A_TIME", 2**14)
    monkeypatch.setattr(story, "ACTIONS_AT_A_TIME", 20)
    monkeypatch.setattr(story, "LINES_AT_A_TIME", 50)


def voyage(plans, weeks, corrections=0):
    """Everyone has a teacher and a book for one long run, and a check before it is corrected again and again."""
    group, skill = Group(ties="succeed"), "Rowing".ljust(40, "g")
    students, teachers, books = ([f"{kind} {n} ".ljust(40, "x") for n in range(plans)] for kind in "STB")
    characters = [{"name": name, "skills": {skill: 1}} for name in students]
    characters += [{"name": name, "npc": True, "skills": {skill: 900}} for name in teachers]
    sources = [{"name": name, "skill": skill, "min_level": 0, "max_level": 900, "obscurity": 18} for name in books]
    group.do("import", characters=characters, sources=sources)
    for student, teacher, book in zip(students, teachers, books, strict=True):
        group.do("plan", character=student, skill=skill, teacher=teacher, source=book)
    check = group.do("check", character=students[0], skill=skill, target=12)
    group.do("pass_time", weeks=weeks, stop_early=False)
    for turn in range(corrections):
        group.do("regrade", action=check.id, outcome=("failure", "success")[turn % 2])
    return group


def annotated_party(checks):
    group, names = Group("chimera"), [f"Hero {n}" for n in range(8)]
    for name in names:
        group.add(name, notes="A long note." * 800, skills={"Climb": 1})
    for _ in range(checks):
        group.do("group_check", checks=[{"character": name, "skill": "Climb", "outcome": "success"} for name in names])
    return group


BUILT = {
    "a long run": lambda: voyage(230, 520) if SOAK else voyage(4, 100),
    "long notes": lambda: annotated_party(450 if SOAK else 10),
    "corrections under a long run": lambda: voyage(230, 520, 5) if SOAK else voyage(4, 50, 5),
}


@pytest.mark.soak
@pytest.mark.parametrize("built", BUILT)
def test_a_campaign_at_the_limits_leaves_and_comes_back_by_the_page_and_the_api(built, request, settings, monkeypatch):
    if not SOAK:
        request.getfixturevalue("small_parts")
        settings.MAX_IMPORT_BYTES = settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 2**15
        monkeypatch.setattr(limits, "DOCUMENT_VALUE_BYTES", 2**15)
    group, heir = BUILT[built](), UserFactory()
    file = SimpleUploadedFile("campaign.json", download(group, "campaign.json"))
    assert browser_of(heir).post("/import/", {"file": file}).status_code == 302
    api = Caller(heir, Membership.objects.get(user=heir).campaign_id)
    state = accepted(api.post("/campaigns/import", api.get(f"{api.campaign}/export").getvalue()), 201)
    twin = group_at(Membership.objects.get(campaign=state["id"]))
    assert twin.state() == group.state()
    assert Entry.objects.filter(campaign=twin.id).count() == Entry.objects.filter(campaign=group.id).count()
    assert twin.do("undo").entries == group.do("undo").entries
    assert twin.state() == group.state()


@pytest.mark.parametrize("ruleset", RULESETS)
def test_the_size_of_the_parts_changes_nothing(ruleset, monkeypatch):
    group = in_mid_play(ruleset)
    player = group.seat("Ann")
    whole, players = download(group, "campaign.json"), download(group, "campaign.json", player)
    monkeypatch.setattr(json_stream, "LOOK_AHEAD", 64)
    monkeypatch.setattr(saving, "BYTES_AT_A_TIME", 1)
    monkeypatch.setattr(story, "LINES_AT_A_TIME", 1)
    assert download(group, "campaign.json", player) == players
    assert download(bring_in(whole), "campaign.json") == whole


def peak_of(work):
    """Garbage is collected eagerly, so that only what is kept counts."""
    thresholds = gc.get_threshold()
    gc.freeze()
    gc.collect()
    gc.set_threshold(20, 1, 1)
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
        gc.set_threshold(*thresholds)
        gc.unfreeze()


def peaks_out_and_in(group):
    table = group.view()
    with TemporaryFile() as file:
        going = peak_of(lambda: file.writelines(downloads.document(table, packed=False)))
        return going, peak_of(lambda: import_campaign(user=group.gm, file=file))


def with_awards(count):
    group = Group()
    group.add("Ann", skills={"Law": 5})
    for turn in range(count):
        group.do("award", character="Ann", skill="Law", what="xp", amount=(1, -1)[turn % 2], reason="Why not")
    return group


def with_one_action_of(lines):
    group = with_awards(1)
    row = group.campaign.actions.get(kind="award")
    write.write_lines([(row, entries.Entry("award", 1, "A line " * 20))] * lines)
    return group


@pytest.mark.once
@pytest.mark.usefixtures("small_parts")
@pytest.mark.parametrize(("build", "size"), [(with_awards, 100), (with_one_action_of, 1_000)])
def test_memory_grows_neither_with_the_history_nor_with_one_actions_lines(build, size, monkeypatch):
    monkeypatch.setattr(downloads, "BYTES_AT_A_TIME", 1)
    short, long = build(size), build(6 * size)
    peaks_out_and_in(short)
    for before, after in zip(peaks_out_and_in(short), peaks_out_and_in(long), strict=True):
        assert after < 1.5 * before


def test_a_document_is_packed_by_its_size_however_few_its_lines(monkeypatch):
    group = annotated_party(0)
    plain = download(group, "campaign.json")
    assert json.loads(plain)["version"]
    monkeypatch.setattr(downloads, "BYTES_LEFT_UNPACKED", len(plain) - 1)
    assert gzip.decompress(download(group, "campaign.json")) == plain


def test_an_export_is_of_one_moment_though_play_goes_on():
    group = in_mid_play("pools")
    before = download(group, "campaign.json")
    begun = downloads.document(group.view(), packed=False)
    for _ in range(12):
        group.do("undo")
    assert begun.getvalue() == before


def test_a_document_that_the_disk_has_no_room_for_is_refused_before_it_is_checked(monkeypatch):
    content = gzip.compress(download(annotated_party(0), "campaign.json"))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=20 * len(content)))
    with pytest.raises(Refusal, match="this server has room for"):
        bring_in(content)


@pytest.mark.parametrize(("pack", "why"), [(bytes, "does not end as JSON does"), (gzip.compress, "damaged")])
def test_a_file_that_was_cut_short_is_refused_before_its_history_is_read(pack, why, monkeypatch):
    monkeypatch.setattr(json_stream, "LOOK_AHEAD", 64)
    monkeypatch.setattr("campaign.importer.document.bring_in.History", None)
    content = pack(download(voyage(4, 100), "campaign.json"))
    with pytest.raises(Refusal, match=why):
        bring_in(content[:-2])


@pytest.mark.usefixtures("small_parts")
@pytest.mark.parametrize("member", ["entries", "changes", "characters"])
def test_a_list_that_never_ends_is_refused(member, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_ITEMS", 500)
    document = json.loads(download(with_awards(1), "campaign.json"))
    holder = document["campaign"] if member == "characters" else document["history"][-1]
    holder[member] *= 1_000
    with pytest.raises(Refusal, match="longer than play can make it"):
        bring_in(json.dumps(document).encode())


def test_an_import_that_fails_part_way_leaves_nothing_and_can_be_sent_again(monkeypatch):
    content, user = download(with_awards(3), "campaign.json"), UserFactory()
    counts = [model.objects.count() for model in (Campaign, Action, Entry)]

    def fail(*_):
        assert Entry.objects.count() > counts[-1]
        assert not user.memberships.exists()
        raise OperationalError

    with monkeypatch.context() as patched:
        patched.setattr(saving, "finish", fail)
        with pytest.raises(OperationalError):
            bring_in(content, user, key="k")
    assert [model.objects.count() for model in (Campaign, Action, Entry)] == counts
    bring_in(content, user, key="k").assert_verified()


def test_an_import_that_is_sent_again_while_it_is_being_saved_makes_one_copy(monkeypatch):
    content, user = download(with_awards(3), "campaign.json"), UserFactory()
    write_history, copies = saving.write_history, []

    def send_again_meanwhile(*args):
        write_history(*args)
        monkeypatch.undo()
        copies.append(bring_in(content, user, key="k").id)

    monkeypatch.setattr(saving, "write_history", send_again_meanwhile)
    assert [bring_in(content, user, key="k").id] == copies
    assert Campaign.objects.count() == 2


def test_what_a_dying_server_had_half_imported_is_purged_a_day_later(monkeypatch):
    content = download(with_awards(3), "campaign.json")

    def purge_now_and_tomorrow(*_):
        lifecycle.purge_deleted_campaigns()
        assert Campaign.objects.count() == 2
        tomorrow = timezone.now() + timedelta(days=1)
        monkeypatch.setattr(timezone, "now", lambda: tomorrow)
        lifecycle.purge_deleted_campaigns()
        assert Campaign.objects.count() == 1
        raise SystemExit

    monkeypatch.setattr(saving, "finish", purge_now_and_tomorrow)
    with pytest.raises(SystemExit):
        bring_in(content)


def test_verify_passes_over_a_campaign_that_is_still_being_imported(monkeypatch, capsys):
    content = download(with_awards(3), "campaign.json")
    finish = saving.finish

    def verify_first(*args):
        call_command("verify")
        finish(*args)

    monkeypatch.setattr(saving, "finish", verify_first)
    bring_in(content)
    assert "agrees with the ledger, in 1 campaign." in capsys.readouterr().out
