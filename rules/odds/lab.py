"""What a set of options does to somebody typical: the chance to improve at each level, and growth over a campaign."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from math import inf
from typing import Any, NamedTuple

from rules.basics.fields import read
from rules.engine.context import ActionContext
from rules.engine.ruleset import AnyRuleset, Sample, ruleset_of
from rules.odds.branching import every_way
from rules.odds.chances import (
    Effort,
    TooLarge,
    advance,
    by,
    chance_that,
    mean,
    quantile,
)
from rules.odds.checks import play_check
from rules.odds.plan_steps import PlanSteps
from rules.odds.sandbox import set_out
from rules.odds.scenario import close_scenario
from rules.odds.solver import Map, Solved
from rules.odds.states import Stage, Tallies, still_counting
from rules.state.game import Game
from rules.state.options import About, CapacityOptions
from rules.state.records import Calendar, Character, ChosenOptions, Pool, Skill, Source

MOST_CHECKS, MOST_SCENARIOS = 20, 50
# In plays of a rule: for growth, and for each column of downtime.
GROWTH, DOWNTIME = 12_000, 5_000


class Sheet(NamedTuple):
    level: int
    xp: int
    tallies: Tallies
    characters_tallies: Tallies


class Row(NamedTuple):
    """One level. The first two chances are each taken by itself, as if the other way to improve were off."""

    from_checks: float
    at_the_end: float
    overall: float
    # Expected weeks to the next level: infinite for never, None if there are no such plans or too many weeks to follow.
    lessons: float | None
    study: float | None


class Growth(NamedTuple):
    mean: float
    low: int
    high: int


class Findings(NamedTuple):
    rows: dict[int, Row]
    # After 0, 1, 2… scenarios; fewer than were asked for, if there are too many ways to follow.
    growth: list[Growth]


def lab_options(ruleset: AnyRuleset) -> dict[str, About]:
    """Those that can alter what the lab measures."""
    idle = {*CapacityOptions.model_fields, *ruleset.not_in_lab}
    return {
        name: about
        for name, about in ruleset.Options.about().items()
        if name not in idle
    }


def try_options(
    ruleset: AnyRuleset,
    options: Mapping[str, Any],
    changed: Mapping[str, Any],
    checks: int,
    scenarios: int,
) -> Findings:
    """`changed` replaces parts of the ruleset's `Sample`."""
    return _try_options(
        ruleset, json.dumps([options, changed], sort_keys=True), checks, scenarios
    )


@lru_cache(maxsize=64)
def _try_options(
    ruleset: AnyRuleset, question: str, checks: int, scenarios: int
) -> Findings:
    options, changed = json.loads(question)
    game = Game(ruleset, [Calendar(1), ChosenOptions(options)])
    subject = Subject(game, ruleset_of(game).sample._replace(**changed), checks)
    lessons = (
        subject.weeks_to_rise(Stage(teacher="teacher"))
        if game.rules.has_teachers
        else {}
    )
    study = (
        subject.weeks_to_rise(Stage(source="source")) if game.rules.has_sources else {}
    )
    rows = {
        level: Row(*subject.chances_at(level), lessons.get(level), study.get(level))
        for level in subject.sample.levels
    }
    return Findings(rows, subject.growth(scenarios))


