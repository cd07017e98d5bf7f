"""The GM's screen, and the party's page."""

from collections.abc import Iterator

from django.http import HttpResponse

from campaign import selectors
from campaign.access import CampaignView
from campaign.ledger import read
from campaign.selectors import ActionReport
from campaign.views.play import sheets
from campaign.views.play.page import Visit, table_page
from rules.basics import limits
from rules.checks.secret import held_results
from rules.engine.entries import Entry
from rules.history.undo import CORRECTIONS, REVERSALS
from rules.state.game import NamedRecord, by_name
from rules.state.records import Character

NEVER_THE_RESULT = (*CORRECTIONS, "request_roll")
ANSWERS = ("answer", "decide", "roll_owed")


@table_page()
def dashboard(visit: Visit) -> HttpResponse:
    view = visit.view
    game = view.game
    done = visit.done
    if not view.gm:
        return _go_to_own_page(visit)
    if done and done.kind == "pass_time" and len(done.entries) > 1:
        return visit.go("report", done.id)

    log = selectors.log(view)
    page, cards = sheets.party_page(visit, _entries_in(log))
    names = sheets.character_names(game)
    # The check form offers "Everyone" in place of a name, unless somebody is called so.
    group = game.party()
    if not 1 < len(group) <= limits.CHECKS_IN_A_GROUP or "Everyone" in names:
        group = []
    skills = {"": sheets.skill_names(game)}
    for card in cards:
        skills[card.character.name] = card.likely
    # Anything else that has just been played leaves nothing to redo.
    undone = None
    if not done or done.kind in REVERSALS:
        undone = read.last_undone(view.campaign)
    return visit.render(
        "play/dashboard.html",
        log=log,
        undone=undone,
        weeks_left=log.weeks_left,
        latest=_latest(log),
        page=page,
        cards=cards,
        names=names,
        group=group,
        on_show=_on_show(cards, group),
        skills=skills,
        questions=sheets.open_questions(visit),
        held=held_results(game),
    )


def _on_show(cards: list[sheets.Card], group: list[Character]) -> list[NamedRecord]:
    """Return the records whose names the page itself can put in the check form."""
    records: list[NamedRecord] = [*group]
    for card in cards:
        records.append(card.character)
        records.extend(line.skill for line in card.lines)
    return records


def _go_to_own_page(visit: Visit) -> HttpResponse:
    """Send a player to their sheet, or to the party unless they have just one."""
    view = visit.view
    own = [member for member in view.game.party() if view.viewer.plays(member)]
    if len(own) == 1:
        return visit.go("character", own[0].id)
    return visit.go("party")


def _entries_in(log: list[ActionReport]) -> Iterator[Entry]:
    for report in log:
        yield from report.entries


def _latest(log: list[ActionReport]) -> ActionReport | None:
    """Return what the result card shows. A roll stays through the awards after it."""
    shown = [report for report in log if report.kind not in NEVER_THE_RESULT]
    if not shown:
        return None
    for report in shown:
        if report.kind == "award":
            continue
        if any("heading" in entry.facts for entry in report.entries):
            return report
        break
    return shown[0]


@table_page()
def party(visit: Visit) -> HttpResponse:
    view = visit.view
    log = selectors.log(view)
    page, cards = sheets.party_page(visit, _entries_in(log))
    others = []
    for id in view.readable:
        character = view.game.characters[id]
        if character.npc or not character.active:
            others.append(character)
    return visit.render(
        "play/party.html",
        log=log,
        page=page,
        cards=cards,
        others=by_name(others),
        just_rolled=_just_rolled(view, log),
        questions=sheets.open_questions(visit),
    )


def _just_rolled(view: CampaignView, log: list[ActionReport]) -> list[Entry]:
    """Return the latest lines about a player's own characters, if they tell of dice."""
    own = view.viewer.characters
    for report in log:
        entries = [entry for entry in report.entries if entry.character in own]
        if report.kind in ANSWERS and any(entry.dice for entry in entries):
            return entries
        if entries or report.week != view.game.week:
            break
    return []
