"""Changes put into words, for edits, corrections, imports and released learning."""

from collections.abc import Iterator
from typing import Any

from rules.basics.wording import number, sentence, spoken
from rules.engine import phrases
from rules.engine.context import ActionContext
from rules.engine.describe_downtime_changes import (
    booking_sentence,
    fee_sentences,
    plan_sentence,
    project_sentences,
)
from rules.engine.entries import Entry
from rules.engine.phrases import OPEN, SECRET, Sentence
from rules.state.game import Game
from rules.state.records import (
    HELD,
    PLACING,
    REQUEST,
    Booking,
    Calendar,
    Change,
    Character,
    ChosenOptions,
    Counter,
    Pending,
    Plan,
    Pool,
    Project,
    Record,
    Skill,
    Source,
)

NEW_STATUS = {"active": "is back in play", "retired": "retires", "dead": "has died"}


def tell_differences(
    context: ActionContext, changes: list[Change], kind: str, *, because: str = ""
) -> None:
    """Add entries to the action that describe these changes."""
    for entry in differences(context.game, changes, kind):
        entry.working = because
        context.entries.append(entry)


def differences(game: Game, changes: list[Change], kind: str) -> Iterator[Entry]:
    """Yield entries for changes that have already been made to the game.

    An entry is secret if its subject was or is hidden.
    """
    earlier: dict[str, Any] = {}
    for change in changes:
        if change.before:
            earlier[change.id] = change.before

    for _, _, before, after in changes:
        character_id, skill_id = _ids_concerned(after or before)
        skill = game.skills.get(skill_id) or earlier.get(skill_id)
        for text, secret in _sentences(game, before, after):
            entry = Entry(kind, game.week, text, secret=secret)
            if character_id:
                character = game.characters.get(character_id) or earlier[character_id]
                was_known = earlier.get(character_id, character).known
                entry.character = character_id
                entry.who = character.name
                entry.secret = secret or not (character.known and was_known)
            if skill:
                entry.skill = skill.id
                entry.subject = skill.name
            _add_levels(game, entry, before, after, skill)
            if isinstance(before, Character) and not secret:
                _add_counters(game, entry, before, after)
            yield entry
        if isinstance(after, Character | Source) and _became_known(before, after):
            yield Entry(kind, game.week, f"The party now knows of {after.name}.")


def _ids_concerned(record: Record | None) -> tuple[str, str]:
    """Return the ids of the character and of the skill that a record is about."""
    if isinstance(record, Character):
        return record.id, ""
    if isinstance(record, Skill):
        return "", record.id
    if isinstance(record, Project):
        return record.character, ""
    return getattr(record, "character", ""), getattr(record, "skill", "")


def _add_levels(
    game: Game,
    entry: Entry,
    before: Record | None,
    after: Record | None,
    skill: Skill | None,
) -> None:
    if isinstance(before, Character) and isinstance(after, Character):
        if after["level"] > before["level"]:
            entry.facts["own_level"] = after["level"]
    elif isinstance(after or before, Pool):
        # A skill that is not on the sheet stands at its base.
        base = 0
        if skill:
            base = game.rules.base_level(game.characters.get(entry.character), skill)
        entry.level_before = getattr(before, "level", base)
        entry.level_after = getattr(after, "level", base)


def _add_counters(game: Game, entry: Entry, before: Character, after: Any) -> None:
    """Name the open counters that changed, so that a summary tells of no others."""
    now = after.counters if after else before.counters
    ids = []
    for id in before.counters | now:
        is_open = id in game.counters and not game.counters[id].hidden
        if is_open and before.counters.get(id) != now.get(id):
            ids.append(id)
    if ids:
        entry.facts["counters"] = " ".join(sorted(ids))


def _became_known(before: Any, after: Character | Source) -> bool:
    return before is not None and not before.known and after.known


