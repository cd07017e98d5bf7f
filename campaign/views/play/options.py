from django.http import HttpResponse

from campaign import selectors
from campaign.views.play.page import Visit, table_page
from rules.engine.stale_edits import option_values
from rules.state.options import CapacityOptions


@table_page()
def rules(visit: Visit) -> HttpResponse:
    game = visit.view.game
    about = game.rules.Options.about()
    return visit.render(
        "play/rules.html",
        sections={
            game.rules.title: {
                name: about[name]
                for name in about
                if name not in CapacityOptions.model_fields
            },
            "At the table": {
                name: about[name]
                for name in about
                if name in CapacityOptions.model_fields
            },
        },
        values=option_values(game),
        usual=game.rules.Options(),
        changes=selectors.changes_of_options(visit.view),
    )
