"""What a demo is written with."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from campaign import services
from campaign.ledger.state import load_game
from campaign.models import Membership
from rules.state.game import Game
from rules.state.records import Character
from rules.systems import RULESETS


@dataclass
class Script:
    """The GM's side of a campaign, played through the same services as any other.

    The story's turning points give their dice, and `random` rolls the rest.
    """

    seat: Membership
    random: Random

    def do(self, kind: str, /, **fields: Any) -> str:
        """Play an action, and return its id."""
        values = {"kind": kind, **fields}
        receipt = services.act(seat=self.seat, values=values, random=self.random)
        self.seat = receipt.view.seat
        return receipt.told.id

    @property
    def game(self) -> Game:
        return load_game(self.seat.campaign)

    def question(self, name: str, kind: str) -> str:
        """Return the id of the character's open question of this kind."""
        game = self.game
        character = game.named(Character, name)
        assert character
        for pending in game.pending.values():
            if (pending.character, pending.kind) == (character.id, kind):
                return pending.id
        raise LookupError(f"{name} has no open question of the kind {kind}.")

    def character(self, name: str, **sheet: Any) -> None:
        self.do("add_character", name=name, **sheet)

    def npc(self, name: str, *, known: bool = True, **sheet: Any) -> None:
        self.character(name, npc=True, known=known, **sheet)

    def source(
        self, name: str, skill: str, *, known: bool = True, **fields: Any
    ) -> None:
        self.do("add_source", name=name, skill=skill, known=known, **fields)

    def plan(self, character: str, skill: str, **fields: Any) -> None:
        self.do("plan", character=character, skill=skill, **fields)

    def check(self, character: str, skill: str, **fields: Any) -> str:
        return self.do("check", character=character, skill=skill, **fields)

    def adjust(
        self, character: str, counter: str, amount: int | str, reason: str
    ) -> None:
        fields = {"counter": counter, "amount": amount, "reason": reason}
        self.do("adjust", character=character, **fields)

    def together(self, skill: str, *characters: str, **fields: Any) -> None:
        checks = [{"character": name, "skill": skill, **fields} for name in characters]
        self.do("group_check", checks=checks)

    def weeks(self, weeks: int) -> None:
        self.do("pass_time", weeks=weeks, stop_early=False)


class Demo(NamedTuple):
    ruleset: str
    name: str
    options: dict[str, Any]
    play: Callable[[Script], None]


def options_for(ruleset: str, title: str) -> dict[str, Any]:
    """Return the options with which a campaign of this named game starts."""
    options = {game.title: game.options for game in RULESETS[ruleset].games}
    return options[title]
