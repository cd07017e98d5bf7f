"""Checks: roll at or under the score, and mark the skill.

Each preset has its own bands, and its own rule for what marks.
"""

from typing import Annotated, Literal

from pydantic import Field

from rules.basics.dice import Throw
from rules.basics.fields import Count
from rules.basics.refusals import Refusal
from rules.checks.resolve import as_given, follows, remark
from rules.engine.actions import OpposableCheck
from rules.engine.context import ActionContext
from rules.engine.ruleset import Result, Side
from rules.state.game import Game
from rules.state.records import Character, Skill
from rules.systems.marking import Gain, mark, roll_gain
from rules.systems.marks import sums
from rules.systems.marks.options import TOP_SCORE, MarksOptions
from rules.systems.marks.preset import CRITICAL, GRADES, REGULAR, Preset
from rules.systems.marks.presets import PRESETS, ceiling_of, preset_of
from rules.systems.marks.rolls import OpponentsRoll, RollUnder, Standing

NewBase = Annotated[
    Count,
    Field(le=TOP_SCORE, description="The base chance, if the skill is new."),
]


class MarksCheck(OpposableCheck):
    difficulty: Literal["easy", "regular", "hard", "extreme"] = "regular"
    meaningful: bool = True
    aided: bool = Field(
        default=False,
        description="Forfeits the mark, for a bonus die or luck settled at the table.",
    )
    base: NewBase | None = None

    @property
    def about_the_skill(self) -> dict[str, int]:
        if self.base is None:
            return {}
        return {"base": self.base, "base_share": 0}


def _roll_for(
    kind: type[RollUnder],
    game: Game,
    side: Side,
    difficulty: str = "regular",
    to_beat: Standing | None = None,
) -> RollUnder:
    options = game.rules.options
    preset = preset_of(options)
    score = side.level + side.modifier
    base = 0
    if side.skill and side.rolls_a_skill:
        base = game.rules.base_level(side.character, side.skill)
    bands = preset.bands(options, score, difficulty, base)
    return kind(preset.die, preset, score, bands, to_beat, extra=side.extra_dice)


def opposite(outcome: str) -> str:
    return {"success": "failure", "tie": "tie"}.get(outcome, "success")


# The outcome


def resolve(
    context: ActionContext,
    options: MarksOptions,
    check: MarksCheck,
    side: Side,
    rival: Side | None,
) -> list[Result]:
    game = context.game
    if options.preset == "d20" and check.difficulty != "regular":
        advice = "Give it a boon or a bane."
        raise Refusal(f"A d20 check has no difficulty. {advice}", "difficulty")
    if check.outcome and not check.dice:
        return _as_the_gm_says(options, check, side, rival)
    if rival:
        return _opposed(context, options, check, side, rival)

    roll = _roll_for(RollUnder, game, side, check.difficulty)
    throw = context.dice.throw(side.label, roll)
    working = sums.in_words(game, roll, throw, side, check.difficulty)
    working += remark(roll, throw, check.outcome)
    facts = _facts(options, check, side, own=True) | _dice_facts(roll, throw)
    return [side.result(check.outcome or throw.outcome, throw.dice, working, **facts)]


def _as_the_gm_says(
    options: MarksOptions, check: MarksCheck, side: Side, rival: Side | None
) -> list[Result]:
    assert check.outcome
    facts = _facts(options, check, rival or side, own=False)
    their_outcome = opposite(check.outcome)
    ours, *theirs = as_given(side, check.outcome, rival, their_outcome, **facts)
    our_facts = _facts(options, check, side, own=True)
    # On a d20 a fumble is a demon.
    our_facts["special"] = options.preset == "d20" and check.outcome == "fumble"
    return [ours._replace(facts=our_facts), *theirs]


