"""Mark and roll: roll under a score, mark the skill, and later roll over the score to raise it."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from rules.basics.dice import Label, Roll, Throw
from rules.basics.fields import Count, Name, Positive
from rules.basics.refusals import Refusal
from rules.basics.wording import count, number, term
from rules.checks.resolve import against, as_given, follows, remark
from rules.engine.actions import ClosingDice, OpposableCheck
from rules.engine.context import ActionContext
from rules.engine.ruleset import Result, Rule, Ruleset, Sample, Side, Week
from rules.state.game import Game
from rules.state.options import About, CapacityOptions
from rules.state.records import Character, Plan, Pool, Skill, Tally
from rules.state.sheet_rules import Words
from rules.systems.marking import (
    MARKED,
    WEEKS,
    Gain,
    Improvement,
    MarkingRuleset,
    roll_gain,
    try_to_improve,
)

PRESETS = {
    "d100": "d100 (works with Call of Cthulhu)",
    "d100_int": "d100 with INT (works with Basic Roleplaying)",
    "d20": "d20 (works with Dragonbane)",
}
D100S = ("d100", "d100_int")
GRADES = ("", "regular", "hard", "extreme")
SHARES = {"easy": "twice", "hard": "half of", "extreme": "a fifth of"}
TOP_SCORE = 999
PRESETS_OWN = "the preset’s"
TAUGHT = Tally("taught", "already taught", tick=True)


class Preset(NamedTuple):
    die: int
    gain_die: int
    always_improves: int | None
    ceiling: int | None


NUMBERS = {
    "d100": Preset(100, 10, 96, None),
    "d100_int": Preset(100, 6, 100, None),
    "d20": Preset(20, 1, None, 18),
}


class MarksOptions(CapacityOptions):
    preset: Annotated[
        Literal["d100", "d100_int", "d20"],
        About("Preset", "How checks, marks and lessons work.", choices=PRESETS),
    ] = "d100"
    criticals_teach: Annotated[
        bool,
        About(
            "Criticals teach",
            "A d100 success on doubles, or on 01 to 05, gives +1 at once.",
            presets=D100S,
        ),
    ] = False
    gain_die: Annotated[
        Annotated[Positive, Field(le=20)] | None,
        About(
            "Die for a gain", "A d10, a d6 or a flat 1, by preset.", unset=PRESETS_OWN
        ),
    ] = None
    always_improves: Annotated[
        Positive | None,
        About(
            "Improvement roll that always gains",
            "96, 100 or none, by preset.",
            unset=PRESETS_OWN,
        ),
    ] = None
    ceiling: Annotated[
        Positive | None,
        About("Highest score", "18 for d20; otherwise none.", unset=PRESETS_OWN),
    ] = None
    fumble_from: Annotated[
        Positive,
        About(
            "d100: low scores fumble from",
            "Other scores fumble only on 100.",
            house=True,
            presets=D100S,
        ),
    ] = 96
    fumble_under: Annotated[
        Count,
        About(
            "d100: a low score is one under",
            "Such scores fumble more easily.",
            house=True,
            presets=D100S,
        ),
    ] = 50
    study_weeks: Annotated[
        Positive,
        About(
            "d100: weeks of study",
            "With a teacher or a source, for one improvement roll.",
            house=True,
            presets=("d100",),
        ),
    ] = 16
    flat_gain: Annotated[
        Count,
        About(
            "d100 with INT: flat gain",
            "Taken in place of the die, if declared.",
            presets=("d100_int",),
        ),
    ] = 3
    hours_per_week: Annotated[
        Positive,
        About(
            "d100 with INT: hours in a week",
            "A lesson takes as many hours as the score.",
            house=True,
            presets=("d100_int",),
        ),
    ] = 40
    teaching_skill: Annotated[
        Name,
        About(
            "d100 with INT: skill that teachers roll",
            "Renaming it changes this too.",
            presets=("d100_int",),
        ),
    ] = "Teach"
    taught_ceiling: Annotated[
        Positive,
        About(
            "d100 with INT: highest taught score",
            "Lessons stop here.",
            presets=("d100_int",),
        ),
    ] = 75
    fumble_die: Annotated[
        Annotated[Positive, Field(le=20)],
        About(
            "d100 with INT: die lost to a fumbled lesson",
            "The student’s loss.",
            presets=("d100_int",),
        ),
    ] = 3
    research_penalty: Annotated[
        Count,
        About(
            "d100 with INT: research penalty",
            "Taken from the gain’s die.",
            presets=("d100_int",),
        ),
    ] = 2
    teacher_minimum: Annotated[
        Count,
        About(
            "d20: lowest score that can teach",
            "It must beat the student’s.",
            presets=("d20",),
        ),
    ] = 15
    lesson_weeks: Annotated[
        Positive,
        About(
            "d20: weeks in a lesson",
            "For one improvement roll.",
            house=True,
            presets=("d20",),
        ),
    ] = 1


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


class ImprovementDice(ClosingDice):
    flat: bool = False


@dataclass(frozen=True, slots=True)
class RollUnder(Roll):
    """At or under `needed`. `rival` is the grade and score to beat, when the roll is opposed."""

    narrated = True
    die: int
    score: int
    needed: int
    fumble_from: int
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
        return 3 if face <= self.score // 5 else 2 if face <= self.score // 2 else 1

    def outcome(self, faces: Sequence[int]) -> str:
        if not (grade := self.grade(faces[0])):
            return "fumble" if faces[0] >= self.fumble_from else "failure"
        if self.rival is None or (grade, self.score) > self.rival:
            return "success"
        return "tie" if (grade, self.score) == self.rival else "failure"

    def special(self, face: int) -> bool:
        """A d20's natural 1 or 20; a d100's doubles, or 01 to 05."""
        return face in (1, 20) if self.die == 20 else face <= 5 or face % 11 == 0

    def branch_key(self, faces: Sequence[int]) -> Hashable:
        return self.outcome(faces), self.grade(faces[0]), self.special(faces[0])


@dataclass(frozen=True, slots=True)
class TeachRoll(RollUnder):
    """A lesson knows no grades of success."""

    def branch_key(self, faces: Sequence[int]) -> Hashable:
        return self.outcome(faces)


def needed_for(score: int, difficulty: str) -> int:
    return {
        "easy": score * 2,
        "regular": score,
        "hard": score // 2,
        "extreme": score // 5,
    }[difficulty]


class MarkAndRoll(MarkingRuleset[MarksOptions, MarksCheck]):
    name = "marks"
    template = "systems/marks.html"
    credit = (
        "The presets’ numbers come from open-source implementations and digests, not from the rulebooks, so "
        "each is an option. They work with Call of Cthulhu, Basic Roleplaying and Dragonbane."
    )
    title = "Mark and roll"
    blurb = "Roll under the score and mark the skill. Works with Call of Cthulhu, Basic Roleplaying and Dragonbane."
    words = Words(level="score", attribute="characteristic", gain="a mark")
    Options = MarksOptions
    Check = MarksCheck
    ClosingDice = ImprovementDice
    outcomes = ("fumble", "failure", "tie", "success")
    successes = frozenset({"success"})
    attributes = ("INT",)
    levels = range(TOP_SCORE + 1)
    skill_tallies = (
        Tally("never_marked", "never marked", tick=True),
        Tally("base", "base chance", high=TOP_SCORE),
    )
    pool_tallies = (MARKED, WEEKS, TAUGHT)
    studies_beside_lessons = False
    not_in_lab = frozenset({"flat_gain", "teaching_skill"})

    @property
    def pool_tallies_in_use(self) -> tuple[Tally, ...]:
        if self.options.preset == "d20":
            return self.pool_tallies
        return (MARKED, WEEKS)

    @property
    def has_sources(self) -> bool:
        return self.options.preset != "d20"

    @property
    def teaching_skill(self) -> str:
        return self.options.teaching_skill if self.options.preset == "d100_int" else ""

    @property
    def sample(self) -> Sample:
        if self.options.preset == "d20":
            return Sample(range(3, 19), 8, teacher=(18, 0))
        return Sample(
            range(10, 101, 10),
            40,
            {"difficulty": "regular"},
            attributes={"INT": 13},
            teacher=(90, 60),
        )

    @property
    def largest_die(self) -> int:
        return NUMBERS[self.options.preset].die

    def warnings(
        self, game: Game, earlier: Ruleset[MarksOptions, MarksCheck]
    ) -> list[str]:
        warnings = []
        if self.largest_die != earlier.largest_die and game.pools:
            scores = [pool.level for pool in game.pools.values()]
            warnings.append(
                f"No score is rescaled. Those on the sheets run from {min(scores)} to {max(scores)}, "
                f"and from now on are rolled on a d{self.largest_die}."
            )
        reading = [
            plan for plan in game.plans.values() if plan.source or plan.then_source
        ]
        if reading and earlier.has_sources and not self.has_sources:
            warnings.append(
                f"This preset has no sources, so {count(len(reading), 'plan')} will lose theirs."
            )
        return warnings

    # What the pages say

    def how_it_plays(self) -> list[Rule]:
        return [
            Rule("Checks", self._how_checks_go()),
            Rule("Marks", f"{self._what_marks()} {self.how_it_closes}"),
            Rule("Between adventures", self._how_lessons_go()),
            Rule(
                "Base chances",
                "A skill that is not on a sheet is rolled at its base chance, which is 0 unless the GM sets it. "
                "A mark lists it at that score.",
                house=True,
            ),
            Rule(
                "Opponents and teachers",
                "An opposed roll goes to the better grade of success, then to the higher score. "
                "A teacher must be better than the student.",
                house=True,
            ),
        ]

    def _how_checks_go(self) -> str:
        options = self.options
        if options.preset == "d20":
            return "Roll a d20 at or under the score."
        return (
            "Roll a d100 at or under the score: twice it for easy, half for hard, a fifth for extreme. "
            f"100 is a fumble, and a score under {options.fumble_under} fumbles from {min(100, options.fumble_from)}."
        )

    def _what_marks(self) -> str:
        options = self.options
        text = {
            "d100": "A success with no bonus die or luck marks the skill.",
            "d100_int": "Any success that was not easy marks the skill.",
            "d20": "A natural 1 or 20 marks the skill, and the GM may add marks.",
        }[options.preset]
        if options.criticals_teach and options.preset != "d20":
            text += " A success on doubles, or on 01 to 05, gives +1 at once."
        return text

    @property
    def how_it_closes(self) -> str:
        options, how = self.options, self.improvement(Character("", ""), self.gain())
        text = f"As a scenario ends, each marked skill rolls a d{how.die}"
        if options.preset == "d100_int":
            text += ", plus half of INT,"
        text += " to beat its score"
        if how.always is not None:
            text += f" or reach {how.always}"
        text += f". That gains {_gain_in_words(how.gain)}"
        if options.preset == "d100_int":
            text += f", or a flat {options.flat_gain} if declared first"
        return f"{text}. The mark clears either way."

    def _how_lessons_go(self) -> str:
        options = self.options
        if options.preset == "d100":
            return f"Every {count(options.study_weeks, 'week')} with a teacher or a source earns one such roll."
        if options.preset == "d20":
            return (
                f"A teacher of {options.teacher_minimum} or more gives one such roll for every "
                f"{count(options.lesson_weeks, 'week')} of lessons. After a taught gain, the skill must rise by "
                "experience before a teacher helps again."
            )
        return (
            f"A lesson takes as many hours as the score, at {options.hours_per_week} a week, and the teacher rolls "
            f"{self.teaching_skill}. A success gains {_gain_in_words(self.gain(ceiling=options.taught_ceiling))}, and "
            f"a fumble costs 1d{options.fumble_die}. Research takes as long, and is an improvement roll that gains "
            f"{_gain_in_words(self.gain(plus=-options.research_penalty))}."
        )

    # Checks

    def dice_for(self, check: MarksCheck) -> tuple[int, ...]:
        return (self.largest_die,)

    def shown_to_roller(self, check: MarksCheck) -> str:
        return (
            "" if check.difficulty == "regular" else f"at {check.difficulty} difficulty"
        )

    def facts_of(self, result: Result) -> dict[str, int | str]:
        facts, grade = super().facts_of(result), result.facts.get("grade", 0)
        if result.outcome == "success" and grade > 1 and not result.facts["d20"]:
            facts["grade"] = GRADES[grade]
        return facts

    def opposite(self, outcome: str) -> str:
        return {"success": "failure", "tie": "tie"}.get(outcome, "success")

    def roll_under(
        self,
        score: int,
        difficulty: str = "regular",
        rival: tuple[int, int] | None = None,
    ) -> RollUnder:
        options, die = self.options, self.largest_die
        fumble_from = (
            21
            if die == 20
            else min(100, options.fumble_from)
            if score < options.fumble_under
            else 100
        )
        return RollUnder(die, score, needed_for(score, difficulty), fumble_from, rival)

    def roll(
        self, context: ActionContext, check: MarksCheck, side: Side, rival: Side | None
    ) -> list[Result]:
        if self.options.preset == "d20" and check.difficulty != "regular":
            raise Refusal(
                "A d20 check has no difficulty. Use a modifier.", "difficulty"
            )
        if check.outcome and not check.dice:
            ours, *theirs = as_given(
                side,
                check.outcome,
                rival,
                self.opposite(check.outcome),
                **self._facts(check),
            )
            return [ours._replace(facts=self._facts(check, own=True)), *theirs]
        if rival:
            return self._opposed(context, check, side, rival)
        roll = self.roll_under(side.level + side.modifier, check.difficulty)
        throw = context.dice.throw(side.label, roll)
        working = _in_words(roll, throw.face, side, check.difficulty) + remark(
            roll, throw, check.outcome
        )
        facts = self._facts(
            check,
            own=True,
            special=roll.special(throw.face),
            grade=roll.grade(throw.face),
        )
        return [
            side.result(check.outcome or throw.outcome, throw.dice, working, **facts)
        ]

    def _opposed(
        self, context: ActionContext, check: MarksCheck, side: Side, rival: Side
    ) -> list[Result]:
        """The better grade of success wins, then the higher score. A side that fails its own roll never wins."""
        their_roll = self.roll_under(rival.level + rival.modifier)
        theirs = context.dice.throw(rival.label, their_roll)
        to_beat = their_roll.grade(theirs.face), their_roll.score
        roll = self.roll_under(side.level + side.modifier, check.difficulty, to_beat)
        ours = context.dice.throw(side.label, roll)
        outcome = check.outcome or ours.outcome
        their_outcome = (
            self.opposite(outcome) if theirs.outcome == "success" else theirs.outcome
        )

        our_sum = _in_words(roll, ours.face, side, check.difficulty)
        our_sum += _versus(rival, their_roll, theirs, roll, ours, ours.outcome)
        our_sum += remark(roll, ours, check.outcome, rival)
        their_sum = _in_words(their_roll, theirs.face, rival, "regular")
        their_sum += _versus(side, roll, ours, their_roll, theirs, their_outcome)
        their_sum += remark(their_roll, theirs) or follows(roll, ours, outcome, side)
        our_facts = self._facts(
            check,
            own=True,
            special=roll.special(ours.face),
            grade=roll.grade(ours.face),
        )
        their_facts = self._facts(
            check, special=their_roll.special(theirs.face), grade=to_beat[0]
        )
        return [
            side.result(outcome, ours.dice, our_sum, **our_facts),
            rival.result(their_outcome, theirs.dice, their_sum, **their_facts),
        ]

    def _facts(
        self,
        check: MarksCheck,
        *,
        own: bool = False,
        special: bool = False,
        grade: int = 0,
    ) -> dict[str, int]:
        """A held result is judged by the preset that it was rolled under."""
        preset = self.options.preset
        return {
            "meaningful": check.meaningful,
            "special": special,
            "grade": grade,
            "d20": preset == "d20",
            "aided": own and preset == "d100" and check.aided,
            "easy": own and preset == "d100_int" and check.difficulty == "easy",
        }

    def learn(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> str:
        pool = context.game.pool(character.id, skill.id)
        if why_not := self._no_mark(result, skill):
            return (
                "The earlier mark stays." if pool["marked"] else f"No mark: {why_not}."
            )
        return self.mark(context, pool)

    def _no_mark(self, result: Result, skill: Skill) -> str:
        facts = result.facts
        if skill["never_marked"]:
            return "this skill is never marked"
        if not facts["meaningful"]:
            return "the check was not meaningful"
        if facts["d20"]:
            return "" if facts["special"] else "it takes a natural 1 or 20"
        if result.outcome != "success":
            return "it takes a success"
        if facts["aided"]:
            return "the roll had a bonus die or luck"
        return "the check was easy" if facts["easy"] else ""

    def afterwards(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> None:
        critical = (
            not result.facts["d20"]
            and result.outcome == "success"
            and result.facts["special"]
        )
        if (
            self.options.criticals_teach
            and critical
            and result.facts["meaningful"]
            and not skill["never_marked"]
        ):
            pool = context.game.pool(character.id, skill.id)
            _, text = roll_gain(
                context, result.label, pool, Gain(plus=1, ceiling=self.ceiling)
            )
            context.note(
                "critical",
                text,
                character,
                skill,
                working="A critical teaches at once",
                was=pool,
            )

    # Improvement rolls

    @property
    def ceiling(self) -> int | None:
        return self.options.ceiling or NUMBERS[self.options.preset].ceiling

    def gain(self, *, plus: int = 0, ceiling: int | None = None) -> Gain:
        die = self.options.gain_die or NUMBERS[self.options.preset].gain_die
        top = min(filter(None, (ceiling, self.ceiling)), default=None)
        return Gain(die, plus, top) if die > 1 else Gain(0, plus + 1, top)

    def improvement(self, character: Character, gain: Gain) -> Improvement:
        options, preset = self.options, NUMBERS[self.options.preset]
        half_int = (
            -(-character.attributes.get("INT", 0) // 2)
            if options.preset == "d100_int"
            else 0
        )
        return Improvement(
            preset.die,
            gain,
            half_int,
            options.always_improves or preset.always_improves,
        )

    def can_be_marked(self, skill: Skill) -> bool:
        return super().can_be_marked(skill) and not skill["never_marked"]

    def test_mark(
        self,
        context: ActionContext,
        label: Label,
        pool: Pool,
        declared: ImprovementDice | None,
    ) -> None:
        game = context.game
        flat = declared and declared.flat and self.options.preset == "d100_int"
        gain = (
            Gain(plus=self.options.flat_gain, ceiling=self.ceiling)
            if flat
            else self.gain()
        )
        if try_to_improve(
            context,
            "trial",
            label,
            pool,
            self.improvement(game.characters[pool.character], gain),
        ):
            game.put(game.pool(pool.character, pool.skill).but(taught=False))

    # Between adventures

    def teacher_problem(
        self, teacher: Character, teacher_level: int, student: Character, pool: Pool
    ) -> str:
        options = self.options
        if teacher_level <= pool.level:
            return f"{teacher.name} (score {teacher_level}) is no better than a student at {pool.level}."
        if options.preset == "d100_int" and pool.level >= options.taught_ceiling:
            return f"Lessons go no higher than {options.taught_ceiling}."
        if options.preset == "d20" and teacher_level < options.teacher_minimum:
            return f"A teacher needs {options.teacher_minimum} or more, and {teacher.name} has {teacher_level}."
        if options.preset == "d20" and pool["taught"]:
            return "After a taught gain, the skill must rise by experience before a teacher helps again."
        return self.study_problem(pool)

    def study_problem(self, pool: Pool) -> str:
        top = min(self.ceiling or self.levels[-1], self.levels[-1])
        return f"A score goes no higher than {top}." if pool.level >= top else ""

    def weeks_needed(self, score: int) -> int:
        options = self.options
        if options.preset == "d100_int":
            return max(1, -(-score // options.hours_per_week))
        return options.study_weeks if options.preset == "d100" else options.lesson_weeks

    def bank_ahead(self, pool: Pool) -> tuple[int, Pool]:
        weeks = self.weeks_needed(pool.level) - 1 - pool["weeks"]
        return (
            (weeks, pool.but(weeks=pool["weeks"] + weeks)) if weeks > 0 else (0, pool)
        )

    def train(self, context: ActionContext, plan: Plan, week: Week) -> None:
        """With both a teacher and a source, the teacher leads; the source carries on once they are outgrown."""
        game = context.game
        student, skill = game.characters[plan.character], game.skills[plan.skill]
        kind = "lesson" if plan.teacher else "study"
        means = game.means(plan.teacher or plan.source).name
        lead = f"With {means}" if plan.teacher else means
        pool = game.pool(student.id, skill.id)
        banked, needed = pool["weeks"] + 1, self.weeks_needed(pool.level)
        pool = pool.but(weeks=banked if banked < needed else 0)
        game.put(pool)
        if banked < needed:
            text = f"Week {banked} of {needed} banked."
            context.note(
                kind, text, student, skill, working=lead, headline=False, means=means
            )
            return
        label, preset = context.label(student, skill, kind), self.options.preset
        if preset == "d100_int" and plan.teacher:
            self._teach(
                context,
                label,
                pool,
                week.level(plan.teacher, game.teaching_skill()),
                means,
            )
            return
        gain = self.gain(
            plus=-self.options.research_penalty if preset == "d100_int" else 0
        )
        rose = try_to_improve(
            context,
            kind,
            label,
            pool,
            self.improvement(student, gain),
            lead=f"{lead}: ",
            means=means,
        )
        if rose and preset == "d20":
            game.put(game.pool(student.id, skill.id).but(taught=True))

    def _teach(
        self, context: ActionContext, label: Label, pool: Pool, teach: int, teacher: str
    ) -> None:
        game, options = context.game, self.options
        roll = TeachRoll(
            self.largest_die, teach, teach, self.roll_under(teach).fumble_from
        )
        dice, outcome = throw = context.dice.throw(label, roll)
        working = f"With {teacher}: {throw.face}, needing {self.teaching_skill} {teach} or under{remark(roll, throw)}"
        text = f"Stays at {pool.level}."
        if outcome in ("success", "fumble"):
            gain = (
                self.gain(ceiling=options.taught_ceiling)
                if outcome == "success"
                else Gain(-options.fumble_die)
            )
            rolled, text = roll_gain(context, label, pool, gain)
            dice += rolled
        student, skill = game.characters[pool.character], game.skills[pool.skill]
        context.note(
            "lesson",
            text,
            student,
            skill,
            dice=dice,
            working=working,
            outcome=outcome,
            was=pool,
            headline=False,
            means=teacher,
        )


def _gain_in_words(gain: Gain) -> str:
    text = (
        f"1d{gain.die}{term(gain.plus, '').rstrip()}" if gain.die else number(gain.plus)
    )
    return text if gain.ceiling is None else f"{text}, up to {gain.ceiling}"


def _graded(roll: RollUnder, face: int) -> str:
    grade = roll.grade(face)
    if roll.die == 20:
        return ("", "a success", "a natural 1")[grade]
    return f"{'an' if grade == 3 else 'a'} {GRADES[grade]} success" if grade else ""


def _versus(
    opponent: Side,
    their_roll: RollUnder,
    theirs: Throw,
    roll: RollUnder,
    ours: Throw,
    outcome: str,
) -> str:
    our_grade, their_grade = roll.grade(ours.face), their_roll.grade(theirs.face)
    rolled = _graded(their_roll, theirs.face) or "a failure"
    by_score = (
        ", so the higher score wins"
        if our_grade == their_grade > 0 and roll.score != their_roll.score
        else ""
    )
    if opponent.character is None:
        return against(opponent, f"{rolled} at {number(their_roll.score)}{by_score}")
    text = against(opponent, rolled + by_score)
    if opponent.hidden and our_grade > 0 and outcome == "failure":
        text += " who did better"
    return text


def _in_words(roll: RollUnder, face: int, side: Side, difficulty: str) -> str:
    made_of = f"{side.level}{term(side.modifier, 'modifier')}"
    if difficulty != "regular":
        made_of = f"{difficulty}: {SHARES[difficulty]} {made_of}"
    why = "" if roll.needed == side.level else f" ({made_of})"
    grade = f": {_graded(roll, face)}" if roll.grade(face) > 1 else ""
    return f"{face}, needing {number(roll.needed)} or under{why}{grade}"
