"""Improvement rolls: as a scenario ends, each marked skill tries to beat its score."""

from math import ceil

from rules.basics.dice import Label
from rules.engine.actions import ClosingDice
from rules.engine.context import ActionContext
from rules.state.records import Character, Pool
from rules.systems.marking import Gain, Improvement, try_to_improve
from rules.systems.marks.options import NUMBERS, MarksOptions, ceiling_of, die_of


class ImprovementDice(ClosingDice):
    flat: bool = False


def gain_of(options: MarksOptions, *, plus: int = 0, up_to: int | None = None) -> Gain:
    """What a successful roll adds. `up_to` can only lower the campaign's ceiling."""
    die = options.gain_die or NUMBERS[options.preset].gain_die
    ceiling = ceiling_of(options)
    if up_to and (ceiling is None or up_to < ceiling):
        ceiling = up_to
    if die == 1:
        return Gain(plus=plus + 1, ceiling=ceiling)
    return Gain(die, plus, ceiling)


def always_improves(options: MarksOptions) -> int | None:
    """The total that gains however high the score is, if there is one."""
    return options.always_improves or NUMBERS[options.preset].always_improves


def improvement(options: MarksOptions, character: Character, gain: Gain) -> Improvement:
    """A character's improvement roll. One preset adds half of INT, rounded up."""
    bonus = 0
    if options.preset == "d100_int":
        bonus = ceil(character.attributes.get("INT", 0) / 2)
    return Improvement(die_of(options), gain, bonus, always_improves(options))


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
    if rose:
        # After a gain by experience, a teacher can help again.
        game.put(game.pool(pool.character, pool.skill).but(taught=False))