def _sentences(game: Game, before: Any, after: Any) -> Iterator[Sentence]:
    """Yield what there is to say of one record. Either side may be None."""
    match after or before:
        case Calendar():
            if before.week != after.week:
                yield f"{game.words.Week} {before.week} → {after.week}.", OPEN
        case ChosenOptions():
            for text in options_in_words(game, before.values, after.values):
                yield text, OPEN
        case Character():
            yield from _character(game, before, after)
        case Pool():
            yield from _pool(game, before, after)
        case Skill():
            yield from _skill(game, before, after)
        case Counter():
            yield from _counter(before, after)
        case Source():
            yield from _source(game, before, after)
        case Plan():
            yield plan_sentence(game, before, after)
        case Booking():
            yield booking_sentence(game, before, after)
        case Project():
            yield from project_sentences(game, before, after)
        case Pending():
            yield from _pending(before, after)


def options_in_words(
    game: Game, before: dict[str, Any], after: dict[str, Any]
) -> Iterator[str]:
    # An option that is newer than the campaign is not stored until the next change.
    # Reading both sides as options fills in its default.
    earlier = game.rules.under(before).options
    later = game.rules.under(after).options
    untold = {"earlier_turns", "start_day"}
    if earlier.start_day or later.start_day:
        untold.add("start_date")
    for name, about in game.rules.about_options.items():
        was = getattr(earlier, name)
        now = getattr(later, name)
        if name == "start_day" and (was or now) and earlier.start != later.start:
            was = earlier.written_start or about.unset
            now = later.written_start or about.unset
            yield f"{about.title}: {was} → {now}."
        elif was != now and name not in untold:
            yield f"{about.title}: {about.in_words(was)} → {about.in_words(now)}."


def _character(
    game: Game, before: Character | None, after: Character | None
) -> Iterator[Sentence]:
    if after is None:
        yield "Is no longer in the campaign.", OPEN
        return
    if before is None:
        yield "Joins the campaign.", OPEN
        return
    parts = phrases.renamed(before, after)
    if before.status != after.status:
        parts.append(NEW_STATUS[after.status])
    if after.npc and not before.npc:
        parts.append("is now an NPC")
    if before.npc and not after.npc:
        parts.append("is now a player character")
    if before.known and not after.known:
        parts.append("is hidden from the players")
    parts += phrases.places("students", before.students, after.students)
    for name in before.attributes | after.attributes:
        was = before.attributes.get(name)
        now = after.attributes.get(name)
        parts += phrases.attribute(name, was, now)
    parts += phrases.tallies(game.rules.character_tallies, before, after)
    parts += _conditions(before.conditions, after.conditions)
    parts += _counters(game, before, after, hidden=False)
    if parts:
        yield sentence(", ".join(parts)), OPEN
    yield from fee_sentences(game, before, after, secret=OPEN)
    if hidden_parts := _counters(game, before, after, hidden=True):
        yield sentence(", ".join(hidden_parts)), SECRET
    if before.notes != after.notes:
        yield "The GM’s notes changed.", SECRET


def _conditions(before: list[str], after: list[str]) -> list[str]:
    gained = [f"is {name}" for name in after if name not in before]
    lost = [f"is no longer {name}" for name in before if name not in after]
    return gained + lost


def _counters(
    game: Game, before: Character, after: Character, *, hidden: bool
) -> list[str]:
    """Describe the hidden counters, or the others."""
    parts = []
    for id in before.counters | after.counters:
        # One that a correction has taken out of the campaign may have been hidden.
        counter = game.counters.get(id) or Counter(id, "a counter", hidden=True)
        was = before.counters.get(id)
        now = after.counters.get(id)
        if counter.hidden != hidden or was == now:
            continue
        if now is None:
            parts.append(f"{counter.name} taken off the sheet")
        elif was is None:
            parts.append(f"{counter.name} set to {number(now)}")
        else:
            parts += phrases.moved(counter.name, was, now)
    return parts


