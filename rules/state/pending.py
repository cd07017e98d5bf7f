"""What each kind of open question keeps in its `facts` and `hidden`.

A ruleset declares its own kinds in the same way.
"""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, Field, ValidationInfo

from rules.basics import limits
from rules.basics.fields import PRINTABLE, ExtraDice, Id, Model, Name, Word
from rules.state.records import HELD, PLACING, REQUEST


def _an_outcome(outcome: str, info: ValidationInfo) -> str:
    rules: Any = info.context
    if outcome not in ("", *rules.outcomes):
        raise ValueError(outcome)
    return outcome


def _options(options: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
    rules: Any = info.context
    rules.Options.model_validate(options)
    return options


def _a_skills_number(what: str, info: ValidationInfo) -> str:
    rules: Any = info.context
    if what not in ("level", *(tally.name for tally in rules.pool_tallies)):
        raise ValueError(what)
    return what


Outcome = Annotated[str, AfterValidator(_an_outcome)]
Text = Annotated[str, Field(max_length=1_000), PRINTABLE]
Shown = Annotated[int, Field(ge=1, le=limits.LARGEST_DIE)]
# A die's sides, and then its face.
ShownDie = tuple[Shown, Shown]
ShownDice = Annotated[list[ShownDie], Field(max_length=limits.DICE_IN_A_ROLL)]
Number = Annotated[int, Field(ge=-10 * limits.NUMBER, le=10 * limits.NUMBER)]
Numbers = dict[Text, bool | Number]


class Facts(Model):
    """`facts` and `hidden` together, and the keys that must be in each."""

    open_keys: ClassVar[frozenset[str]] = frozenset()
    hidden_keys: ClassVar[frozenset[str]] = frozenset()


class SideSetup(Model):
    level: Number
    modifier: Number
    extra_dice: Number
    # An opponent's faces, which stand when the check is pushed.
    faces: list[Shown] = []
    hidden: bool = False


class Setup(Model):
    """What it takes to roll a check again."""

    # Only the ruleset's own fields, such as the difficulty.
    check: dict[str, Any]
    side: SideSetup
    rival: SideSetup | None = None
    # The grade of the success that can be bought.
    grade: Text = ""


class HeldFacts(Facts):
    action: Id
    order: int
    outcome: Outcome
    dice: ShownDice
    working: Text
    facts: Numbers
    unused: list[Annotated[int, Field(ge=0, le=limits.LARGEST_DIE)]]
    subject: Name | None = None
    setup: Setup | None = None
    # The options that were in force when it was rolled.
    options: Annotated[dict[str, Any], AfterValidator(_options)] | None = None
    hidden_keys = frozenset(
        {"action", "order", "outcome", "dice", "working", "facts", "unused"}
    )


class RequestFacts(Facts):
    hidden_target: bool
    against: Text
    check: dict[str, Any]
    opponent: dict[Literal["character", "skill"], Id] = {}
    subject: Name | None = None
    extra_dice: ExtraDice = 0
    open_keys = frozenset({"hidden_target", "against"})
    hidden_keys = frozenset({"check"})


class PlacingFacts(Facts):
    what: Annotated[Word, AfterValidator(_a_skills_number)]
    amount: Annotated[int, Field(ge=1, le=limits.POINTS_TO_PLACE)]
    reason: Text
    # Whether the scenario's rolls wait for it.
    closing: bool
    open_keys = frozenset({"what", "amount", "reason", "closing"})


COMMON_FACTS: dict[str, type[Facts]] = {
    HELD: HeldFacts,
    REQUEST: RequestFacts,
    PLACING: PlacingFacts,
}
