"""The page of a campaign's rules and their options."""

from django.http import HttpResponse

from campaign import selectors
from campaign.views.play.page import Visit, table_page
from rules.engine.ruleset import ruleset_of
from rules.engine.stale_edits import option_values
from rules.state.options import CapacityOptions


@table_page()
def rules(visit: Visit) -> HttpResponse:
    game = visit.view.game
    played = ruleset_of(game).game
    of_the_game = {}
    of_capacity = {}
    for name, about in game.rules.Options.about().items():
        if name == "source_places" and not game.rules.has_sources:
            continue
        if name in CapacityOptions.model_fields:
            of_capacity[name] = about
        else:
            of_the_game[name] = about
    return visit.render(
        "play/rules.html",
        sections={played.title: of_the_game, "At the table": of_capacity},
        values=option_values(game),
        usual=game.rules.Options(**played.options),
        changes=selectors.changes_of_options(visit.view),
    )
