"""The GM's screen, and the party's page."""

from collections.abc import Iterator

from django.http import HttpResponse

from campaign import selectors
from campaign.ledger import read
from campaign.selectors import ActionReport
from campaign.views.play import sheets
from campaign.views.play.page import Visit, table_page
from rules.basics import limits
from rules.checks.secret import held_results
from rules.downtime.upcoming_rolls import any_project_rolls
from rules.engine.entries import Entry
from rules.history.undo import CORRECTIONS, REVERSALS
from rules.state.game import NamedRecord, by_name
from rules.state.records import Character

NEVER_THE_RESULT = (*CORRECTIONS, "request_roll")
ANSWERS = ("answer", "decide", "roll_owed", "push", "spend_luck")
# What the table does about a roll, without moving on to another.
AFTER_A_ROLL = ("answer", "push", "spend_luck", "adjust", "set_condition", *CORRECTIONS)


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
    skills = {"": sheets.names_to_roll(game)}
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
        in_hand=_still_in_hand(log),
        page=page,
        cards=cards,
        names=names,
        group=group,
        on_show=_on_show(cards, group),
        skills=skills,
        questions=sheets.open_questions(visit),
        held=held_results(game),
        project_rolls=any_project_rolls(game),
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


def _still_in_hand(log: list[ActionReport]) -> list[str]:
    """Return the ids of the latest roll and of what has followed from it.

    So one member's push leaves the rest of a group's second chances on show.
    """
    ids = []
    for report in log:
        ids.append(report.id)
        if report.kind not in AFTER_A_ROLL:
            break
    return ids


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
        just_rolled=_just_rolled(visit, log),
        questions=sheets.open_questions(visit),
    )


def _just_rolled(visit: Visit, log: list[ActionReport]) -> list[Entry]:
    """Return the latest lines about a player's own characters, if they tell of a roll.

    One that the GM made counts while it has a second chance.
    """
    view = visit.view
    own = view.viewer.characters
    offered_by = {offer.action for offer in visit.offers}
    for report in log:
        entries = [entry for entry in report.entries if entry.character in own]
        rolled = any(entry.dice or entry.kind == "check" for entry in entries)
        if rolled and (report.kind in ANSWERS or report.id in offered_by):
            return entries
        if entries or report.week != view.game.week:
            break
    return []
