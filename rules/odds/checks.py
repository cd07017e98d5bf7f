"""The odds of a check, before its dice are rolled."""

from typing import NamedTuple

from rules.basics.refusals import Forbidden
from rules.checks.resolve import run_check
from rules.downtime import tick
from rules.engine.actions import Check, Decide
from rules.engine.context import ActionContext
from rules.engine.ruleset import ruleset_of
from rules.odds.branching import BranchingDice, every_way
from rules.odds.chances import by, chance_that
from rules.state.game import Game
from rules.state.records import Character, Skill
from rules.state.visibility import GM, Viewer


class Ending(NamedTuple):
    outcome: str
    rises: bool
    learns: bool
    banks: tuple[tuple[str, int], ...]
    why: str


class CheckOdds(NamedTuple):
    """With several dice to choose from, each figure supposes that the die is kept for its sake."""

    outcomes: dict[str, float]
    success: float
    rises: float
    learns: float
    # The most that the check can add to the character's own tallies.
    banks: dict[str, int]
    # The rules' own words, when nothing can be learned.
    why_not: str


def play_check(context: ActionContext, check: Check) -> None:
    """Make a check, and keep a die if that is left open: branching dice offer only copies of one."""
    earlier = set(context.game.pending)
    run_check(context, check)
    for id in context.game.pending.keys() - earlier:
        tick.decide(context, Decide(pending=id, choice=context.entries[-1].dice[0][1]))


def check_odds(game: Game, check: Check, viewer: Viewer = GM) -> CheckOdds:
    """`game` is as the viewer sees it. A secret check's learning is counted as it will be once revealed."""
    rules = ruleset_of(game)
    _refuse_what_is_not_theirs(
        ActionContext(game, BranchingDice(), viewer=viewer), check
    )
    # An outcome that the GM gives stands, and so does an opponent's die.
    rolled = set(check.after_the_dice) - {"outcome"}
    asked = rules.Check.model_validate(
        check.model_dump(exclude=rolled, exclude_unset=True)
    )
    if asked.secret:
        # Played as it stands too, for whatever the rules refuse in secret.
        every_way(game, lambda context: run_check(context, asked))
    told = asked.model_copy(update={"secret": False})

    def play(context: ActionContext) -> Ending:
        character, skill = (
            context.in_play(told.character),
            game.named(Skill, told.skill),
        )
        was = game.pool(character.id, skill.id if skill else "")
        play_check(context, told)
        entry = next(each for each in context.entries if each.kind == "check")
        pool, banks = (
            game.pool(character.id, entry.skill),
            _added(character, game.characters[character.id]),
        )
        rises = pool.level > (entry.level_before or 0)
        learns = (
            rises
            or bool(banks)
            or any(pool[tally.name] > was[tally.name] for tally in rules.pool_tallies)
        )
        return Ending(entry.outcome, rises, learns, banks, entry.text)

    def rank(ending: Ending) -> int:
        return rules.outcomes.index(ending.outcome) if ending.outcome else -1

    ways = every_way(game, play)
    best = by(ways.keeping(rank), lambda ending: ending.outcome)
    learns = chance_that(
        ways.keeping(lambda ending: ending.learns), lambda ending: ending.learns
    )
    return CheckOdds(
        outcomes={
            outcome: best[outcome] for outcome in rules.outcomes if outcome in best
        },
        success=chance_that(best, rules.successes.__contains__),
        rises=chance_that(
            ways.keeping(lambda ending: ending.rises), lambda ending: ending.rises
        ),
        learns=learns,
        banks=dict(max(ending.banks for ending in ways.chances)),
        why_not="" if learns else max(ways.chances, key=rank).why,
    )


def _refuse_what_is_not_theirs(context: ActionContext, check: Check) -> None:
    context.own(check.character)
    if check.rival and check.rival.character:
        opponent = context.character(check.rival.character, "opponent:character")
        if not context.viewer.reads(context.game, opponent):
            raise Forbidden(f"{opponent.name}’s sheet is closed to you.")


def _added(before: Character, after: Character) -> tuple[tuple[str, int], ...]:
    return tuple(
        (name, value - before[name])
        for name, value in after.tallies.items()
        if value > before[name]
    )
