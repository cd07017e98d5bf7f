"""The odds of a check, and where a plan will lead. Neither changes anything."""

from typing import Annotated

from django.http import HttpResponse
from ninja import Query, Router
from typing_extensions import TypedDict

from campaign.api.exchange import (
    Call,
    about,
    answers,
    body_of,
    named,
    reply,
    takes,
    view_for,
)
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
        float, about("The chance to succeed. In skill pools a tie counts.")
    ]
    rises: Annotated[float, about("The chance that the level rises at once.")]
    learns: Annotated[float, about("The chance of any XP, mark, rise or banked bonus.")]
    outcomes: Annotated[dict[str, float], about("Of several dice, the best is kept.")]


class Forecast(TypedDict):
    levels: Annotated[dict[str, float], about("The chance of each level.")]
    estimated: Annotated[
        bool,
        about("True if there were too many ways to follow, and runs were sampled."),
    ]


@router.post(
    "/campaigns/{campaign_id}/odds",
    response=answers(200, Odds, 403, 404, 422),
    openapi_extra=takes("Check"),
    url_name="odds",
    description="Exact odds before the roll, so the check's own dice are ignored. "
    "Players may ask about their own characters.",
)
def read_odds(request: Call, campaign_id: str) -> HttpResponse:
    view = view_for(request, campaign_id)
    check = read(ruleset_of(view.game).Check, body_of(request))
    odds = check_odds(view.game, check, view.viewer)
    answer = Odds(
        success=odds.success,
        rises=odds.rises,
        learns=odds.learns,
        outcomes=odds.outcomes,
    )
    return reply(answer)


@router.get(
    "/campaigns/{campaign_id}/forecast",
    response=answers(200, Forecast, 403, 404, 422),
    url_name="forecast",
    description="After so many weeks of the current plan: no checks, "
    "teachers as they are now, and an `ask` tie as a success.",
)
def read_forecast(
    request: Call,
    campaign_id: str,
    character: Annotated[str, Query(min_length=1)],
    skill: Annotated[str, Query(min_length=1)],
    weeks: Annotated[int, Query(ge=0, le=limits.WEEKS_IN_A_RUN)],
) -> HttpResponse:
    view = view_for(request, campaign_id)
    game = view.game
    student = game.characters[named(view, Character, character)]
    if student.id not in view.readable:
        raise Forbidden(f"{student.name}’s sheet is closed to you.")
    subject = game.skills[named(view, Skill, skill)]
    levels, estimated = levels_after(game, student, subject, weeks)
    chances = {str(level): chance for level, chance in levels.items()}
    return reply(Forecast(levels=chances, estimated=estimated))
