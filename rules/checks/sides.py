"""Who rolls what in a check: a skill, an attribute or a counter, at which level."""

from typing import NamedTuple

from rules.basics import limits
from rules.basics.refusals import Refusal
from rules.basics.wording import key, listing, number
from rules.engine.actions import Check, Opponent
from rules.engine.context import ActionContext
from rules.engine.ruleset import Side, Veil, ruleset_of
from rules.state.game import Game
from rules.state.records import Character, Counter, Skill


class Subject(NamedTuple):
    """What is rolled. An attribute or a counter is a skill with no id."""

    skill: Skill
    level: int
    # A hidden counter.
    unseen: bool = False


def own_side(context: ActionContext, check: Check, veil: Veil, prefix: str) -> Side:
    character = context.in_play(check.character, f"{prefix}character")
    subject = subject_of(context, character, check)
    field = f"{prefix}extra_dice"
    extra = _extra_dice(context.game, character, subject, check.extra_dice, field)
    return Side(
        character,
        subject.skill,
        subject.level,
        check.modifier,
        context.label(character, None, "check"),
        "secret" if subject.unseen else veil,
        extra,
        subject.unseen,
    )


def rival_side(context: ActionContext, opponent: Opponent, side: Side) -> Side:
    game = context.game
    label = side.label._replace(purpose="opponent")
    veil: Veil = "secret"
    if side.veil == "open":
        veil = "open"
    field = "opponent:character"
    extra = opponent.extra_dice
    refuse_too_many_extra_dice(game, extra, "opponent:extra_dice")
    if opponent.character is None:
        if opponent.score is None:
            raise Refusal("Name the opponent, or give their score.", field)
        return Side(None, None, opponent.score, opponent.modifier, label, veil, extra)

    # The GM chose the opponent, so a player who answers need not know them.
    as_the_gm = ActionContext(game, context.dice)
    character = as_the_gm.in_play(opponent.character, field)
    if character is side.character:
        raise Refusal(f"{character.name} cannot be their own opponent.", field)
    assert side.skill
    subject = _subject_called(
        context,
        character,
        opponent.skill or side.skill.name,
        opponent.attribute,
        field="opponent:skill",
        given_level=opponent.score,
    )
    if subject.unseen:
        veil = "secret"
    return Side(
        character,
        subject.skill,
        subject.level,
        opponent.modifier,
        label,
        veil,
        _extra_dice(game, character, subject, extra, "opponent:extra_dice"),
        subject.unseen,
    )


def subject_of(context: ActionContext, character: Character, check: Check) -> Subject:
    """Return what a check rolls. A new skill takes the check's tallies."""
    game = context.game
    is_new = game.named(Skill, check.skill) is None
    subject = _subject_called(context, character, check.skill, check.attribute)
    if is_new and subject.skill.id and check.about_the_skill:
        skill = subject.skill.but(**check.about_the_skill)
        game.put(skill)
        return Subject(skill, game.pool(character.id, skill.id).level)
    return subject


def _subject_called(
    context: ActionContext,
    character: Character,
    name: str,
    governed_by: str | None,
    *,
    field: str = "skill",
    given_level: int | None = None,
) -> Subject:
    game = context.game
    subject = _other_than_a_skill(context, character, name, field, given_level)
    if subject is None:
        skill = context.usable_skill(name, governed_by, field)
        subject = Subject(skill, game.pool(character.id, skill.id).level)
    if given_level is None:
        return subject
    return subject._replace(level=given_level)


def _other_than_a_skill(
    context: ActionContext,
    character: Character,
    name: str,
    field: str,
    given_level: int | None,
) -> Subject | None:
    """Return the attribute or counter that a name means, or None if it means a skill.

    A campaign may have a skill of the same name. That is meant if the character has it
    on their sheet, or cannot roll the other.
    """
    game = context.game
    skill = game.named(Skill, name)
    in_use = skill is not None and not skill.retired
    if skill and in_use and skill.id in game.sheet(character.id):
        return None
    if context.first_made_a_skill(name):
        return None
    try:
        if attribute := attribute_called(game, character, name):
            return _attribute(game, character, attribute, field, given_level)
        if counter := counter_called(game, name):
            return _counter(character, counter, field, given_level)
        # Whatever the campaign has itself given this name comes first.
        attribute = game.rules.attribute_rolled_as(name)
        if attribute and not in_use:
            return _attribute(game, character, attribute, field, given_level)
    except Refusal:
        if not in_use:
            raise
    return None


