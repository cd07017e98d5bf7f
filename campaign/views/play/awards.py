"""One award for the whole party."""

from django.http import HttpResponse

from campaign.views.play import sheets
from campaign.views.play.award_fields import award_choices
from campaign.views.play.page import Visit, table_page


@table_page(gm_only=True)
def award_party(visit: Visit) -> HttpResponse:
    if visit.done:
        return visit.go("dashboard")
    game = visit.view.game
    return visit.render(
        "play/award_party.html",
        choices=award_choices(game),
        skills=sheets.skill_names(game),
    )
