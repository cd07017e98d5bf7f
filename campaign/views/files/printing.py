"""Sheets for paper."""

from django.core.paginator import Paginator
from django.http import HttpResponse

from campaign.views.play.page import Visit, table_page
from campaign.views.play.sheets import lines_of, plans_by_character

CHARACTERS_A_PAGE = 12


@table_page(acts=False)
def character(visit: Visit, id: str) -> HttpResponse:
    game = visit.view.game
    character = visit.character(id)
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
    paginator = Paginator(visit.readable_party(), CHARACTERS_A_PAGE)
    page = paginator.get_page(visit.page_number())
    plans = plans_by_character(game)
    sheets = [(member, lines_of(game, member), plans[member.id]) for member in page]
    return visit.render("files/print_party.html", sheets=sheets, page=page)
