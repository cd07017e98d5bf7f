"""What the coming weeks will cost, if no lucky roll ends a plan or a project early."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from rules.basics import limits
from rules.basics.dice import Dice, Label, Roll, Throw
from rules.basics.distribution import Branch, branches
from rules.downtime import fees
from rules.engine.counters import COUNTER
from rules.odds.course import Course, course_about
from rules.odds.links import Purse, purses_paid_from
from rules.state.game import Game, by_name
from rules.state.records import Counter


class Cost(NamedTuple):
    counter: Counter
    total: int
    # What they would have after paying it all. It can be less than they may have.
    left: int
    # The first week that they cannot pay for.
    runs_out: int | None


class Move(NamedTuple):
    """A counter's move, so many weeks from now."""

    weeks: int
    counter: str
    amount: int
    is_fee: bool


class UnluckyDice(Dice):
    """Each roll fails in its likeliest way, if it can fail."""

    def throw(self, label: Label, roll: Roll) -> Throw:
        def luck(branch: Branch) -> tuple[bool, float]:
            return roll.succeeds(branch.throw.outcome), -branch.chance

        return min(branches(roll), key=luck).throw


def costs_of(game: Game, character: str, weeks: int) -> list[Cost]:
    if not game.counters:
        return []
    purses = purses_paid_from(game, character)
    if not purses:
        return []
    moves = _moves(_on_credit(game, character, purses, weeks), weeks)
    costs = []
    for counter in by_name(game.counters[purse.counter] for purse in purses):
        own = [move for move in moves if move.counter == counter.id]
        cost = _cost(game, character, counter, own)
        if cost.total:
            costs.append(cost)
    return costs


def _on_credit(game: Game, character: str, purses: list[Purse], weeks: int) -> Course:
    """The course that the weeks would take if any debt were allowed."""
    savepoint = game.savepoint()
    for purse in purses:
        game.put(replace(game.counters[purse.counter], low=-limits.COUNTER_VALUE))
    course = course_about(game, character, weeks, *purses)
    game.rewind(savepoint)
    return course


@lru_cache(maxsize=512)
def _moves(course: Course, weeks: int) -> list[Move]:
    moves = []
    for index, week in enumerate(course.played_once(UnluckyDice(), weeks)):
        for entry in week.entries:
            if entry.kind == COUNTER and entry.character == course.sandbox.student.id:
                facts: dict[str, Any] = entry.facts
                amount = facts["after"] - facts["before"]
                moves.append(Move(index, facts["counter"], amount, "fee" in facts))
    return moves


def _cost(game: Game, character: str, counter: Counter, moves: list[Move]) -> Cost:
    left = game.characters[character].counters.get(counter.id, 0)
    total = 0
    runs_out = None
    for move in moves:
        left += move.amount
        if move.is_fee:
            total -= move.amount
        if move.is_fee and runs_out is None and left < fees.floor_of(counter):
            runs_out = game.week + move.weeks
    return Cost(counter, total, left, runs_out)
