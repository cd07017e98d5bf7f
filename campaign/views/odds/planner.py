"""The party against the coming weeks."""

from collections import defaultdict
from math import ceil
from typing import NamedTuple

from django.http import Http404, HttpResponse

from campaign.views.table.library import offers_for
from campaign.views.table.page import Visit, table_page
from rules import plans
from rules.differences import plan_in_words
from rules.game import Game
from rules.odds.chances import ROUNDING
from rules.odds.course import Attempt, Course
from rules.odds.outlook import Outlook, outlook
from rules.odds.setting import set_out
from rules.odds.states import Stage
from rules.sheets import Character, Plan, Skill

SPANS = (4, 6, 12, 26, 52)
USUAL_SPAN, COLUMNS, ROWS_A_PAGE = 12, 13, 20
SKILLS_OFFERED, MEANS_OFFERED = 12, 2


class Row(NamedTuple):
    character: Character
    plan: Plan | None
    words: str = ""
    outlook: Outlook | None = None
    # By week of the plan, what it will most likely have become: in words, or nothing if it has ended.
    turns: dict[int, str] = {}


class Choice(NamedTuple):
    stage: Stage
    attempt: Attempt


@table_page()
def planner(visit: Visit) -> HttpResponse:
    game, viewer = visit.table.game, visit.table.viewer
    if not game.rules.has_teachers:
        raise Http404
    weeks, page = visit.number("weeks", USUAL_SPAN, SPANS[-1]), visit.number("page", 1)
    if visit.done and visit.done.kind == "plan":
        return visit.go("planner", query=f"weeks={weeks}&page={page}")
    planned: dict[str, list[Plan | None]] = defaultdict(list)
    for plan in plans.in_order(game, game.plans.values()):
        planned[plan.character].append(plan)
    party = sorted((each for each in game.party() if each.id in visit.table.readable), key=viewer.plays, reverse=True)
    lines = [(each, plan) for each in party for plan in planned.get(each.id, [None])]
    student = next((each for each in party if each.id == visit.request.GET.get("for") and viewer.plays(each)), None)
    step = ceil(weeks / COLUMNS)
    return visit.render(
        "odds/planner.html",
        rows=[_row(game, *line, weeks) for line in lines[(page - 1) * ROWS_A_PAGE : page * ROWS_A_PAGE]],
        columns=[*range(step, weeks, step), weeks],
        weeks=weeks,
        spans=SPANS,
        page=page,
        more=len(lines) > page * ROWS_A_PAGE,
        student=student,
        choices=_choices(visit, student) if student else [],
    )


def _row(game: Game, character: Character, plan: Plan | None, weeks: int) -> Row:
    if plan is None:
        return Row(character, None)
    seen = outlook(game, plan, weeks)
    turns, passed = {}, {Stage.of(plan)}
    for week, prospect in enumerate(seen.weeks, 1):
        if prospect.stage not in passed:
            passed.add(prospect.stage)
            turns[week] = stage_in_words(game, prospect.stage)
    return Row(character, plan, plan_in_words(game, plan), seen, turns)


def stage_in_words(game: Game, stage: Stage) -> str:
    return plan_in_words(game, Plan("", "", *stage))


def _choices(visit: Visit, student: Character) -> list[tuple[Skill, list[Choice]]]:
    """For each skill on offer, its best few plans. Those that the student already works on come first."""
    game, found = visit.table.game, []
    for offer in sorted(offers_for(visit, student), key=lambda offer: not offer.plan)[:SKILLS_OFFERED]:
        teachers = _best(game, student, offer.skill, [Stage(teacher=each.id) for each in offer.teachers])
        sources = _best(game, student, offer.skill, [Stage(source=each.id) for each in offer.sources])
        choices = teachers + sources
        if teachers and sources:
            (both,) = _best(game, student, offer.skill, [Stage(teachers[0].stage.teacher, sources[0].stage.source)])
            if both.stage == Stage.of(offer.plan) or all(
                both.attempt.pace > each.attempt.pace + ROUNDING for each in choices
            ):
                choices.append(both)
        found.append((offer.skill, choices))
    return found


def _best(game: Game, student: Character, skill: Skill, stages: list[Stage], most_tried: int = 10) -> list[Choice]:
    choices = []
    for stage in stages[:most_tried]:
        setting, start = set_out(game, student, skill, stage)
        choices.append(Choice(stage, Course(setting).attempt(start)))
    return sorted(choices, key=lambda choice: -choice.attempt.pace)[:MEANS_OFFERED]
