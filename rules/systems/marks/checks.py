"""Checks: roll at or under the score, and mark the skill."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from rules.basics.dice import Roll, Throw
from rules.basics.fields import Count
from rules.basics.refusals import Refusal
from rules.basics.wording import number, term
from rules.checks.resolve import against, as_given, follows, remark
from rules.engine.actions import OpposableCheck
from rules.engine.context import ActionContext
from rules.engine.ruleset import Result, Side
from rules.state.records import Character, Skill
from rules.systems.marking import Gain, mark, roll_gain
from rules.systems.marks.options import TOP_SCORE, MarksOptions, ceiling_of, die_of

GRADES = ("", "regular", "hard", "extreme")
D100_SUCCESSES = ("", "a regular success", "a hard success", "an extreme success")
D20_SUCCESSES = ("", "a success", "a natural 1")
SHARES = {"easy": "twice", "hard": "half of", "extreme": "a fifth of"}


class MarksCheck(OpposableCheck):
    difficulty: Literal["easy", "regular", "hard", "extreme"] = "regular"
    meaningful: bool = True
    aided: bool = Field(
        default=False, description="The roll had a bonus die, or luck was spent on it."
    )
    base: Annotated[
        Count,
        Field(
            le=TOP_SCORE,
            description="The base chance, if this is the skill’s first use.",
        ),
    ] = 0

    @property
    def about_the_skill(self) -> dict[str, int]:
        return {"base": self.base}


@dataclass(frozen=True, slots=True)
class RollUnder(Roll):
    """One die, which succeeds at or under `needed`."""

    narrated = True
    die: int
    score: int
    needed: int
    fumble_from: int
    # The grade and the score to beat, when the roll is opposed.
    rival: tuple[int, int] | None = None

    @property
    def sides(self) -> tuple[int, ...]:
        return (self.die,)

    def grade(self, face: int) -> int:
        """0 for a failure, and higher for each better kind of success."""
        if face > self.needed or face >= self.fumble_from:
            return 0
        if self.die == 20:
            return 2 if face == 1 else 1
        if face <= self.score // 5:
            return 3
        if face <= self.score // 2:
            return 2
        return 1

    def outcome(self, faces: Sequence[int]) -> str:
        face = faces[0]
        if face >= self.fumble_from:
            return "fumble"
        grade = self.grade(face)
        if not grade:
            return "failure"
        if self.rival is None or (grade, self.score) > self.rival:
            return "success"
        if (grade, self.score) == self.rival:
            return "tie"
        return "failure"

    def special(self, face: int) -> bool:
        """Whether it is a d20's natural 1 or 20, or a d100's doubles or 01 to 05."""
        if self.die == 20:
            return face in (1, 20)
        return face <= 5 or face % 11 == 0

    def branch_key(self, faces: Sequence[int]) -> Hashable:
        return self.outcome(faces), self.grade(faces[0]), self.special(faces[0])


def needed_for(score: int, difficulty: str) -> int:
    return {
        "easy": score * 2,
        "regular": score,
        "hard": score // 2,
        "extreme": score // 5,
    }[difficulty]


def lowest_fumble(options: MarksOptions, score: int) -> int:
    if die_of(options) == 20:
        # No face of a d20 is a fumble.
        return 21
    if score < options.fumble_under:
        return min(100, options.fumble_from)
    return 100


def roll_under(
    options: MarksOptions,
    side: Side,
    difficulty: str = "regular",
    to_beat: tuple[int, int] | None = None,
) -> RollUnder:
    score = side.level + side.modifier
    needed = needed_for(score, difficulty)
    fumble_from = lowest_fumble(options, score)
    return RollUnder(die_of(options), score, needed, fumble_from, to_beat)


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
    if options.preset == "d20" and check.difficulty != "regular":
        raise Refusal("A d20 check has no difficulty. Use a modifier.", "difficulty")
    if check.outcome and not check.dice:
        facts = _facts(options, check, own=False)
        their_outcome = opposite(check.outcome)
        ours, *theirs = as_given(side, check.outcome, rival, their_outcome, **facts)
        return [ours._replace(facts=_facts(options, check, own=True)), *theirs]
    if rival:
        return _opposed(context, options, check, side, rival)

    roll = roll_under(options, side, check.difficulty)
    throw = context.dice.throw(side.label, roll)
    working = _in_words(roll, throw.face, side, check.difficulty)
    working += remark(roll, throw, check.outcome)
    facts = _facts(options, check, own=True) | _face_facts(roll, throw.face)
    return [side.result(check.outcome or throw.outcome, throw.dice, working, **facts)]


def _opposed(
    context: ActionContext,
    options: MarksOptions,
    check: MarksCheck,
    side: Side,
    rival: Side,
) -> list[Result]:
    """The better grade of success wins, then the higher score.

    A side that fails its own roll never wins.
    """
    their_roll = roll_under(options, rival)
    theirs = context.dice.throw(rival.label, their_roll)
    to_beat = (their_roll.grade(theirs.face), their_roll.score)
    roll = roll_under(options, side, check.difficulty, to_beat)
    ours = context.dice.throw(side.label, roll)

    outcome = check.outcome or ours.outcome
    their_outcome = theirs.outcome
    if their_outcome == "success":
        their_outcome = opposite(outcome)

    our_sum = _in_words(roll, ours.face, side, check.difficulty)
    our_sum += _versus(rival, their_roll, theirs, roll, ours, ours.outcome)
    our_sum += remark(roll, ours, check.outcome, rival)
    our_facts = _facts(options, check, own=True) | _face_facts(roll, ours.face)

    their_sum = _in_words(their_roll, theirs.face, rival, "regular")
    their_sum += _versus(side, roll, ours, their_roll, theirs, their_outcome)
    their_sum += remark(their_roll, theirs) or follows(roll, ours, outcome, side)
    their_facts = _facts(options, check, own=False)
    their_facts |= _face_facts(their_roll, theirs.face)
    return [
        side.result(outcome, ours.dice, our_sum, **our_facts),
        rival.result(their_outcome, theirs.dice, their_sum, **their_facts),
    ]


def _facts(options: MarksOptions, check: MarksCheck, *, own: bool) -> dict[str, int]:
    """What the learning needs to know, before any die. `own` is the asker's side.

    They include the preset, since a held result is judged as it was rolled.
    """
    preset = options.preset
    return {
        "meaningful": check.meaningful,
        "special": False,
        "grade": 0,
        "d20": preset == "d20",
        "aided": own and preset == "d100" and check.aided,
        "easy": own and preset == "d100_int" and check.difficulty == "easy",
    }


def _face_facts(roll: RollUnder, face: int) -> dict[str, int]:
    return {"special": roll.special(face), "grade": roll.grade(face)}


def grade_shown(result: Result) -> str:
    """The grade that the entry shows: only a d100's hard or extreme success."""
    grade = result.facts.get("grade", 0)
    if result.outcome == "success" and grade > 1 and not result.facts["d20"]:
        return GRADES[grade]
    return ""


