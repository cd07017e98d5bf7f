"""Adding and editing characters."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

from rules.basics import limits
from rules.basics.refusals import Refusal
from rules.basics.wording import key
from rules.checks.requested import drop_questions
from rules.downtime import fees, leaving, make_plans
from rules.editing import counters
from rules.editing.names import field_meant, refuse_taken
from rules.engine.actions import AddCharacter, EditCharacter, Sheet
from rules.engine.conditions import condition_called
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.stale_edits import character_values, refuse_if_stale
from rules.state.game import Game
from rules.state.records import Change, Character, Pool, Skill, Tally

FATES = {"active": "comes back", "retired": "retires", "dead": "dies"}
NEEDS_A_REASON = (
    "Say why the numbers change. It goes in the history, where players can read it."
)


def add_character(context: ActionContext, action: AddCharacter) -> None:
    _refuse_retired_skills(context, action, {})
    character = create(context, action)
    text = joins(character)
    skills = len(context.game.sheet(character.id))
    words = context.game.rules.words
    if skills == 1:
        text += f", with 1 {words.skill}"
    elif skills:
        text += f", with {skills} {words.skills}"
    context.title = f"Added {character.name}"
    context.note("character", f"{text}.", character)


def joins(character: Character) -> str:
    """How a new character's entry begins."""
    if character.npc:
        return "Joins the campaign as an NPC"
    return "Joins the campaign"


def create(context: ActionContext, action: AddCharacter) -> Character:
    game = context.game
    refuse_taken(game, Character, action.name)
    total = len(game.characters) + 1
    limits.keep_within(total, limits.CHARACTERS, "characters in one campaign", "name")
    tallies = game.rules.starting_tallies(given(game.rules.character_tallies, action))
    id = context.id_for(Character.record_type, action.name)
    blank = Character(id, action.name, known=not action.npc).but(**tallies)
    return fill_in(context, blank, action)


def edit_character(context: ActionContext, action: EditCharacter) -> None:
    game = context.game
    before = context.character(action.character)
    refuse_if_stale(action, character_values(game, before))
    if action.name:
        refuse_taken(game, Character, action.name, but=before.id)
    _refuse_retired_skills(context, action, game.sheet(before.id))
    savepoint = game.savepoint()
    after = fill_in(context, replace(before, name=action.name or before.name), action)
    changes = game.changes(savepoint)
    if not action.reason and _numbers_change(before, after, changes):
        raise Refusal(NEEDS_A_REASON, "reason")
    if not before.known and after == replace(before, known=True) and len(changes) == 1:
        context.title = f"{after.name} is made known"
    elif after.status == before.status:
        context.title = f"Edited {after.name}"
    else:
        context.title = f"{after.name} {FATES[after.status]}"
    tell_differences(context, changes, "edit", because=action.reason)
    follow_through(context, before, after)


def _numbers_change(before: Character, after: Character, changes: list[Change]) -> bool:
    if before.attributes != after.attributes or before.tallies != after.tallies:
        return True
    return any(change.record_type == Pool.record_type for change in changes)


def follow_through(context: ActionContext, before: Character, after: Character) -> None:
    """Bring plans and open questions into line with an edited character."""
    if before.active and not after.active:
        why = f"{after.name} is {after.status}."
        leaving.withdraw(context, after.id, why)
        drop_questions(context, after.id, why)
    if after.npc and not before.npc:
        drop_questions(context, after.id, f"{after.name} is now an NPC.")
    if before.npc and not after.npc:
        for plan in context.game.every_plan():
            if plan.character == after.id:
                make_plans.make_sources_known(context, plan)


def fill_in(context: ActionContext, character: Character, sheet: Sheet) -> Character:
    """Write the fields that were given onto a character, and into the game."""
    game = context.game
    sheet = _sorted_out(context, sheet)
    plain_fields = {"npc", "known", "status", "notes"}
    fields: dict[str, Any] = sheet.model_dump(include=plain_fields, exclude_none=True)
    if "students" in sheet.model_fields_set:
        fields["students"] = sheet.students
    fields["attributes"] = _attributes(context, character, sheet)
    if sheet.conditions is not None:
        named = [
            condition_called(game, name, "conditions") for name in sheet.conditions
        ]
        fields["conditions"] = list(dict.fromkeys(named))
    character = replace(character, **fields)
    if "fee" in sheet.model_fields_set:
        character = fees.with_fee(context, character, sheet.fee)
    if sheet.counters:
        character = counters.with_values(context, character, sheet.counters)
    character = character.but(**given(game.rules.character_tallies, sheet))
    if not character.npc:
        character = replace(character, known=True)

    if problem := game.rules.character_problem(character):
        field, why = problem
        if getattr(sheet, field) is not None and not context.dice.replaying:
            raise Refusal(why, field)
    game.put(character)
    _fill_in_skills(context, character, sheet)
    return character


