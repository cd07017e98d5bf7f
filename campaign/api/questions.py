"""Open questions and held results as JSON, with what it takes to answer each."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from campaign.api.exchange import about
from rules.basics.wording import key
from rules.catalogue import write_action
from rules.checks.requested import requested_check
from rules.checks.secret import held_results
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import HELD, OWED, REQUEST, Pending

Dice = Annotated[tuple[tuple[int, int], ...], about("Each die as [sides, face].")]
Against = Annotated[str, about("What the player is told of a requested roll.")]
RequestedCheck = Annotated[
    dict[str, Any], about("The requested check, if the caller may see it.")
]
Owed = Annotated[
    dict[str, Any], about("What the scenario earned: `marks`, or a `bonus`.")
]


class Option(TypedDict):
    choice: Annotated[int | str, about("The `choice` to send with `decide`.")]
    outcome: Annotated[
        str | None, about("What it would mean. Null if the target is hidden.")
    ]
    bonus: Annotated[int, about("What it would bank, as far as the caller may know.")]


class Question(TypedDict):
    id: str
    kind: Annotated[str, Field(examples=["tie", "keep_die", REQUEST, OWED])]
    character: str
    skill: str | None
    week: int
    blocks: Annotated[
        bool, about("Whether `pass_time` and `end_scenario` wait for it.")
    ]
    settle_with: Annotated[
        Literal["decide", "answer", "roll_owed"], about("The action that settles it.")
    ]
    choices: NotRequired[list[Option]]
    against: NotRequired[Against]
    hidden_target: NotRequired[bool]
    check: NotRequired[RequestedCheck]
    owed: NotRequired[Owed]


class Held(TypedDict):
    action: Annotated[str, about("The `action` to send with `reveal` or `discard`.")]
    character: str
    skill: str
    week: int
    outcome: str | None
    dice: Dice
    working: str


def questions_of(game: Game) -> list[Question]:
    """Return the open questions, with those that hold up play first."""
    questions = []
    for pending in game.pending.values():
        if pending.kind != HELD:
            questions.append(_question(game, pending))
    return sorted(questions, key=_urgency)


def _urgency(question: Question) -> tuple[bool, int, str, str]:
    can_wait = not question["blocks"]
    return can_wait, question["week"], key(question["character"]), question["id"]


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
        question["settle_with"] = "answer"
        question["against"] = facts["against"]
        question["hidden_target"] = facts["hidden_target"]
        if check := requested_check(game, pending):
            question["check"] = write_action(check)
    elif pending.kind == OWED:
        for name, fact in facts.items():
            if isinstance(fact, list):
                facts[name] = [game.skills[id].name for id in fact if id in game.skills]
        question["settle_with"] = "roll_owed"
        question["owed"] = facts
    else:
        question["choices"] = []
        for offer in ruleset_of(game).choices(pending):
            outcome = offer.outcome or None
            option = Option(choice=offer.choice, outcome=outcome, bonus=offer.bonus)
            question["choices"].append(option)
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
