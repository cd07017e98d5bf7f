"""Adding and editing characters."""

from collections.abc import Container
from dataclasses import replace
from typing import Any

from rules.basics import limits
from rules.basics.refusals import Refusal
from rules.basics.wording import key
from rules.checks.requested import drop_questions
from rules.downtime import make_plans, running_plans
from rules.engine.actions import AddCharacter, EditCharacter, Sheet
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.engine.stale_edits import character_values, refuse_if_stale
from rules.state.game import Game, Named
from rules.state.records import Character, Pool, Skill, Tally


def add_character(context: ActionContext, action: AddCharacter) -> None:
    _refuse_retired_skills(context, action, {})
    character = create(context, action)
    skills = len(context.game.sheet(character.id))
    words = context.game.rules.words
    with_skills = (
        f", with {skills} {words.skill if skills == 1 else words.skills}"
        if skills
        else ""
    )
    context.title = f"Added {character.name}"
    context.note(
        "character",
        f"Joins the campaign{' as an NPC' if character.npc else ''}{with_skills}.",
        character,
    )


def create(context: ActionContext, action: AddCharacter) -> Character:
    game = context.game
    refuse_taken(game, Character, action.name)
    limits.keep_within(
        len(game.characters) + 1,
        limits.CHARACTERS,
        "characters in one campaign",
        "name",
    )
    tallies = game.rules.starting_tallies(given(game.rules.character_tallies, action))
    blank = Character(
        context.id_for(Character.record_type, action.name),
        action.name,
        known=not action.npc,
    ).but(**tallies)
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
    numbers = (before.attributes, before.tallies) != (after.attributes, after.tallies)
    if not action.reason and (
        numbers or any(change.record_type == Pool.record_type for change in changes)
    ):
        raise Refusal(
            "Say why the numbers change. It goes in the history, where players can read it.",
            "reason",
        )
    fate = {"active": "comes back", "retired": "retires", "dead": "dies"}[after.status]
    context.title = (
        f"Edited {after.name}"
        if after.status == before.status
        else f"{after.name} {fate}"
    )
    tell_differences(context, changes, "edit", because=action.reason)
    follow_through(context, before, after)


def follow_through(context: ActionContext, before: Character, after: Character) -> None:
    """What an edit means for plans and open questions."""
    game = context.game
    if before.active and not after.active:
        running_plans.withdraw(context, after.id, f"{after.name} is {after.status}.")
        drop_questions(context, after.id, f"{after.name} is {after.status}.")
    if after.npc and not before.npc:
        drop_questions(context, after.id, f"{after.name} is now an NPC.")
    if before.npc and not after.npc:
        for plan in [
            each for each in game.plans.values() if each.character == after.id
        ]:
            make_plans.make_sources_known(context, plan)


def fill_in(context: ActionContext, character: Character, sheet: Sheet) -> Character:
    """Write the fields that were given onto a character, and into the game."""
    game = context.game
    fields: dict[str, Any] = sheet.model_dump(
        include={"npc", "known", "status", "notes"}, exclude_none=True
    )
    if "students" in sheet.model_fields_set:
        fields["students"] = sheet.students
    attributes = character.attributes | {
        context.attribute(name): value
        for name, value in (sheet.attributes or {}).items()
    }
    fields["attributes"] = {
        name: value for name, value in attributes.items() if value is not None
    }
    limits.keep_within(
        len(fields["attributes"]),
        limits.ATTRIBUTES_ON_A_SHEET,
        "attributes on one sheet",
        "attributes",
    )
    character = replace(character, **fields).but(
        **given(game.rules.character_tallies, sheet)
    )
    character = replace(character, known=character.known or not character.npc)
    problem = game.rules.character_problem(character)
    if (
        problem
        and getattr(sheet, problem[0]) is not None
        and not context.dice.replaying
    ):
        raise Refusal(problem[1], problem[0])
    game.put(character)
    _fill_in_skills(context, character, sheet)
    return character


def _refuse_retired_skills(
    context: ActionContext, sheet: Sheet, listed: Container[str]
) -> None:
    """One would be saved, and then be missing from the sheet."""
    for name, level in (sheet.skills or {}).items():
        skill = context.game.named(Skill, name)
        if (
            skill
            and level is not None
            and (skill.id not in listed or context.dice.asks)
        ):
            context.refuse_if_retired(skill, f"skills:{name}")


def _fill_in_skills(context: ActionContext, character: Character, sheet: Sheet) -> None:
    game = context.game
    columns = {"level": sheet.skills} | {
        tally.name: getattr(sheet, tally.name) for tally in game.rules.pool_tallies
    }
    lines: dict[str, tuple[str, dict[str, Any]]] = {}
    for column, values in columns.items():
        for name, value in (values or {}).items():
            line = lines.setdefault(key(name), (name, {}))[1]
            if column in line:
                raise Refusal(
                    f"{name} is given twice.",
                    f"{'skills' if column == 'level' else column}:{name}",
                )
            line[column] = value
    for name, line in lines.values():
        pool = game.pool(character.id, context.skill(name, sheet.governs.get(name)).id)
        if line.get("level", 0) is None:
            game.drop(pool)
        elif "level" in line or any(line.values()) or pool.id in game.pools:
            pool = pool.but(**{column: value or 0 for column, value in line.items()})
            if problem := game.rules.pool_problem(pool):
                raise Refusal(f"{name}: {problem[1]}", f"{problem[0]}:{name}")
            game.put(pool)
    limits.keep_within(
        len(game.sheet(character.id)),
        limits.SKILLS_ON_A_SHEET,
        "skills on one sheet",
        "skills",
    )
    limits.keep_within(
        len(game.pools), limits.LISTED_SKILLS, "skills across all the sheets", "skills"
    )


def given(tallies: tuple[Tally, ...], action: object) -> dict[str, int]:
    return {
        tally.name: value
        for tally in tallies
        if (value := getattr(action, tally.name)) is not None
    }


def refuse_taken(game: Game, kind: type[Named], name: str, *, but: str = "") -> None:
    taken = game.named(kind, name)
    if taken and taken.id != but:
        raise Refusal(f"The name “{taken.name}” is already in use here.", "name")