# The learning


def learn(
    context: ActionContext, result: Result, character: Character, skill: Skill
) -> str:
    pool = context.game.pool(character.id, skill.id)
    why_not = _why_no_mark(result, skill)
    if not why_not:
        return mark(context, pool)
    if pool["marked"]:
        return "The earlier mark stays."
    return f"No mark: {why_not}."


def _why_no_mark(result: Result, skill: Skill) -> str:
    facts = result.facts
    if skill["never_marked"]:
        return "this skill is never marked"
    if not facts["meaningful"]:
        return "the check was not meaningful"
    if facts["d20"]:
        if facts["special"]:
            return ""
        return "it takes a natural 1 or 20"
    if result.outcome != "success":
        return "it takes a success"
    if facts["aided"]:
        return "the roll had a bonus die or luck"
    if facts["easy"]:
        return "the check was easy"
    return ""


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


# A roll in words


def _in_words(roll: RollUnder, face: int, side: Side, difficulty: str) -> str:
    text = f"{face}, needing {number(roll.needed)} or under"
    if roll.needed != side.level:
        made_of = f"{side.level}{term(side.modifier, 'modifier')}"
        if difficulty != "regular":
            made_of = f"{difficulty}: {SHARES[difficulty]} {made_of}"
        text += f" ({made_of})"
    if roll.grade(face) > 1:
        text += f": {_success_in_words(roll, face)}"
    return text


def _success_in_words(roll: RollUnder, face: int) -> str:
    if roll.die == 20:
        return D20_SUCCESSES[roll.grade(face)]
    return D100_SUCCESSES[roll.grade(face)]


def _versus(
    opponent: Side,
    their_roll: RollUnder,
    theirs: Throw,
    roll: RollUnder,
    ours: Throw,
    outcome: str,
) -> str:
    """What one side's entry says of the other side's roll."""
    our_grade = roll.grade(ours.face)
    their_grade = their_roll.grade(theirs.face)
    rolled = _success_in_words(their_roll, theirs.face) or "a failure"
    if opponent.character is None:
        rolled += f" at {number(their_roll.score)}"
    equal_successes = our_grade > 0 and our_grade == their_grade
    if equal_successes and roll.score != their_roll.score:
        rolled += ", so the higher score wins"
    text = against(opponent, rolled)
    if opponent.hidden and our_grade > 0 and outcome == "failure":
        text += " who did better"
    return text
