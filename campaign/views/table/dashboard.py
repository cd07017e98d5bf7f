"""The GM's screen, and the players' view of the same table."""

from django.http import HttpResponse

from campaign import past, selectors
from campaign.views.table import sheets
from campaign.views.table.page import Visit, table_page
from rules.held import held_results
from rules.history import CORRECTIONS, REVERSALS


@table_page()
def dashboard(visit: Visit) -> HttpResponse:
    table = visit.table
    game = table.game
    if not table.gm:
        own = [each for each in game.party() if table.viewer.plays(each)]
        return visit.go("character", own[0].id) if len(own) == 1 else visit.go("party")
    if visit.done and visit.done.kind == "pass_time" and len(visit.done.entries) > 1:
        return visit.go("report", visit.done.id)
    log = selectors.log(table)
    page, cards = sheets.party_page(visit, (entry for told in log for entry in told.entries))
    return visit.render(
        "table/dashboard.html",
        log=log,
        # Anything else that has just been played leaves nothing to redo.
        undone=past.last_undone(table.campaign) if not visit.done or visit.done.kind in REVERSALS else None,
        latest=next((told for told in log if told.kind not in (*CORRECTIONS, "request_roll")), None),
        weeks_left=log.weeks_left,
        page=page,
        cards=cards,
        names=sheets.character_names(game),
        skills={"": sheets.skill_names(game)} | {card.character.name: card.likely for card in cards},
        questions=sheets.open_questions(visit),
        held=held_results(game),
    )


@table_page()
def party(visit: Visit) -> HttpResponse:
    log = selectors.log(visit.table)
    page, cards = sheets.party_page(visit, (entry for told in log for entry in told.entries))
    return visit.render("table/party.html", log=log, page=page, cards=cards, questions=sheets.open_questions(visit))
