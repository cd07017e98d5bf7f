"""Trial and Error: as a scenario ends, each marked skill tries to beat its score."""

from rules.basics.dice import Label
from rules.basics.wording import count
from rules.engine.actions import ClosingDice
from rules.engine.context import ActionContext
from rules.state.records import Character, Pool
from rules.systems.kore.options import ONE_POINT, UNLISTED, KoreOptions
from rules.systems.marking import Improvement, try_to_improve


class TrialDice(ClosingDice):
    chosen: bool = False


def test_mark(
    context: ActionContext, options: KoreOptions, label: Label, pool: Pool
) -> None:
    gated = options.trial == "gated"
    how = Improvement(die=10, gain=ONE_POINT, gated=gated, lowest=UNLISTED)
    try_to_improve(context, "trial", label, pool, how)


def mark_limit(options: KoreOptions, character: Character) -> int | None:
    """How many marks the character may test, if IKE limits them."""
    if not options.ike_cap:
        return None
    return max(0, character.attributes.get("IKE", 0))


def chosen_marks(declared: dict[str, TrialDice]) -> list[str]:
    """The marks that were chosen outright, then those that had their dice typed."""
    ticked = []
    typed = []
    for id, line in declared.items():
        if line.chosen:
            ticked.append(id)
        elif line.faces:
            typed.append(id)
    return ticked + typed


def marks_to_test(
    options: KoreOptions, character: Character, marks: list[str], chosen: list[str]
) -> list[str]:
    if options.trial == "off":
        return []
    most = mark_limit(options, character)
    if most is None or len(marks) <= most:
        return marks
    return chosen[:most]


def why_untested(options: KoreOptions, character: Character) -> str:
    if options.trial == "off":
        return "Trial and Error is off"
    most = mark_limit(options, character) or 0
    return f"IKE allows {count(most, 'mark')}"


def must_choose(
    options: KoreOptions,
    character: Character,
    marks: list[str],
    declared: dict[str, TrialDice],
) -> str:
    """What the player has yet to choose, if they have more marks than IKE allows."""
    most = mark_limit(options, character)
    if not most or len(marks) <= most:
        return ""
    ticked = sum(line.chosen for line in declared.values())
    if ticked == most or len(chosen_marks(declared)) == most:
        return ""
    allowed = count(most, "mark")
    return f"IKE allows {allowed} to be tested. Choose {most} of the {len(marks)}."
