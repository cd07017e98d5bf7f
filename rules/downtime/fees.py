"""Fees: what a week with a teacher or a source, or at a project, costs."""

from dataclasses import replace
from typing import TypeVar

from rules.basics.wording import number
from rules.engine.actions import Fee
from rules.engine.context import ActionContext
from rules.engine.counters import move_counter
from rules.state.game import Game
from rules.state.records import Character, Counter, Project, Source

Charging = Character | Source | Project
Charged = TypeVar("Charged", Character, Source, Project)


def with_fee(context: ActionContext, record: Charged, fee: Fee | None) -> Charged:
    if fee is None:
        return replace(record, fee=0, fee_counter="")
    return replace(record, fee=fee.amount, fee_counter=context.counter(fee.counter).id)


def any_fees(game: Game) -> bool:
    """Whether any teacher or source has one."""
    if not game.counters:
        return False
    charging: list[Charging] = [*game.characters.values(), *game.sources.values()]
    return any(record.fee for record in charging)


def floor_of(counter: Counter) -> int:
    """How low fees can take it. Only a lower bound under 0 allows a debt."""
    return counter.low or 0


def can_spend(game: Game, character: str, counter: str) -> int:
    value = game.characters[character].counters.get(counter, 0)
    return value - floor_of(game.counters[counter])


def why_unpaid(game: Game, character: str, charging: Charging, due: int = 0) -> str:
    """Why they cannot pay for the week, if they cannot. `due` is owed already."""
    if not charging.fee:
        return ""
    spare = can_spend(game, character, charging.fee_counter) - due
    if spare >= charging.fee:
        return ""
    name = game.characters[character].name
    counter = game.counters[charging.fee_counter]
    if counter.hidden:
        return f"{name} cannot pay for {charging.name}."
    costs = f"{charging.name} costs {charging.fee:,} {counter.name}"
    return f"{costs}, and {name} has {number(max(0, spare))} to spend."


def pay(context: ActionContext, character: str, charging: Charging) -> None:
    game = context.game
    if not charging.fee:
        return
    entry = move_counter(
        context,
        game.characters[character],
        game.counters[charging.fee_counter],
        -charging.fee,
        working=f"The fee for {charging.name}",
        headline=False,
    )
    entry.facts["fee"] = charging.fee
