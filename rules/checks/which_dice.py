"""Which dice a roll takes, in words, for whoever is about to pick them up."""

from rules.basics.extra_dice import extra_die_name, so_many
from rules.basics.wording import listing
from rules.checks.requested import extra_dice_in
from rules.checks.sides import conditions_on
from rules.engine.ruleset import AnyRuleset, ruleset_of
from rules.state.game import Game
from rules.state.records import Pending


def extra_dice_choices(rules: AnyRuleset) -> dict[int, str]:
    """Return a label for each number of extra dice, from the most bonus dice down."""
    most = rules.most_extra_dice
    choices = {}
    for extra in range(most, -most - 1, -1):
        choices[extra] = _extra_in_words(rules, extra).capitalize()
    return choices


def dice_for_request(game: Game, request: Pending) -> str:
    """Return the dice for a requested roll, from only what its player may know."""
    subject = game.subject_of(request)
    assert subject
    conditions = conditions_on(game, game.characters[request.character], subject)
    return dice_to_roll(ruleset_of(game), extra_dice_in(game, request), conditions)


def dice_to_roll(rules: AnyRuleset, extra: int, conditions: list[str]) -> str:
    """Return the dice for a roll of one die. `extra` has the conditions counted in."""
    die = rules.largest_die
    if not extra:
        text = f"Roll a d{die}."
    else:
        dice = f"{abs(extra) + 1}d{die}"
        if die == 100:
            dice = f"a d100 and {so_many(abs(extra), extra_die_name(die))}"
        best = "lowest" if extra > 0 else "highest"
        why = _extra_in_words(rules, extra).capitalize()
        text = f"{why}: roll {dice}, and the {best} counts."
    if conditions:
        _, penalty = rules.extra_dice_names
        text += f" That allows for a {penalty} for being {listing(conditions)}."
    return text


def _extra_in_words(rules: AnyRuleset, extra: int) -> str:
    bonus, penalty = rules.extra_dice_names
    if extra > 0:
        return so_many(extra, bonus)
    if extra < 0:
        return so_many(-extra, penalty)
    return "no extra dice"
