"""Changes put into words, for edits, corrections, imports and released learning."""

from collections.abc import Iterator
from typing import Any

from rules.basics.wording import listing, number, sentence, spoken
from rules.engine.context import ActionContext
from rules.engine.entries import Entry
from rules.state.game import Game
from rules.state.records import (
    HELD,
    Calendar,
    Change,
    Character,
    ChosenOptions,
    Pending,
    Plan,
    Pool,
    Skill,
    Source,
    Tallied,
    Tally,
)


def tell_differences(
    context: ActionContext, changes: list[Change], kind: str, *, because: str = ""
) -> None:
    for entry in differences(context.game, changes, kind):
        entry.working = because
        context.entries.append(entry)


def differences(game: Game, changes: list[Change], kind: str) -> Iterator[Entry]:
    """`game` is as it stands after the changes. An entry is secret if its subject was or is hidden."""
    earlier: dict[str, Any] = {
        change.id: change.before for change in changes if change.before
    }

    def character(id: str) -> Character:
        return game.characters.get(id) or earlier[id]

    def hidden(id: str) -> bool:
        return not (character(id).known and earlier.get(id, character(id)).known)

    for _, _, before, after in changes:
        record: Any = after or before
        about = (
            record.id
            if isinstance(record, Character)
            else getattr(record, "character", "")
        )
        skill_id = (
            record.id if isinstance(record, Skill) else getattr(record, "skill", "")
        )
        skill = game.skills.get(skill_id) or earlier.get(skill_id)
        for text, secret in _in_words(game, before, after):
            entry = Entry(
                kind, game.week, text, secret=secret or (bool(about) and hidden(about))
            )
            if about:
                entry.character, entry.who = about, character(about).name
            if skill:
                entry.skill, entry.subject = skill.id, skill.name
            if (
                isinstance(before, Character)
                and isinstance(after, Character)
                and after["level"] > before["level"]
            ):
                entry.facts["own_level"] = after["level"]
            if isinstance(record, Pool):
                base = skill.base if skill else 0
                entry.level_before, entry.level_after = (
                    getattr(each, "level", base) for each in (before, after)
                )
            yield entry
        if (
            isinstance(after, Character | Source)
            and after.known
            and not getattr(before, "known", True)
        ):
            yield Entry(kind, game.week, f"The party now knows of {after.name}.")


def _in_words(game: Game, before: Any, after: Any) -> Iterator[tuple[str, bool]]:
    """Each sentence, and whether it is for the GM alone."""
    match after or before:
        case Calendar():
            if before.week != after.week:
                yield f"Week {before.week} → {after.week}.", False
        case ChosenOptions():
            yield from (
                (text, False)
                for text in options_in_words(game, before.values, after.values)
            )
        case Character():
            yield from _character(game, before, after)
        case Pool():
            if text := _pool(game, before, after):
                yield text, False
        case Skill():
            if before and after and (parts := _skill(game, before, after)):
                yield sentence(", ".join(parts)), True
        case Source():
            yield from _source(game, before, after)
        case Plan() as plan:
            student = game.characters.get(plan.character)
            yield (
                (f"Plan: {plan_in_words(game, after)}." if after else "No plan."),
                not student or student.npc,
            )
        case Pending(kind="request") if before and after:
            if parts := _request(before.hidden["check"], after.hidden["check"]):
                yield f"The requested roll: {', '.join(parts)}.", True
        case Pending() as pending if pending.kind != HELD and not (before and after):
            what = "a decision" if pending.blocks else "a roll"
            yield (
                (
                    f"Has {what} waiting to be made."
                    if after
                    else f"No longer has {what} waiting."
                ),
                False,
            )


def _moved(label: str, before: int, after: int) -> list[str]:
    return [f"{label} {number(before)} → {number(after)}"] if before != after else []


def _tallies(tallies: tuple[Tally, ...], before: Tallied, after: Tallied) -> list[str]:
    parts = []
    for tally in tallies:
        if not tally.tick:
            parts += _moved(tally.label, before[tally.name], after[tally.name])
        elif before[tally.name] != after[tally.name]:
            parts.append(
                tally.label if after[tally.name] else f"no longer {tally.label}"
            )
    return parts


def options_in_words(
    game: Game, before: dict[str, Any], after: dict[str, Any]
) -> Iterator[str]:
    # Read as options, since one that came later than the campaign is not stored until the next change.
    earlier, later = (game.rules.under(values).options for values in (before, after))
    for name, about in game.rules.Options.about().items():
        was, now = getattr(earlier, name), getattr(later, name)
        if was != now:
            yield f"{about.title}: {about.in_words(was)} → {about.in_words(now)}."


