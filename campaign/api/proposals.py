"""A schedule that is proposed for some goals. Asking for one changes nothing."""

from typing import Annotated, Any

from django.http import HttpResponse
from ninja import Router
from typing_extensions import TypedDict

from campaign.api.exchange import Call, about, answers, body_of, reply, takes, view_for
from rules.basics.fields import read
from rules.proposals.figures import Figures
from rules.proposals.goals import Wishes
from rules.proposals.propose import Prospects, propose
from rules.state.game import Game

router = Router(tags=["Odds"])


class GoalOdds(TypedDict):
    chance: Annotated[float, about("The chance of the goal by the last week’s end.")]
    likely_week: Annotated[
        int | None, about("The first week by whose end that chance is a half or more.")
    ]
    weeks_short: Annotated[
        float, about("The expected number of weeks that end short of the goal.")
    ]
    estimated: Annotated[
        bool,
        about("True if there were too many ways to follow, and runs were sampled."),
    ]


class ProposedGoal(TypedDict):
    character: str
    skill: str | None
    level: int | None
    project: str | None
    proposed: GoalOdds
    present: Annotated[GoalOdds, about("With the plans as they are.")]


class Proposal(TypedDict):
    action: Annotated[
        dict[str, Any] | None,
        about(
            "The `schedule_many` action that accepts it. "
            "Null if nothing was found that does better than the present plans."
        ),
    ]
    best: Annotated[
        bool, about("False if it is a good schedule, but may not be the best.")
    ]
    goals: list[ProposedGoal]
    reveals: Annotated[
        list[str], about("The hidden sources that accepting it shows to the players.")
    ]


@router.post(
    "/campaigns/{campaign_id}/proposal",
    response=answers(200, Proposal, 403, 404, 422),
    openapi_extra=takes("Wishes"),
    url_name="proposal",
    description="A schedule with no clash, in which the goals’ `weeks_short` add up to "
    "the least. Players may ask about their own characters.",
)
def read_proposal(request: Call, campaign_id: str) -> HttpResponse:
    view = view_for(request, campaign_id)
    found = propose(view.game, view.viewer, read(Wishes, body_of(request)))
    answer = Proposal(
        action=found.action,
        best=found.best,
        goals=[_goal(view.game, each) for each in found.goals],
        reveals=[source.name for source in found.reveals],
    )
    return reply(answer)


def _goal(game: Game, prospects: Prospects) -> ProposedGoal:
    goal = prospects.goal
    found = ProposedGoal(
        character=game.characters[goal.character].name,
        skill=None,
        level=None,
        project=None,
        proposed=_odds(prospects.proposed),
        present=_odds(prospects.present),
    )
    if goal.project:
        found["project"] = goal.name(game)
    else:
        found["skill"] = goal.name(game)
        found["level"] = goal.level
    return found


def _odds(figures: Figures) -> GoalOdds:
    return GoalOdds(
        chance=figures.chance,
        likely_week=figures.likely_week,
        weeks_short=figures.weeks_short,
        estimated=figures.estimated,
    )