class Subject:
    """The sample, alone in a game. A scenario is so many checks of one skill in one week, and then End scenario."""

    def __init__(self, game: Game, sample: Sample, checks: int) -> None:
        self.game, self.sample, self.checks, self.effort = (
            game,
            sample,
            checks,
            Effort(),
        )
        rules = ruleset_of(game)
        tallies = rules.starting_tallies(dict(sample.tallies))
        self.character = Character(
            "sample", "The sample", attributes=dict(sample.attributes)
        ).but(**tallies)
        self.skill = Skill("skill", "Skill", rules.usual_attribute)
        game.put(self.character)
        game.put(self.skill)
        self.check = read(
            rules.Check,
            {
                "character": self.character.name,
                "skill": self.skill.name,
                **sample.check,
            },
        )
        self.after_check = self._step(self._make_check)
        self.after_closing = self._step(
            lambda context: close_scenario(context, game.characters[self.character.id])
        )

    def _make_check(self, context: ActionContext) -> None:
        """What is declared, such as a Clutch, is spent for as long as there is any."""
        left = context.game.characters[self.character.id]
        declared = {
            name: min(getattr(self.check, name), left[name])
            for name in ruleset_of(context.game).declared
        }
        play_check(
            context, self.check.model_copy(update=declared) if declared else self.check
        )

    def _step(
        self, rule: Callable[[ActionContext], None]
    ) -> Callable[[Sheet], dict[Sheet, float]]:
        game, who, what = self.game, self.character.id, self.skill.id

        def play(context: ActionContext) -> Sheet:
            rule(context)
            pool = game.pool(who, what)
            return Sheet(
                pool.level,
                pool.xp,
                _frozen(pool.tallies),
                _frozen(game.characters[who].tallies),
            )

        @cache
        def step(sheet: Sheet) -> dict[Sheet, float]:
            savepoint = game.savepoint()
            game.put(Pool(who, what, sheet.level, sheet.xp, dict(sheet.tallies)))
            game.put(replace(self.character, tallies=dict(sheet.characters_tallies)))
            ways = every_way(game, play)
            game.rewind(savepoint)
            self.effort.spend(ways.paths)
            return ways.keeping(
                lambda after: (
                    after.level,
                    after.xp,
                    sum(dict(after.characters_tallies).values()),
                )
            )

        return step

    def _fresh(self, level: int) -> Sheet:
        return Sheet(level, 0, (), _frozen(self.character.tallies))

    def _standing(self, sheet: Sheet) -> tuple[int, int]:
        reward = self.sample.reward
        return (
            (dict(sheet.characters_tallies).get(reward, 0), 0)
            if reward
            else (sheet.level, sheet.xp)
        )

    def _checked(self, now: dict[Sheet, float]) -> dict[Sheet, float]:
        for _ in range(self.checks):
            now = advance(now, self.after_check)
        return now

    def chances_at(self, level: int) -> tuple[float, float, float]:
        start = self._fresh(level)

        def improved(chances: dict[Sheet, float]) -> float:
            return chance_that(
                chances, lambda sheet: self._standing(sheet) > self._standing(start)
            )

        checked = self._checked({start: 1.0})
        set_back = by(checked, lambda sheet: sheet._replace(level=level, xp=0))
        at_the_end, overall = (
            improved(advance(each, self.after_closing)) for each in (set_back, checked)
        )
        return improved(checked), at_the_end, overall

    def _next_scenario(self, sheet: Sheet) -> Sheet:
        """A later week, and the sample's own tallies again but for what it has won."""
        won = (
            {self.sample.reward: self._standing(sheet)[0]} if self.sample.reward else {}
        )
        tallies = still_counting(dict(sheet.tallies), self.game.week + 1, 0)
        return Sheet(
            sheet.level, sheet.xp, tallies, _frozen(self.character.tallies | won)
        )

    def growth(self, scenarios: int) -> list[Growth]:
        self.effort = Effort(GROWTH)
        now, found = {self._fresh(self.sample.start): 1.0}, list[Growth]()
        with suppress(TooLarge):
            while True:
                reached = by(now, lambda sheet: self._standing(sheet)[0])
                found.append(
                    Growth(
                        mean(reached), quantile(reached, 0.1), quantile(reached, 0.9)
                    )
                )
                if len(found) > scenarios:
                    break
                now = by(
                    advance(self._checked(now), self.after_closing), self._next_scenario
                )
        return found

    def weeks_to_rise(self, stage: Stage) -> dict[int, float]:
        game, sample, savepoint = self.game, self.sample, self.game.savepoint()
        teaching = Skill("teaching", game.rules.teaching_skill)
        subject, teaches = (
            Pool("teacher", each.id, level)
            for each, level in zip((self.skill, teaching), sample.teacher, strict=True)
        )
        source = Source(
            "source", "A source", self.skill.id, 0, sample.levels.stop, sample.obscurity
        )
        for record in (
            Character("teacher", "A teacher"),
            teaching,
            subject,
            teaches,
            source,
        ):
            game.put(record)
        sandbox, start = set_out(game, self.character, self.skill, stage)
        game.rewind(savepoint)
        course, weeks = PlanSteps(sandbox, Effort(DOWNTIME)), {}
        for level in sample.levels:
            found = Map.along(
                course, start._replace(level=level, stage=stage), level + 1
            )
            if found.goal <= level:
                break
            solved = Solved(found)
            weeks[level] = inf if solved.start is None else solved.weeks[solved.start]
        return weeks


def _frozen(tallies: Mapping[str, int]) -> Tallies:
    return tuple(sorted(each for each in tallies.items() if each[1]))
