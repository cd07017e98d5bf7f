"""The GM's screen, and the players' view of the same table."""

from django.http import HttpResponse

from campaign import selectors
from campaign.ledger import read
from campaign.selectors import ActionReport
from campaign.views.play import sheets
from campaign.views.play.page import Visit, table_page
from rules.basics import limits
from rules.checks.secret import held_results
from rules.history.undo import CORRECTIONS, REVERSALS
from rules.state.game import by_name


@table_page()
def dashboard(visit: Visit) -> HttpResponse:
    view = visit.view
    game = view.game
    if not view.gm:
        own = [each for each in game.party() if view.viewer.plays(each)]
        return visit.go("character", own[0].id) if len(own) == 1 else visit.go("party")
    if visit.done and visit.done.kind == "pass_time" and len(visit.done.entries) > 1:
        return visit.go("report", visit.done.id)
    log = selectors.log(view)
    page, cards = sheets.party_page(
        visit, (entry for told in log for entry in told.entries)
    )
    names, everyone = sheets.character_names(game), game.party()
    rolls_together = (
        1 < len(everyone) <= limits.CHECKS_IN_A_GROUP and "Everyone" not in names
    )
    return visit.render(
        "play/dashboard.html",
        log=log,
        # Anything else that has just been played leaves nothing to redo.
        undone=read.last_undone(view.campaign)
        if not visit.done or visit.done.kind in REVERSALS
        else None,
        weeks_left=log.weeks_left,
        latest=_latest(log),
        page=page,
        cards=cards,
        names=names,
        group=everyone if rolls_together else [],
        skills={"": sheets.skill_names(game)}
        | {card.character.name: card.likely for card in cards},
        questions=sheets.open_questions(visit),
        held=held_results(game),
    )


def _latest(log: list[ActionReport]) -> ActionReport | None:
    """What the result card shows. A roll stays there through the awards that it leads to."""
    shown = [told for told in log if told.kind not in (*CORRECTIONS, "request_roll")]
    before_awards = next((told for told in shown if told.kind != "award"), None)
    if before_awards and any(
        "heading" in entry.facts for entry in before_awards.entries
    ):
        return before_awards
    return shown[0] if shown else None


@table_page()
def party(visit: Visit) -> HttpResponse:
    log = selectors.log(visit.view)
    page, cards = sheets.party_page(
        visit, (entry for told in log for entry in told.entries)
    )
    game = visit.view.game
    readable = (game.characters[id] for id in visit.view.readable)
    return visit.render(
        "play/party.html",
        log=log,
        page=page,
        cards=cards,
        others=by_name(each for each in readable if each.npc or not each.active),
        questions=sheets.open_questions(visit),
    )