def _character(
    game: Game, before: Character | None, after: Character | None
) -> Iterator[tuple[str, bool]]:
    if not (before and after):
        yield (
            ("Joins the campaign." if after else "Is no longer in the campaign."),
            False,
        )
        return
    parts = [f"renamed from {before.name}"] if before.name != after.name else []
    if before.status != after.status:
        parts.append(
            {"active": "is back in play", "retired": "retires", "dead": "has died"}[
                after.status
            ]
        )
    if before.npc != after.npc:
        parts.append("is now an NPC" if after.npc else "is now a player character")
    if before.known and not after.known:
        parts.append("is hidden from the players")
    if before.students != after.students:
        parts.append(
            f"places for students: {'as usual' if after.students is None else after.students}"
        )
    for name in before.attributes | after.attributes:
        was, now = before.attributes.get(name), after.attributes.get(name)
        if was != now:
            parts += _moved(name, was or 0, now or 0) or [
                f"{name} {'unset' if now is None else 'set to 0'}"
            ]
    parts += _tallies(game.rules.character_tallies, before, after)
    if parts:
        yield sentence(", ".join(parts)), False
    if before.notes != after.notes:
        yield "The GM’s notes changed.", True


def _pool(game: Game, before: Pool | None, after: Pool | None) -> str:
    level = game.rules.words.level
    if after is None:
        return "Taken off the sheet."
    was = before or Pool(after.character, after.skill)
    parts = (
        _moved(level, was.level, after.level)
        if before
        else [f"listed at {level} {number(after.level)}"]
    )
    parts += _tallies(game.rules.pool_tallies, was, after)
    return sentence(", ".join(parts)) if parts else ""


def _skill(game: Game, before: Skill, after: Skill) -> list[str]:
    parts = [f"renamed from {before.name}"] if before.name != after.name else []
    if before.attribute != after.attribute:
        parts.append(f"now governed by {after.attribute}, not {before.attribute}")
    if before.retired != after.retired:
        parts.append("retired" if after.retired else "brought back")
    return parts + _tallies(game.rules.skill_tallies, before, after)


def _source(
    game: Game, before: Source | None, after: Source | None
) -> Iterator[tuple[str, bool]]:
    if not (before and after):
        source = after or before
        assert source
        yield (
            f"{source.name} {'can be studied' if after else 'is no longer in the campaign'}.",
            not source.known,
        )
        return
    parts = [f"renamed from {before.name}"] if before.name != after.name else []
    if before.skill != after.skill:
        parts.append(f"now about {game.skills[after.skill].name}")
    parts += _moved("lowest level", before.min_level, after.min_level)
    parts += _moved("highest level", before.max_level, after.max_level)
    parts += _moved("obscurity", before.obscurity, after.obscurity)
    if before.readers != after.readers:
        parts.append(
            f"places for readers: {'as usual' if after.readers is None else after.readers}"
        )
    if before.retired != after.retired:
        parts.append("retired" if after.retired else "brought back")
    if before.known and not after.known:
        parts.append("hidden from the players")
    if parts:
        yield f"{after.name}: {', '.join(parts)}.", not (before.known and after.known)
    if before.notes != after.notes:
        yield f"The GM’s notes on {after.name} changed.", True


def _request(
    before: dict[str, Any], after: dict[str, Any], whose: str = ""
) -> list[str]:
    """How one requested check differs from another, field by field."""
    parts = []
    for name in before | after:
        was, now = before.get(name), after.get(name)
        if name == "opponent":
            parts += _request(was or {}, now or {}, "opponent’s ")
        elif was != now:
            parts.append(f"{whose}{spoken(name)} {_value(was)} → {_value(now)}")
    return parts


def _value(value: object) -> str:
    if value is None:
        return "not given"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return number(value) if isinstance(value, int) else str(value)


def plan_in_words(game: Game, plan: Plan) -> str:
    def means(teacher: str, source: str) -> str:
        lessons = [f"lessons with {game.characters[teacher].name}"] if teacher else []
        return listing(
            lessons + ([f"studying {game.sources[source].name}"] if source else [])
        )

    text = means(plan.teacher, plan.source)
    if plan.until is not None:
        text += f" until {game.rules.words.level} {plan.until}"
    if plan.then_teacher or plan.then_source:
        text += f", then {means(plan.then_teacher, plan.then_source)}"
    return text
