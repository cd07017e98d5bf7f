"""What a set of options does to somebody typical, at each level and over a campaign."""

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
from rules.odds.solver import STUCK, Map, Solved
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
    """One level. Each of the first two chances ignores the other way to improve."""

    from_checks: float
    at_the_end: float
    overall: float
    # Expected weeks to the next level, which are infinite for never. None if there are
    # no such plans, or too many weeks to follow.
    lessons: float | None
    study: float | None


class Growth(NamedTuple):
    mean: float
    low: int
    high: int


class Findings(NamedTuple):
    rows: dict[int, Row]
    # After 0, 1, 2… scenarios. It stops early if there are too many ways to follow.
    growth: list[Growth]


def lab_options(ruleset: AnyRuleset) -> dict[str, About]:
    """Those that can alter what the lab measures."""
    idle = {*CapacityOptions.model_fields, *ruleset.not_in_lab}
    every = ruleset.about_options
    return {name: about for name, about in every.items() if name not in idle}


def try_options(
    ruleset: AnyRuleset,
    options: Mapping[str, Any],
    changed: Mapping[str, Any],
    checks: int,
    scenarios: int,
) -> Findings:
    """`changed` replaces parts of the ruleset's `Sample`."""
    question = json.dumps([options, changed], sort_keys=True)
    return _try_options(ruleset.original, question, checks, scenarios)


@lru_cache(maxsize=64)
def _try_options(
    ruleset: AnyRuleset, question: str, checks: int, scenarios: int
) -> Findings:
    options, changed = json.loads(question)
    game = Game(ruleset, [Calendar(1), ChosenOptions(options)])
    subject = Subject(game, ruleset_of(game).sample._replace(**changed), checks)
    lessons = {}
    if game.rules.has_teachers:
        lessons = subject.weeks_to_rise(Stage(teacher="teacher"))
    study = {}
    if game.rules.has_sources:
        study = subject.weeks_to_rise(Stage(source="source"))
    rows = {}
    for level in subject.sample.levels:
        chances = subject.chances_at(level)
        rows[level] = Row(*chances, lessons.get(level), study.get(level))
    return Findings(rows, subject.growth(scenarios))


