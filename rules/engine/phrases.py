"""The short phrases of which a change's description is made."""

from rules.basics.wording import number
from rules.state.game import NamedRecord
from rules.state.records import Project, Skill, Source, Tallied, Tally

# The text of an entry, and whether it is for the GM alone.
Sentence = tuple[str, bool]
OPEN = False
SECRET = True


def moved(label: str, before: int, after: int) -> list[str]:
    if before == after:
        return []
    return [f"{label} {number(before)} → {number(after)}"]


def renamed(before: NamedRecord | Project, after: NamedRecord | Project) -> list[str]:
    if before.name == after.name:
        return []
    return [f"renamed from {before.name}"]


def retired(before: Skill | Source, after: Skill | Source) -> list[str]:
    if before.retired == after.retired:
        return []
    if after.retired:
        return ["retired"]
    return ["brought back"]


def places(whose: str, before: int | None, after: int | None) -> list[str]:
    if before == after:
        return []
    if after is None:
        return [f"places for {whose}: as usual"]
    return [f"places for {whose}: {after}"]


def attribute(name: str, before: int | None, after: int | None) -> list[str]:
    """Describe a change to an attribute. One that is not set counts as 0."""
    if before == 0 and after is None:
        return [f"{name} unset"]
    if before is None and after == 0:
        return [f"{name} set to 0"]
    return moved(name, before or 0, after or 0)


def tallies(tallies: tuple[Tally, ...], before: Tallied, after: Tallied) -> list[str]:
    parts = []
    for tally in tallies:
        was = before[tally.name]
        now = after[tally.name]
        if was == now:
            continue
        if not tally.tick:
            parts += moved(tally.label, was, now)
        elif now:
            parts.append(tally.label)
        else:
            parts.append(f"no longer {tally.label}")
    return parts


def value(value: object) -> str:
    match value:
        case None:
            return "not given"
        case True:
            return "yes"
        case False:
            return "no"
        case int():
            return number(value)
    return str(value)