def _counter(before: Counter | None, after: Counter | None) -> Iterator[Sentence]:
    """Players meet a counter on a sheet. Until then, its name may be a spoiler."""
    if before is None or after is None:
        return
    parts = phrases.renamed(before, after)
    for label, was, now in (
        ("lowest", before.low, after.low),
        ("highest", before.high, after.high),
        ("can be rolled", before.rollable, after.rollable),
        ("hidden from the players", before.hidden, after.hidden),
    ):
        if was != now:
            parts.append(f"{label}: {phrases.value(was)} → {phrases.value(now)}")
    if parts:
        yield f"{after.name}: {', '.join(parts)}.", SECRET


def _pool(game: Game, before: Pool | None, after: Pool | None) -> Iterator[Sentence]:
    if after is None:
        yield "Taken off the sheet.", OPEN
        return
    level = game.rules.words.level
    if before is None:
        before = Pool(after.character, after.skill)
        parts = [f"listed at {level} {number(after.level)}"]
    else:
        parts = phrases.moved(level, before.level, after.level)
    parts += phrases.tallies(game.rules.pool_tallies, before, after)
    if parts:
        yield sentence(", ".join(parts)), OPEN


def _skill(game: Game, before: Skill | None, after: Skill | None) -> Iterator[Sentence]:
    if before is None or after is None:
        return
    parts = phrases.renamed(before, after)
    if before.attribute != after.attribute:
        governed = f"now governed by {after.attribute or 'nothing'}"
        if before.attribute:
            governed += f", not {before.attribute}"
        parts.append(governed)
    parts += phrases.retired(before, after)
    parts += phrases.tallies(game.rules.skill_tallies, before, after)
    if parts:
        yield sentence(", ".join(parts)), SECRET


def _source(
    game: Game, before: Source | None, after: Source | None
) -> Iterator[Sentence]:
    if after is None:
        assert before
        yield f"{before.name} is no longer in the campaign.", not before.known
        return
    if before is None:
        yield f"{after.name} can be studied.", not after.known
        return
    parts = phrases.renamed(before, after)
    if before.skill != after.skill:
        parts.append(f"now about {game.skills[after.skill].name}")
    parts += phrases.moved("lowest level", before.min_level, after.min_level)
    parts += phrases.moved("highest level", before.max_level, after.max_level)
    parts += phrases.moved("obscurity", before.obscurity, after.obscurity)
    parts += phrases.places("readers", before.readers, after.readers)
    parts += phrases.retired(before, after)
    if before.known and not after.known:
        parts.append("hidden from the players")
    secret = not (before.known and after.known)
    if parts:
        yield f"{after.name}: {', '.join(parts)}.", secret
    yield from fee_sentences(
        game, before, after, secret=not (before.known and after.known)
    )
    if before.notes != after.notes:
        yield f"The GM’s notes on {after.name} changed.", SECRET


def _pending(before: Pending | None, after: Pending | None) -> Iterator[Sentence]:
    pending = after or before
    if pending is None or pending.kind == HELD:
        return
    what = "a decision" if pending.blocks or pending.kind == PLACING else "a roll"
    if before is None:
        yield f"Has {what} waiting to be made.", OPEN
    elif after is None:
        yield f"No longer has {what} waiting.", OPEN
    elif pending.kind == REQUEST:
        parts = _request(before.hidden["check"], after.hidden["check"])
        if parts:
            yield f"The requested roll: {', '.join(parts)}.", SECRET


def _request(
    before: dict[str, Any], after: dict[str, Any], whose: str = ""
) -> list[str]:
    """Describe how one requested check differs from another, field by field."""
    parts = []
    for name in before | after:
        was = before.get(name)
        now = after.get(name)
        if name == "opponent":
            parts += _request(was or {}, now or {}, "opponent’s ")
        elif was != now:
            parts.append(
                f"{whose}{spoken(name)} {phrases.value(was)} → {phrases.value(now)}"
            )
    return parts