class Subject:
    """The sample, alone in a game.

    Its scenario is so many checks of one skill in one week, and then End scenario.
    """

    def __init__(self, game: Game, sample: Sample, checks: int) -> None:
        rules = ruleset_of(game)
        self.game = game
        self.sample = sample
        self.checks = checks
        self.effort = Effort()
        blank = Character("sample", "The sample", attributes=dict(sample.attributes))
        self.character = blank.but(**rules.starting_tallies(dict(sample.tallies)))
        self.skill = Skill("skill", "Skill", rules.usual_attribute)
        game.put(self.character)
        game.put(self.skill)
        named = {"character": self.character.name, "skill": self.skill.name}
        self.check = read(rules.Check, {**named, **sample.check})
        self.after_check = self._step(self._make_check)
        self.after_closing = self._step(self._close)

    def _make_check(self, context: ActionContext) -> None:
        """Whatever the check declares is spent for as long as there is any."""
        left = context.game.characters[self.character.id]
        check = self.check
        for name in ruleset_of(context.game).declared:
            spent = min(getattr(check, name), left[name])
            check = check.model_copy(update={name: spent})
        play_check(context, check)

    def _close(self, context: ActionContext) -> None:
        close_scenario(context, context.game.characters[self.character.id])

    def _step(
        self, rule: Callable[[ActionContext], None]
    ) -> Callable[[Sheet], dict[Sheet, float]]:
        """A function that gives the chance of each sheet after the rule is played."""
        game = self.game
        who = self.character.id
        what = self.skill.id

        def play(context: ActionContext) -> Sheet:
            rule(context)
            pool = game.pool(who, what)
            own = _frozen(game.characters[who].tallies)
            return Sheet(pool.level, pool.xp, _frozen(pool.tallies), own)

        @cache
        def step(sheet: Sheet) -> dict[Sheet, float]:
            savepoint = game.savepoint()
            game.put(Pool(who, what, sheet.level, sheet.xp, dict(sheet.tallies)))
            game.put(replace(self.character, tallies=dict(sheet.characters_tallies)))
            endings = every_way(game, play)
            game.rewind(savepoint)
            self.effort.spend(endings.paths)
            return endings.keeping(_worth)

        return step

    def _fresh(self, level: int) -> Sheet:
        return Sheet(level, 0, (), _frozen(self.character.tallies))

    def _standing(self, sheet: Sheet) -> tuple[int, int]:
        """What advancement has brought: a level and XP, or the sample's reward."""
        if self.sample.reward:
            return dict(sheet.characters_tallies).get(self.sample.reward, 0), 0
        return sheet.level, sheet.xp

    def _checked(self, now: dict[Sheet, float]) -> dict[Sheet, float]:
        for _ in range(self.checks):
            now = advance(now, self.after_check)
        return now

    def chances_at(self, level: int) -> tuple[float, float, float]:
        """The chance to improve by checks, at the end of a scenario, and by either."""
        start = self._fresh(level)
        before = self._standing(start)

        def improved(chances: dict[Sheet, float]) -> float:
            return chance_that(chances, lambda sheet: self._standing(sheet) > before)

        checked = self._checked({start: 1.0})
        set_back = by(checked, lambda sheet: sheet._replace(level=level, xp=0))
        at_the_end = improved(advance(set_back, self.after_closing))
        overall = improved(advance(checked, self.after_closing))
        return improved(checked), at_the_end, overall

    def _next_scenario(self, sheet: Sheet) -> Sheet:
        """A later week, with the sample's own tallies again and what it has won."""
        own = dict(self.character.tallies)
        if self.sample.reward:
            own[self.sample.reward], _ = self._standing(sheet)
        tallies = still_counting(dict(sheet.tallies), self.game.week + 1, 0)
        return Sheet(sheet.level, sheet.xp, tallies, _frozen(own))

    def growth(self, scenarios: int) -> list[Growth]:
        self.effort = Effort(GROWTH)
        now = {self._fresh(self.sample.start): 1.0}
        found = [self._growth_in(now)]
        with suppress(TooLarge):
            for _ in range(scenarios):
                closed = advance(self._checked(now), self.after_closing)
                now = by(closed, self._next_scenario)
                found.append(self._growth_in(now))
        return found

    def _growth_in(self, sheets: dict[Sheet, float]) -> Growth:
        reached = by(sheets, lambda sheet: self._standing(sheet)[0])
        return Growth(mean(reached), quantile(reached, 0.1), quantile(reached, 0.9))

    def weeks_to_rise(self, stage: Stage) -> dict[int, float]:
        """By level, the expected weeks to the next."""
        savepoint = self.game.savepoint()
        self._add_a_teacher_and_a_source()
        sandbox, start = set_out(self.game, self.character, self.skill, stage)
        self.game.rewind(savepoint)
        steps = PlanSteps(sandbox, Effort(DOWNTIME))
        weeks = {}
        for level in self.sample.levels:
            at_this_level = start._replace(level=level, stage=stage)
            found = Map.along(steps, at_this_level, level + 1)
            if found.goal <= level:
                break
            solved = Solved(found)
            weeks[level] = inf
            if solved.start != STUCK:
                weeks[level] = solved.weeks[solved.start]
        return weeks

    def _add_a_teacher_and_a_source(self) -> None:
        game = self.game
        sample = self.sample
        in_the_subject, in_teaching = sample.teacher
        game.put(Character("teacher", "A teacher"))
        game.put(Skill("teaching", game.rules.teaching_skill))
        game.put(Pool("teacher", self.skill.id, in_the_subject))
        game.put(Pool("teacher", "teaching", in_teaching))
        top = sample.levels.stop
        game.put(Source("source", "A source", self.skill.id, 0, top, sample.obscurity))


def _worth(sheet: Sheet) -> tuple[int, int, int]:
    return sheet.level, sheet.xp, sum(dict(sheet.characters_tallies).values())


def _frozen(tallies: Mapping[str, int]) -> Tallies:
    return tuple(sorted((name, value) for name, value in tallies.items() if value))
