"""Open questions and held results as JSON, with what it takes to answer each."""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from campaign.api.exchange import about
from rules.basics.wording import key
from rules.catalogue import write_action
from rules.checks.requested import requested_check
from rules.checks.second_chances import offers_to
from rules.checks.secret import held_results
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import HELD, OWED, PLACING, REQUEST, Pending
from rules.state.visibility import Viewer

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
    kind: Annotated[str, Field(examples=["tie", "keep_die", REQUEST, OWED, PLACING])]
    character: str
    skill: str | None
    week: int
    blocks: Annotated[
        bool, about("Whether `pass_time` and `end_scenario` wait for it.")
    ]
    settle_with: Annotated[
        Literal["decide", "answer", "roll_owed", "place"],
        about("The action that settles it."),
    ]
    choices: NotRequired[list[Option]]
    against: NotRequired[Against]
    hidden_target: NotRequired[bool]
    check: NotRequired[RequestedCheck]
    owed: NotRequired[Owed]
    what: NotRequired[Annotated[str, about("What there is to place.")]]
    amount: NotRequired[Annotated[int, about("How much there is to place.")]]


class OpenChance(TypedDict):
    action: Annotated[str, about("The `action` to send with `push` or `spend_luck`.")]
    character: str
    skill: str
    push: bool
    conditions: Annotated[list[str], about("Those that could pay for a push.")]
    cost: Annotated[int | None, about("What `spend_luck` would spend, if it can.")]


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
        skill=_subject(game, pending) or None,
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
    elif pending.kind == PLACING:
        question["settle_with"] = "place"
        question["what"] = facts["what"]
        question["amount"] = facts["amount"]
    else:
        question["choices"] = []
        for offer in ruleset_of(game).choices(pending):
            outcome = offer.outcome or None
            option = Option(choice=offer.choice, outcome=outcome, bonus=offer.bonus)
            question["choices"].append(option)
    return question


def _subject(game: Game, pending: Pending) -> str:
    subject = game.subject_of(pending)
    return subject.name if subject else ""


def second_chances_of(game: Game, viewer: Viewer) -> list[OpenChance]:
    return [
        OpenChance(
            action=offer.action,
            character=offer.character.name,
            skill=offer.subject.name,
            push=offer.can_push,
            conditions=offer.conditions,
            cost=offer.cost or None,
        )
        for offer in offers_to(game, viewer)
    ]


def held_of(game: Game) -> list[Held]:
    return [
        Held(
            action=held.hidden["action"],
            character=game.characters[held.character].name,
            skill=_subject(game, held),
            week=held.week,
            outcome=held.hidden["outcome"] or None,
            dice=held.hidden["dice"],
            working=held.hidden["working"],
        )
        for held in held_results(game)
    ]
