"""The odds of a check, before its dice are rolled."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rules.basics.refusals import Forbidden
from rules.checks.resolve import run_check
from rules.checks.sides import conditions_on, own_side
from rules.checks.which_dice import dice_to_roll
from rules.downtime import tick
from rules.engine.actions import Check, Decide
from rules.engine.context import ActionContext
from rules.engine.ruleset import ruleset_of
from rules.odds.branching import BranchingDice, every_way
from rules.odds.chances import by, chance_that
from rules.state.game import Game
from rules.state.records import Character, Pool
from rules.state.visibility import GM, Viewer


class Ending(NamedTuple):
    outcome: str
    rises: bool
    learns: bool
    banks: tuple[tuple[str, int], ...]
    why: str


class CheckOdds(NamedTuple):
    """With several dice to choose from, each figure keeps the best die for itself."""

    outcomes: dict[str, float]
    success: float
    rises: float
    learns: float
    # The most that the check can add to the character's own tallies.
    banks: dict[str, int]
    # The rules' own words, when nothing can be learned.
    why_not: str


def play_check(context: ActionContext, check: Check) -> None:
    """Make a check, and keep a die if that is left open.

    Branching dice offer only copies of one die, so there is nothing to choose.
    """
    earlier = set(context.game.pending)
    run_check(context, check)
    for id in context.game.pending.keys() - earlier:
        _, face = context.entries[-1].dice[0]
        tick.decide(context, Decide(pending=id, choice=face))


def check_odds(game: Game, check: Check, viewer: Viewer = GM) -> CheckOdds:
    """The odds in a game as the viewer sees it.

    A secret check's learning is counted as it will be once it is revealed.
    """
    rules = ruleset_of(game)
    as_the_viewer = ActionContext(game, BranchingDice(), viewer=viewer)
    _refuse_what_is_not_theirs(as_the_viewer, check)
    # An outcome that the GM gives stands, and so does an opponent's die.
    rolled = set(check.after_the_dice) - {"outcome"}
    unrolled = check.model_dump(exclude=rolled, exclude_unset=True)
    asked = rules.Check.model_validate(unrolled)
    if asked.secret:
        # Played as it stands too, for whatever the rules refuse in secret.
        every_way(game, lambda context: run_check(context, asked))
    in_the_open = asked.model_copy(update={"secret": False})
    endings = every_way(game, partial(_play_to_the_end, in_the_open))

    def rank(ending: Ending) -> int:
        if ending.outcome:
            return rules.outcomes.index(ending.outcome)
        return -1

    def chance_of(holds: Callable[[Ending], bool]) -> float:
        return chance_that(endings.keeping(holds), holds)

    best = by(endings.keeping(rank), lambda ending: ending.outcome)
    learns = chance_of(lambda ending: ending.learns)
    why_not = ""
    if not learns:
        why_not = max(endings.chances, key=rank).why
    return CheckOdds(
        outcomes={name: best[name] for name in rules.outcomes if name in best},
        success=chance_that(best, lambda outcome: outcome in rules.successes),
        rises=chance_of(lambda ending: ending.rises),
        learns=learns,
        banks=dict(max(ending.banks for ending in endings.chances)),
        why_not=why_not,
    )


def dice_needed(game: Game, check: Check) -> str:
    """The check's dice in words, if extra dice or a condition have a part in it."""
    savepoint = game.savepoint()
    try:
        side = own_side(ActionContext(game, BranchingDice()), check, "open", "")
    finally:
        game.rewind(savepoint)
    assert side.character
    assert side.skill
    conditions = conditions_on(game, side.character, side.skill)
    if not side.extra_dice and not conditions:
        return ""
    return dice_to_roll(ruleset_of(game), side.extra_dice, conditions)


def _play_to_the_end(check: Check, context: ActionContext) -> Ending:
    game = context.game
    character = context.in_play(check.character)
    sheet_before = dict(game.sheet(character.id))
    play_check(context, check)
    entry = next(entry for entry in context.entries if entry.kind == "check")
    if not entry.skill:
        return Ending(entry.outcome, False, False, (), "")
    pool = game.pool(character.id, entry.skill)
    was = sheet_before.get(entry.skill) or Pool(character.id, entry.skill)
    rises = pool.level > (entry.level_before or 0)
    banks = _added(character, game.characters[character.id])
    progress = any(pool[name] > was[name] for name, *_ in game.rules.pool_tallies)
    learns = rises or progress or bool(banks)
    return Ending(entry.outcome, rises, learns, banks, entry.text)


def _refuse_what_is_not_theirs(context: ActionContext, check: Check) -> None:
    context.own(check.character)
    if check.rival and check.rival.character:
        opponent = context.character(check.rival.character, "opponent:character")
        if not context.viewer.reads(context.game, opponent):
            raise Forbidden(f"{opponent.name}’s sheet is closed to you.")


def _added(before: Character, after: Character) -> tuple[tuple[str, int], ...]:
    added = []
    for name, value in after.tallies.items():
        if value > before[name]:
            added.append((name, value - before[name]))
    return tuple(added)
