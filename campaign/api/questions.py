"""Open questions and held results as JSON, with what it takes to answer each."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from rules.basics.wording import key
from rules.catalogue import write_action
from rules.checks.requested import requested_check
from rules.checks.secret import held_results
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import HELD, OWED, REQUEST, Pending

Dice = Annotated[
    tuple[tuple[int, int], ...], Field(description="Each die as [sides, face].")
]


class Option(TypedDict):
    choice: Annotated[
        int | str, Field(description="The `choice` to send with `decide`.")
    ]
    outcome: Annotated[
        str | None,
        Field(description="What it would mean. Null if the target is hidden."),
    ]
    bonus: Annotated[
        int, Field(description="What it would bank, as far as the caller may know.")
    ]


class Question(TypedDict):
    id: str
    kind: Annotated[str, Field(examples=["tie", "keep_die", REQUEST, OWED])]
    character: str
    skill: str | None
    week: int
    blocks: Annotated[
        bool, Field(description="Whether `pass_time` and `end_scenario` wait for it.")
    ]
    settle_with: Annotated[
        Literal["decide", "answer", "roll_owed"],
        Field(description="The action that settles it."),
    ]
    choices: NotRequired[list[Option]]
    against: NotRequired[
        Annotated[
            str, Field(description="What the player is told of a requested roll.")
        ]
    ]
    hidden_target: NotRequired[bool]
    check: NotRequired[
        Annotated[
            dict[str, Any],
            Field(description="The requested check, if the caller may see it."),
        ]
    ]
    owed: NotRequired[
        Annotated[
            dict[str, Any],
            Field(description="What the scenario earned: `marks`, or a `bonus`."),
        ]
    ]


class Held(TypedDict):
    action: Annotated[
        str, Field(description="The `action` to send with `reveal` or `discard`.")
    ]
    character: str
    skill: str
    week: int
    outcome: str | None
    dice: Dice
    working: str


def questions_of(game: Game) -> list[Question]:
    questions = [
        _question(game, each) for each in game.pending.values() if each.kind != HELD
    ]
    return sorted(
        questions,
        key=lambda each: (
            not each["blocks"],
            each["week"],
            key(each["character"]),
            each["id"],
        ),
    )


def _question(game: Game, pending: Pending) -> Question:
    question = Question(
        id=pending.id,
        kind=pending.kind,
        character=game.characters[pending.character].name,
        skill=game.skills[pending.skill].name if pending.skill else None,
        week=pending.week,
        blocks=pending.blocks,
        settle_with="decide",
    )
    facts = dict(pending.facts)
    if pending.kind == REQUEST:
        question.update(
            {
                "settle_with": "answer",
                "against": facts["against"],
                "hidden_target": facts["hidden_target"],
            }
        )
        if check := requested_check(game, pending):
            question["check"] = write_action(check)
    elif pending.kind == OWED:
        for name, fact in facts.items():
            if isinstance(fact, list):
                facts[name] = [game.skills[id].name for id in fact if id in game.skills]
        question.update({"settle_with": "roll_owed", "owed": facts})
    else:
        question["choices"] = [
            Option(choice=each.choice, outcome=each.outcome or None, bonus=each.bonus)
            for each in ruleset_of(game).choices(pending)
        ]
    return question


def held_of(game: Game) -> list[Held]:
    return [
        Held(
            action=held.hidden["action"],
            character=game.characters[held.character].name,
            skill=game.skills[held.skill].name,
            week=held.week,
            outcome=held.hidden["outcome"] or None,
            dice=held.hidden["dice"],
            working=held.hidden["working"],
        )
        for held in held_results(game)
    ]