def rolled_like_skills(game: Game) -> list[str]:
    """Return the names of the attributes, then the counters, that can be rolled."""
    names = []
    if game.rules.rolled_level(1) is not None:
        names = game.attributes()
    return names + [each.name for each in game.counters_on_offer() if each.rollable]


def attribute_called(game: Game, character: Character, name: str) -> str:
    """Return the attribute of this name as the campaign spells it, if there is one."""
    known = [*game.rules.attributes, *character.attributes]
    if game.named(Skill, name) is None:
        # Only a new name is worth a search of every sheet.
        known = game.attributes()
    for attribute in known:
        if key(attribute) == key(name):
            return attribute
    return ""


def counter_called(game: Game, name: str) -> Counter | None:
    """Return the campaign's counter of this name, or else the ruleset's."""
    if counter := game.named(Counter, name):
        return counter
    for standard in game.rules.counters:
        if key(standard.name) == key(name):
            return game.counter(name) or standard
    return None


def _attribute(
    game: Game, character: Character, name: str, field: str, given_level: int | None
) -> Subject:
    rules = game.rules
    level = rules.rolled_level(character.attributes.get(name, 0))
    if level is None:
        kind = rules.words.attribute
        message = f"{name} is not a {rules.words.skill}, and in {rules.title} no {kind}"
        raise Refusal(f"{message} is rolled by itself.", field)
    if name not in character.attributes and given_level is None:
        raise Refusal(_lacks(character, name), field)
    return Subject(Skill("", name, attribute=name), level)


def _counter(
    character: Character, counter: Counter, field: str, given_level: int | None
) -> Subject:
    if not counter.rollable:
        raise Refusal(f"{counter.name} is a counter that is not rolled.", field)
    if counter.id not in character.counters and given_level is None:
        raise Refusal(_lacks(character, counter.name), field)
    value = character.counters.get(counter.id, 0)
    if abs(value) > limits.NUMBER:
        message = f"At {number(value)}, {counter.name} is too large to be rolled."
        raise Refusal(message, field)
    return Subject(Skill("", counter.name), value, counter.hidden)


def _lacks(character: Character, name: str) -> str:
    return f"{character.name} has no {name} to roll. The GM can add it to the sheet."


def _extra_dice(
    game: Game, character: Character, subject: Subject, asked: int, field: str
) -> int:
    """Return the extra dice that were asked for, less one for a condition."""
    refuse_too_many_extra_dice(game, asked, field)
    return asked - len(conditions_on(game, character, subject.skill))


def conditions_on(game: Game, character: Character, skill: Skill) -> list[str]:
    """Return the character's conditions that put a penalty die on this roll."""
    if not skill.attribute:
        return []
    attributes = game.rules.conditions
    had = character.conditions
    return [name for name in had if attributes.get(name) == skill.attribute]


def refuse_too_many_extra_dice(game: Game, asked: int, field: str) -> None:
    rules = ruleset_of(game)
    if abs(asked) <= rules.most_extra_dice:
        return
    either = listing(rules.extra_dice_names, "or")
    if not rules.most_extra_dice:
        raise Refusal(f"These rules have no {either}. Use a modifier.", field)
    raise Refusal(f"A roll has at most {rules.most_extra_dice} extra dice.", field)


def dice_of(game: Game, check: Check, extra_dice: int) -> tuple[int, ...]:
    """Return the size of each die that one side rolls, extra dice included."""
    rules = ruleset_of(game)
    return rules.dice_for(check) + (rules.largest_die,) * abs(extra_dice)
