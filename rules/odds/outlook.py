"""What a plan is likely to bring, week by week."""

from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import NamedTuple

from rules import plans
from rules.game import Game
from rules.odds.chances import Effort, TooLarge, advance, by, chance_that, quantile
from rules.odds.course import LOOK_AHEAD, Attempt, Course, Setting, Stage, State, set_out
from rules.sheets import Plan

# In plays of a week, for one plan.
ALLOWANCE = 3_000


class Prospect(NamedTuple):
    """The end of one week: the median level, the 80% range about it, and the likeliest stage of the plan."""

    level: int
    low: int
    high: int
    chance_of_more: float
    stage: Stage


class Outlook(NamedTuple):
    attempt: Attempt
    # Fewer than were asked for, if the plan can go too many ways to follow.
    weeks: list[Prospect]
    # By teacher, the week of the plan by which it is more likely than not that they can teach no more.
    outgrown: dict[str, int]


def outlook(game: Game, plan: Plan, weeks: int) -> Outlook:
    return _outlook(*set_out(game, game.characters[plan.character], game.skills[plan.skill], Stage.of(plan)), weeks)


@lru_cache(maxsize=512)
def _outlook(setting: Setting, start: State, weeks: int) -> Outlook:
    course = Course(setting)
    found = Outlook(course.attempt(start), [], {})
    course.effort = Effort(ALLOWANCE)
    now, spent = {start: 1.0}, dict.fromkeys(start.stage.teachers, 0.0)
    outgrows = cache(partial(_outgrows, course))
    with suppress(TooLarge):
        for week in range(1, max(weeks, LOOK_AHEAD) + 1):
            if week > weeks and len(found.outgrown) == len(spent):
                break
            for teacher in spent.keys() - found.outgrown.keys():
                spent[teacher] += sum(chance * outgrows(teacher, state) for state, chance in now.items())
                if spent[teacher] >= 0.5:
                    found.outgrown[teacher] = week
            now = advance(now, course.week)
            if week <= weeks:
                found.weeks.append(_prospect(now))
    return found


def _outgrows(course: Course, teacher: str, state: State) -> float:
    """The chance that this is the week in which the teacher leaves the plan for having no more to give."""
    game, pool = course.setting.game, course.setting.pool

    def leaves(after: State) -> bool:
        return teacher not in after.stage and bool(plans.teacher_problem(game, game.characters[teacher], pool(after)))

    return chance_that(course.week(state), leaves) if teacher in state.stage else 0.0


def _prospect(now: dict[State, float]) -> Prospect:
    levels, stages = by(now, lambda state: state.level), by(now, lambda state: state.stage)
    low, median, high = (quantile(levels, share) for share in (0.1, 0.5, 0.9))
    return Prospect(median, low, high, chance_that(levels, median.__lt__), max(stages, key=stages.__getitem__))