def _opposed(
    context: ActionContext,
    options: MarksOptions,
    check: MarksCheck,
    side: Side,
    rival: Side,
) -> list[Result]:
    """The better standing wins. A side that fails its own roll never does."""
    game = context.game
    their_roll = _roll_for(OpponentsRoll, game, rival)
    theirs = context.dice.throw(rival.label, their_roll)
    to_beat = their_roll.standing(their_roll.kept(theirs.faces))
    roll = _roll_for(RollUnder, game, side, check.difficulty, to_beat)
    ours = context.dice.throw(side.label, roll)

    outcome = check.outcome or ours.outcome
    their_outcome = theirs.outcome
    if their_outcome == "success":
        their_outcome = opposite(outcome)

    our_sum = sums.in_words(game, roll, ours, side, check.difficulty)
    our_sum += sums.versus(rival, their_roll, theirs, roll, ours, ours.outcome)
    our_sum += remark(roll, ours, check.outcome, rival)
    our_facts = _facts(options, check, side, own=True) | _dice_facts(roll, ours)

    their_sum = sums.in_words(game, their_roll, theirs, rival, "regular")
    their_sum += sums.versus(side, roll, ours, their_roll, theirs, their_outcome)
    their_sum += remark(their_roll, theirs) or follows(roll, ours, outcome, side)
    their_facts = _facts(options, check, rival, own=False)
    their_facts |= _dice_facts(their_roll, theirs)
    return [
        side.result(outcome, ours.dice, our_sum, **our_facts),
        rival.result(their_outcome, theirs.dice, their_sum, **their_facts),
    ]


def _facts(
    options: MarksOptions, check: MarksCheck, side: Side, *, own: bool
) -> dict[str, int]:
    """What the learning needs to know, before any die. `own` is the asker's side."""
    preset = options.preset
    return {
        "meaningful": check.meaningful,
        "special": False,
        "grade": 0,
        "d20": preset == "d20",
        "aided": own and preset == "d100" and check.aided,
        "easy": own and preset == "d100_int" and check.difficulty == "easy",
        "extra_dice": side.extra_dice,
    }


def _dice_facts(roll: RollUnder, throw: Throw) -> dict[str, int]:
    result = roll.kept(throw.faces)
    facts = {"special": roll.special(result), "grade": roll.bands.grade(result)}
    if roll.extra:
        facts["kept"] = result
    if within_reach := roll.nearest_success(result):
        facts["short_by"] = result - within_reach
        facts["grade_within_reach"] = roll.bands.grade(within_reach)
    return facts


def grade_shown(result: Result) -> str:
    """The grade of a success. One that the GM gave, with no die for it, is regular."""
    if result.outcome != "success":
        return ""
    grade = max(REGULAR, result.facts.get("grade", 0))
    if result.facts.get("d20") and grade > REGULAR:
        grade = CRITICAL
    return GRADES[min(grade, CRITICAL)]


# The learning


def learn(
    context: ActionContext,
    options: MarksOptions,
    result: Result,
    character: Character,
    skill: Skill,
) -> str:
    pool = context.game.pool(character.id, skill.id)
    why_not = _why_no_mark(options, result, skill)
    if not why_not:
        return mark(context, pool)
    if pool["marked"]:
        return "The earlier mark stays."
    return f"No mark: {why_not}."


def _why_no_mark(options: MarksOptions, result: Result, skill: Skill) -> str:
    if skill["never_marked"]:
        return "this skill is never marked"
    if not result.facts["meaningful"]:
        return "the check was not meaningful"
    return _rolled_under(options, result).why_no_mark(options, result)


def _rolled_under(options: MarksOptions, result: Result) -> Preset:
    """The preset of the roll. A held result may lack the options that it had."""
    if result.facts["d20"]:
        return PRESETS["d20"]
    if result.facts["easy"]:
        return PRESETS["d100_int"]
    if result.facts["aided"] or options.preset == "d20":
        return PRESETS["d100"]
    return preset_of(options)


def learn_from_a_critical(
    context: ActionContext,
    options: MarksOptions,
    result: Result,
    character: Character,
    skill: Skill,
) -> None:
    """With the option on, a d100 success on doubles or 01 to 05 gives +1 at once."""
    facts = result.facts
    critical = not facts["d20"] and result.outcome == "success" and facts["special"]
    if not (options.criticals_teach and critical):
        return
    if not facts["meaningful"] or skill["never_marked"]:
        return
    pool = context.game.pool(character.id, skill.id)
    one_point = Gain(plus=1, ceiling=ceiling_of(options))
    _, text = roll_gain(context, result.label, pool, one_point)
    working = "A critical teaches at once"
    context.note("critical", text, character, skill, working=working, was=pool)
