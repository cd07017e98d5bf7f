"""Many sheets, sources, skills and counters in one action.

What is here already is brought up to date, and nothing is removed.
"""

from dataclasses import replace
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import Field

from rules.basics import limits
from rules.basics.refusals import Refusal, blaming
from rules.basics.wording import key
from rules.editing import characters, counters, skills, sources
from rules.engine.actions import (
    Action,
    AddCharacter,
    AddCounter,
    AddSource,
    EditCounter,
    EditSkill,
)
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.state.records import Character, Counter, Source

IMPORT = "import"
NOTHING_NEW = "Everything in the file is here already, so nothing changed."
BECAUSE = "From an import"
MOST_COUNTERS = Field(max_length=limits.COUNTERS)

C = TypeVar("C", bound=AddCharacter)
S = TypeVar("S", bound=EditSkill)


class Import(Action, Generic[C, S]):
    """Adds each character, source, skill and counter, or changes the given fields of
    the one that has its name."""

    kind: Literal["import"] = "import"
    gains_come_from = "an import"
    skills: Annotated[list[S], Field(max_length=limits.SKILLS)] | None = None
    characters: Annotated[list[C], Field(max_length=limits.CHARACTERS)] | None = None
    sources: Annotated[list[AddSource], Field(max_length=limits.SOURCES)] | None = None
    counters: Annotated[list[AddCounter], MOST_COUNTERS] | None = None


def bring_in(context: ActionContext, action: Import[AddCharacter, EditSkill]) -> None:
    savepoint = context.game.savepoint()
    for index, skill in enumerate(action.skills or ()):
        with blaming(f"skills:{index}", "name"):
            context.skill(skill.skill, skill.attribute)
            skills.edit_skill(context, skill)
    bounded = set()
    for index, counter in enumerate(action.counters or ()):
        with blaming(f"counters:{index}", "name"):
            _counter(context, counter)
        if counter.model_fields_set & {"low", "high"}:
            bounded.add(key(counter.name))
    for index, sheet in enumerate(action.characters or ()):
        with blaming(f"characters:{index}", "name"):
            _character(context, sheet, bounded)
    for index, source in enumerate(action.sources or ()):
        with blaming(f"sources:{index}", "name"):
            _source(context, source)
    # Players read the title, so it has no count that would tell of what is hidden.
    context.title = "Imported from a file"
    if not context.game.changes(savepoint):
        context.note(IMPORT, NOTHING_NEW, secret=True)
    elif not context.entries:
        text = f"New {context.game.rules.words.skills} join the campaign."
        context.note(IMPORT, text, secret=True)


def _counter(context: ActionContext, fields: AddCounter) -> None:
    if context.game.named(Counter, fields.name) is None:
        counters.add_counter(context, fields)
        return
    given = fields.model_dump(exclude={"kind", "name"}, exclude_unset=True)
    counters.edit_counter(context, EditCounter(counter=fields.name, **given))


def _character(context: ActionContext, sheet: AddCharacter, bounded: set[str]) -> None:
    game = context.game
    before = game.named(Character, sheet.name)
    sheet = _hidden_if_it_says_so(sheet, before)
    if before is None:
        # It gets one entry, since how the numbers were reached is not known.
        character = _new_character(context, sheet, bounded)
        context.note(IMPORT, f"{characters.joins(character)}.", character)
        return
    savepoint = game.savepoint()
    _empty_outgrown_pools(context, before, sheet)
    after = characters.fill_in(context, before, sheet)
    tell_differences(context, game.changes(savepoint), IMPORT, because=BECAUSE)
    characters.follow_through(context, before, after)


def _new_character(
    context: ActionContext, sheet: AddCharacter, bounded: set[str]
) -> Character:
    """Add a character. Counters whose bounds are in the same file come as they stand.

    Narrowing a counter's bounds moves no value, so an export can hold one beyond them.
    """
    checked = {}
    as_they_stand = {}
    for name, value in (sheet.counters or {}).items():
        if value is not None and key(name) in bounded:
            as_they_stand[context.counter(name).id] = value
        else:
            checked[name] = value
    if not as_they_stand:
        return characters.create(context, sheet)
    sheet = sheet.model_copy(update={"counters": checked})
    character = characters.create(context, sheet)
    character = replace(character, counters=character.counters | as_they_stand)
    context.game.put(character)
    return character


def _hidden_if_it_says_so(
    sheet: AddCharacter, before: Character | None
) -> AddCharacter:
    """Only an NPC can be hidden, so somebody new who is not known is one."""
    if sheet.known is not False or sheet.npc:
        return sheet
    if sheet.npc is False or (before and not before.npc):
        message = "A player character cannot be hidden. Make this one an NPC, or known."
        raise Refusal(message, "known")
    return sheet.model_copy(update={"npc": True})


def _empty_outgrown_pools(
    context: ActionContext, character: Character, sheet: AddCharacter
) -> None:
    """Empty each pool whose level the file changes.

    Its XP was earned towards one level. Only the file can say what goes with another.
    """
    game = context.game
    levels = {key(name): level for name, level in (sheet.skills or {}).items()}
    for pool in list(game.sheet(character.id).values()):
        name = key(game.skills[pool.skill].name)
        if pool.xp and name in levels and levels[name] != pool.level:
            game.put(pool.but(xp=0))


def _source(context: ActionContext, fields: AddSource) -> None:
    game = context.game
    before = game.named(Source, fields.name)
    savepoint = game.savepoint()
    if before is None:
        sources.create_source(context, fields)
        tell_differences(context, game.changes(savepoint), IMPORT)
        return
    skill = context.skill(fields.skill)
    after = sources.fill_in_source(context, replace(before, skill=skill.id), fields)
    tell_differences(context, game.changes(savepoint), IMPORT, because=BECAUSE)
    sources.follow_through_source(context, before, after)
