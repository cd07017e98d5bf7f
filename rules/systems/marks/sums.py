"""A check's roll in words, as its entry shows it."""

from rules.basics.dice import Throw
from rules.basics.extra_dice import so_many
from rules.basics.wording import listing, number, term
from rules.checks.resolve import against
from rules.checks.sides import conditions_on
from rules.engine.ruleset import Side
from rules.state.game import Game
from rules.systems.marks.preset import CRITICAL, GRADES, REGULAR
from rules.systems.marks.rolls import RollUnder

SHARES = {"easy": "twice", "hard": "half of", "extreme": "a fifth of"}


def in_words(
    game: Game, roll: RollUnder, throw: Throw, side: Side, difficulty: str
) -> str:
    result = roll.kept(throw.faces)
    bands = roll.bands
    text = f"{_the_dice(game, roll, throw, side)}, needing {number(bands.chance)}"
    text += f" or under{_made_of(roll, side, difficulty)}"
    if side.pushed:
        text = f"Pushed: {text}"
    grade = bands.grade(result)
    if grade > REGULAR:
        return f"{text}: {_graded(roll, result)}"
    if roll.die == 20 and result >= bands.lowest_fumble:
        return f"{text}: a demon"
    if grade and result > bands.chance:
        return f"{text}, but {result} always succeeds"
    if not grade and result <= bands.chance:
        return f"{text}, but {result} always fails"
    return text


def _the_dice(game: Game, roll: RollUnder, throw: Throw, side: Side) -> str:
    """The result that counts, and any others that it was chosen from."""
    kept = roll.kept(throw.faces)
    conditions = []
    if side.character and side.skill and not side.pushed:
        conditions = conditions_on(game, side.character, side.skill)
    bonus, penalty = roll.preset.extra_dice_names
    if not roll.extra:
        if conditions:
            return f"{kept} (a {bonus} cancels {listing(conditions)})"
        return str(kept)
    kind = bonus if roll.extra > 0 else penalty
    how_many = so_many(abs(roll.extra), kind)
    if conditions:
        how_many += f", being {listing(conditions)}"
    results = listing(map(str, roll.results(throw.faces)))
    return f"{kept} (kept from {results}, with {how_many})"


def _made_of(roll: RollUnder, side: Side, difficulty: str) -> str:
    """How the number needed was reached, unless it is simply the score."""
    made_of = str(side.level)
    factor = roll.preset.attribute_factor
    if side.skill and not side.rolls_a_skill and side.skill.attribute and factor > 1:
        made_of = f"{side.skill.name} × {factor}"
    elif roll.bands.chance == side.level:
        return ""
    made_of += term(side.modifier, "modifier")
    if difficulty != "regular":
        called = roll.preset.difficulties.get(difficulty, difficulty).lower()
        made_of = f"{called}: {SHARES[difficulty]} {made_of}"
    return f" ({made_of})"


def _graded(roll: RollUnder, result: int) -> str:
    grade = roll.bands.grade(result)
    if not grade:
        return "a failure"
    if roll.die == 20:
        return "a dragon" if grade == CRITICAL else "a success"
    article = "an" if GRADES[grade] == "extreme" else "a"
    return f"{article} {GRADES[grade]} success"


def versus(
    opponent: Side,
    their_roll: RollUnder,
    theirs: Throw,
    roll: RollUnder,
    ours: Throw,
    outcome: str,
) -> str:
    """What one side's entry says of the other side's roll."""
    their_result = their_roll.kept(theirs.faces)
    our_standing = roll.standing(roll.kept(ours.faces))
    their_standing = their_roll.standing(their_result)
    rolled = _graded(their_roll, their_result)
    if opponent.character is None:
        rolled += f" ({their_result}) at {number(their_roll.score)}"
    if our_standing.grade == their_standing.grade > 0:
        if our_standing != their_standing:
            rolled += f", so {roll.preset.tiebreak_in_words} wins"
        elif roll.preset.asker_wins_ties:
            rolled += ", so the active side wins"
    text = against(opponent, rolled)
    if opponent.hidden and our_standing.grade and outcome == "failure":
        text += " who did better"
    return text