def _sorted_out(context: ActionContext, sheet: Sheet) -> Sheet:
    """Return the sheet with any counter or attribute moved out of its skills."""
    if not (sheet.skills and context.game.rules.counters):
        return sheet
    parts: dict[str, dict[str, int | None]] = {
        "skills": {},
        "counters": dict(sheet.counters or {}),
        "attributes": dict(sheet.attributes or {}),
    }
    for name, level in sheet.skills.items():
        part = parts[field_meant(context, name)]
        if key(name) in map(key, part) and part is not parts["skills"]:
            raise Refusal(f"{name} is given twice.", f"skills:{name}")
        part[name] = level
    return sheet.model_copy(update=parts)


def _attributes(
    context: ActionContext, character: Character, sheet: Sheet
) -> dict[str, int]:
    """The character's attributes with the sheet's written over them. None removes."""
    merged: dict[str, int | None] = dict(character.attributes)
    for name, value in (sheet.attributes or {}).items():
        merged[context.attribute(name)] = value
    kept = {name: value for name, value in merged.items() if value is not None}
    most = limits.ATTRIBUTES_ON_A_SHEET
    limits.keep_within(len(kept), most, "attributes on one sheet", "attributes")
    return kept


def _refuse_retired_skills(
    context: ActionContext, sheet: Sheet, listed: Container[str]
) -> None:
    """A retired skill would be saved, and then be missing from the sheet."""
    for name, level in (sheet.skills or {}).items():
        skill = context.game.named(Skill, name)
        if skill is None or level is None or field_meant(context, name) != "skills":
            continue
        if skill.id not in listed or context.dice.asks:
            context.refuse_if_retired(skill, f"skills:{name}")


def _fill_in_skills(context: ActionContext, character: Character, sheet: Sheet) -> None:
    game = context.game
    for name, line in _skill_lines(game, sheet):
        if "level" not in line and field_meant(context, name) != "skills":
            # A mark beside Luck is no reason to make it a skill.
            continue
        skill = context.skill(name, sheet.governs.get(name))
        _fill_in_pool(game, game.pool(character.id, skill.id), name, line)

    listed = len(game.sheet(character.id))
    most = limits.SKILLS_ON_A_SHEET
    limits.keep_within(listed, most, "skills on one sheet", "skills")
    most = limits.LISTED_SKILLS
    limits.keep_within(len(game.pools), most, "skills across all the sheets", "skills")


def _skill_lines(game: Game, sheet: Sheet) -> list[tuple[str, dict[str, Any]]]:
    """Each skill that the sheet names, with the level and tallies that it gives."""
    fields = {"level": "skills"}
    for tally in game.rules.pool_tallies:
        fields[tally.name] = tally.name
    lines: dict[str, tuple[str, dict[str, Any]]] = {}
    for column, field in fields.items():
        values = getattr(sheet, field) or {}
        for name, value in values.items():
            _, line = lines.setdefault(key(name), (name, {}))
            if column in line:
                raise Refusal(f"{name} is given twice.", f"{field}:{name}")
            line[column] = value
    return list(lines.values())


def _fill_in_pool(game: Game, pool: Pool, name: str, line: dict[str, Any]) -> None:
    if "level" in line and line["level"] is None:
        game.drop(pool)
        return
    says_something = "level" in line or any(line.values())
    if not says_something and pool.id not in game.pools:
        # An empty tally is no reason to list a skill.
        return
    numbers = {column: value or 0 for column, value in line.items()}
    pool = pool.but(**numbers)
    if problem := game.rules.pool_problem(pool):
        field, why = problem
        raise Refusal(f"{name}: {why}", f"{field}:{name}")
    game.put(pool)


def given(tallies: tuple[Tally, ...], action: object) -> dict[str, int]:
    """The values that an action gives for any of these tallies."""
    values = {}
    for tally in tallies:
        value = getattr(action, tally.name)
        if value is not None:
            values[tally.name] = value
    return values
