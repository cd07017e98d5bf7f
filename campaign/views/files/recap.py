"""The recap's page."""

from django.http import HttpResponse

from campaign.exports import recap as recaps
from campaign.exports.markdown import as_html
from campaign.selectors import start_of_run
from campaign.views.play.page import Visit, table_page

WEEKS_IN_A_RECAP = 6


@table_page(acts=False)
def recap(visit: Visit) -> HttpResponse:
    game = visit.view.game
    last = visit.number("to", game.week, most=game.week)
    first = visit.number("from", 0, most=game.week)
    if not first:
        first = start_of_run(visit.view, max(1, last - WEEKS_IN_A_RECAP))
    first, last = sorted((first, last))
    text = recaps.recap(visit.view, first, last)
    return visit.render(
        "files/recap.html",
        first=first,
        last=last,
        text=text,
        html=as_html(text),
    )
