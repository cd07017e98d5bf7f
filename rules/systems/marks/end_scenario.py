"""Improvement rolls: as a scenario ends, each marked skill tries to beat its score."""

from math import ceil

from rules.basics.amounts import roll_amount
from rules.basics.dice import Between, Label
from rules.engine.actions import ClosingDice
from rules.engine.context import ActionContext
from rules.engine.counters import move_counter, note_counter, value_of
from rules.state.game import Game
from rules.state.records import Character, Counter, Pool, Skill
from rules.systems.marking import Gain, Improvement, try_to_improve
from rules.systems.marks import cthulhu, dragonbane
from rules.systems.marks.options import MarksOptions
from rules.systems.marks.presets import ceiling_of, preset_of


class ImprovementDice(ClosingDice):
    flat: bool = False


def gain_of(options: MarksOptions, *, plus: int = 0, up_to: int | None = None) -> Gain:
    """What a successful roll adds. `up_to` can only lower the campaign's ceiling."""
    die = options.gain_die or preset_of(options).gain_die
    ceiling = ceiling_of(options)
    if up_to and (ceiling is None or up_to < ceiling):
        ceiling = up_to
    if die == 1:
        return Gain(plus=plus + 1, ceiling=ceiling)
    return Gain(die, plus, ceiling)


def always_improves(options: MarksOptions) -> int | None:
    """The total that gains however high the score is, if there is one."""
    return options.always_improves or preset_of(options).always_improves


def improvement(options: MarksOptions, character: Character, gain: Gain) -> Improvement:
    """A character's improvement roll. One preset adds half of INT, rounded up."""
    bonus = 0
    if options.preset == "d100_int":
        bonus = ceil(character.attributes.get("INT", 0) / 2)
    return Improvement(preset_of(options).die, gain, bonus, always_improves(options))


def test_mark(
    context: ActionContext,
    options: MarksOptions,
    label: Label,
    pool: Pool,
    declared: ImprovementDice | None,
) -> None:
    game = context.game
    if declared and declared.flat and options.preset == "d100_int":
        gain = Gain(plus=options.flat_gain, ceiling=ceiling_of(options))
    else:
        gain = gain_of(options)
    how = improvement(options, game.characters[pool.character], gain)
    rose = try_to_improve(context, "trial", label, pool, how)
    if not rose:
        return
    # After a gain by experience, a teacher can help again.
    game.put(game.pool(pool.character, pool.skill).but(taught=False))
    if options.preset == "d100":
        _reward_mastery(context, label, pool)
    if options.preset == "d20":
        note_a_heroic_ability(context, pool)


def _has_passed(game: Game, was: Pool, score: int) -> bool:
    return was.level < score <= game.pool(was.character, was.skill).level


def note_a_heroic_ability(context: ActionContext, was: Pool) -> None:
    game = context.game
    if _has_passed(game, was, dragonbane.HEROIC):
        text = f"Reaches {dragonbane.HEROIC}, which earns a heroic ability."
        character = game.characters[was.character]
        context.note("notice", text, character, game.skills[was.skill])


def dice_for_mastery(game: Game, options: MarksOptions, pool: Pool) -> str:
    """Say that a mark's dice can run on to Sanity, if its gain could restore some."""
    sanity = value_of(game, game.characters[pool.character], cthulhu.SANITY)
    if options.preset != "d100" or sanity is None:
        return ""
    gain = gain_of(options)
    highest = pool.level + gain.die + gain.plus
    if gain.ceiling is not None:
        highest = min(highest, gain.ceiling)
    if not pool.level < cthulhu.MASTERY <= highest:
        return ""
    dice = cthulhu.SANITY_FOR_MASTERY
    return f"If it reaches {cthulhu.MASTERY}, its dice run on to {dice} of Sanity."


def _reward_mastery(context: ActionContext, label: Label, was: Pool) -> None:
    """A skill that reaches 90 restores Sanity, for a character who has that."""
    game = context.game
    character = game.characters[was.character]
    sanity = game.counter(cthulhu.SANITY)
    if sanity is None or sanity.id not in character.counters:
        return
    if _has_passed(game, was, cthulhu.MASTERY):
        if sanity.hidden and not context.viewer.gm:
            # Asking for these dice would tell the player of the counter.
            context.dice.stop_asking(label)
        total, dice, working = roll_amount(
            context.dice, label, cthulhu.SANITY_FOR_MASTERY
        )
        working = f"{game.skills[was.skill].name} reached {cthulhu.MASTERY}; {working}"
        move_counter(context, character, sanity, total, dice=dice, working=working)


def luck_to_recover(game: Game, character: Character) -> Counter | None:
    """The character's Luck, if it is rolled for as a scenario ends."""
    options = game.rules.options
    if options.preset != "d100" or not options.luck_spending:
        return None
    if value_of(game, character, cthulhu.LUCK) is None:
        return None
    return game.counter(cthulhu.LUCK)


def recover_luck(context: ActionContext, character: Character, luck: Counter) -> None:
    """A d100 over the character's Luck restores some."""
    value = context.game.characters[character.id].counters[luck.id]
    label = context.label(character, Skill("", luck.name), "closing")
    context.dice.refuse_beyond(label, (100, 10))
    throw = context.dice.throw(label, Between(100, value + 1, 100))
    working = f"{throw.face}, needing more than {value}"
    if throw.outcome != "success":
        entry = note_counter(context, character, luck, f"Stays at {value}.")
        entry.dice = throw.dice
        entry.working = working
        return
    total, dice, gain = roll_amount(context.dice, label, cthulhu.LUCK_RECOVERED)
    dice = throw.dice + dice
    move_counter(
        context, character, luck, total, dice=dice, working=f"{working}; {gain}"
    )
