"""The odds of a check, and where a plan will lead. Neither changes anything."""

from typing import Annotated

from django.http import HttpResponse
from ninja import Query, Router
from pydantic import Field
from typing_extensions import TypedDict

from campaign.api.exchange import Call, answers, body_of, named, reply, table_for, takes
from rules.basics import limits
from rules.basics.fields import read
from rules.basics.refusals import Forbidden
from rules.engine.ruleset import ruleset_of
from rules.odds.checks import check_odds
from rules.odds.forecast import levels_after
from rules.state.records import Character, Skill

router = Router(tags=["Odds"])


class Odds(TypedDict):
    success: Annotated[
        float, Field(description="The chance to succeed. In skill pools a tie counts.")
    ]
    rises: Annotated[
        float, Field(description="The chance that the level rises at once.")
    ]
    learns: Annotated[
        float, Field(description="The chance of any XP, mark, rise or banked bonus.")
    ]
    outcomes: Annotated[
        dict[str, float], Field(description="Of several dice, the best is kept.")
    ]


class Forecast(TypedDict):
    levels: Annotated[dict[str, float], Field(description="The chance of each level.")]
    estimated: Annotated[
        bool,
        Field(
            description="True if there were too many ways to follow, and runs were sampled."
        ),
    ]


@router.post(
    "/campaigns/{campaign_id}/odds",
    response=answers(200, Odds, 403, 404, 422),
    openapi_extra=takes("Check"),
    url_name="odds",
)
def read_odds(request: Call, campaign_id: str) -> HttpResponse:
    """Exact odds before the roll, so the check's own dice are ignored. Players may ask about their own characters."""
    view = table_for(request, campaign_id)
    odds = check_odds(
        view.game, read(ruleset_of(view.game).Check, body_of(request)), view.viewer
    )
    return reply(
        Odds(
            success=odds.success,
            rises=odds.rises,
            learns=odds.learns,
            outcomes=odds.outcomes,
        )
    )


@router.get(
    "/campaigns/{campaign_id}/forecast",
    response=answers(200, Forecast, 403, 404, 422),
    url_name="forecast",
)
def read_forecast(
    request: Call,
    campaign_id: str,
    character: Annotated[str, Query(min_length=1)],
    skill: Annotated[str, Query(min_length=1)],
    weeks: Annotated[int, Query(ge=0, le=limits.WEEKS_IN_A_RUN)],
) -> HttpResponse:
    """After so many weeks of the current plan: no checks, teachers as they are now, and an `ask` tie as a success."""
    view = table_for(request, campaign_id)
    game = view.game
    student = game.characters[named(view, Character, character)]
    if student.id not in view.readable:
        raise Forbidden(f"{student.name}’s sheet is closed to you.")
    levels, estimated = levels_after(
        game, student, game.skills[named(view, Skill, skill)], weeks
    )
    return reply(
        Forecast(
            levels={str(level): chance for level, chance in levels.items()},
            estimated=estimated,
        )
    )
