"""Sheets for paper."""

from django.core.paginator import Paginator
from django.http import HttpResponse

from campaign.views.play.page import Visit, table_page
from campaign.views.play.sheets import lines_of, plans_by_character

CHARACTERS_A_PAGE = 12


@table_page(acts=False)
def character(visit: Visit, id: str) -> HttpResponse:
    game, character = visit.view.game, visit.character(id)
    plans = plans_by_character(game)[id]
    return visit.render(
        "files/print_character.html",
        character=character,
        lines=lines_of(game, character),
        plans=plans,
    )


@table_page(acts=False)
def party(visit: Visit) -> HttpResponse:
    game = visit.view.game
    everyone = [each for each in game.party() if each.id in visit.view.readable]
    page = Paginator(everyone, CHARACTERS_A_PAGE).get_page(visit.number("page", 1))
    plans = plans_by_character(game)
    sheets = [(each, lines_of(game, each), plans[each.id]) for each in page]
    return visit.render("files/print_party.html", sheets=sheets, page=page)
