"""KORE: scores from 1 to 10 that rise by flashes of brilliance, by trial and error, and by a buddy's lessons."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Annotated, Any, Literal

from rules.basics.dice import Between, Die, Label, Roll, Total
from rules.basics.fields import Positive
from rules.basics.wording import count, number, term
from rules.checks.resolve import against, as_given, follows, remark
from rules.downtime.capacity import name_for
from rules.engine.actions import ClosingDice, OpposableCheck
from rules.engine.context import ActionContext
from rules.engine.entries import Entry
from rules.engine.ruleset import Result, Rule, Sample, Side, Week
from rules.state.game import Game
from rules.state.options import About, CapacityOptions, Options
from rules.state.records import Character, Plan, Pool, Skill
from rules.state.sheet_rules import Words
from rules.systems.marking import (
    Gain,
    Improvement,
    MarkingRuleset,
    declared_for,
    mark,
    roll_gain,
    try_to_improve,
)

TOP_SCORE = 10
# What a skill that is not on the sheet counts as.
UNLISTED = 1
ONE_POINT = Gain(plus=1, ceiling=TOP_SCORE)
ONE_TO_ONE = CapacityOptions(plans_per_character=1, teacher_places=1)

FLASH = {
    "standard": "The extra die must beat the score",
    "twice": "The extra die must repeat the natural face",
    "twice_then_beat": "The extra die must repeat the face, and a third must beat the score",
    "off": "No flashes",
}
FLASH_ROLLS = {
    "standard": ["beat"],
    "twice": ["repeat"],
    "twice_then_beat": ["repeat", "beat"],
    "off": [],
}
A_FLASH = "A success on a natural 1, or a natural 10 when opposed, rolls another d10."
HOW_A_FLASH_GOES = {
    "standard": f"{A_FLASH} If that is above the score, the skill rises at once.",
    "twice": f"{A_FLASH} If that shows the same face, the skill rises at once, whatever the score.",
    "twice_then_beat": f"{A_FLASH} If that shows the same face, and a third is above the score, the skill rises.",
    "off": "It is off in this campaign: a natural face means nothing more.",
}
HOW_A_MARK_IS_TESTED = {
    "standard": "Each marked skill rolls a d10 to beat its score, and the mark clears either way.",
    "gated": "Each marked skill must roll a 1 on a d10, then beat its score on another. The mark clears either way.",
    "off": "Trial and Error is off, so any marks clear with no roll.",
}
TRIAL = {
    "standard": "Each mark rolls to beat the score",
    "gated": "Each mark must roll a 1, then beat the score",
    "off": "No marks",
}


class KoreOptions(Options):
    flash: Annotated[
        Literal["standard", "twice", "twice_then_beat", "off"],
        About(
            "Flash of Brilliance",
            "After a success on a natural 1, or a natural 10 when opposed.",
            choices=FLASH,
        ),
    ] = "standard"
    trial: Annotated[
        Literal["standard", "gated", "off"],
        About(
            "Trial and Error",
            "A success marks the skill, and marks are rolled as a scenario ends.",
            choices=TRIAL,
        ),
    ] = "standard"
    ike_cap: Annotated[
        bool,
        About(
            "IKE limits marks",
            "A character tests no more marks than their IKE, and the player picks.",
        ),
    ] = False
    weeks_per_month: Annotated[
        Positive,
        About(
            "Weeks in a month", "A buddy’s lessons give one point a month.", house=True
        ),
    ] = 4
    first_month_lists: Annotated[
        bool,
        About(
            "A new skill’s first month lists it at 1",
            "When off, that month brings it to 2.",
            house=True,
        ),
    ] = True


class KoreCheck(OpposableCheck):
    pass


class TrialDice(ClosingDice):
    chosen: bool = False


@dataclass(frozen=True, slots=True)
class Unopposed(Roll):
    """A d10 at or under the score. A natural 1 always succeeds."""

    narrated = True
    score: int
    natural: int = 1

    @property
    def sides(self) -> tuple[int, ...]:
        return (10,)

    def outcome(self, faces: Sequence[int]) -> str:
        return "success" if faces[0] <= max(1, self.score) else "failure"

    def branch_key(self, faces: Sequence[int]) -> Hashable:
        return self.outcome(faces), faces[0] == self.natural


@dataclass(frozen=True, slots=True)
class Opposed(Unopposed):
    """A d10 plus the score, above the opponent's total."""

    natural: int = 10
    against: int = 0

    def outcome(self, faces: Sequence[int]) -> str:
        total = faces[0] + self.score
        return (
            "success"
            if total > self.against
            else "failure"
            if total < self.against
            else "tie"
        )


@dataclass(frozen=True, slots=True)
class FlashDie(Between):
    prompt = "A Flash of Brilliance!"


def score_of(side: Side) -> int:
    return max(UNLISTED, side.level) if side.character else side.level


def teachers_ceiling(score: int) -> int:
    return score // 2 if score > 5 else 0


class Kore(MarkingRuleset[KoreOptions, KoreCheck]):
    name = "kore"
    template = "systems/kore.html"
    credit = (
        "KORE is Kevin’s (korpg.com). The mechanics are his, and the wording is ours."
    )
    title = "KORE"
    blurb = "Roll a d10 under the score. Skills rise by flashes of brilliance, trial and error, and a buddy’s lessons."
    words = Words(level="score", gain="a mark")
    Options = KoreOptions
    Check = KoreCheck
    ClosingDice = TrialDice
    outcomes = ("failure", "tie", "success")
    successes = frozenset({"success"})
    attributes = ("IKE",)
    levels = range(TOP_SCORE + 1)
    bookkeeping = frozenset({"taught_week", "learned_week"})

    teachers_ceiling = staticmethod(teachers_ceiling)

    @property
    def sample(self) -> Sample:
        return Sample(range(1, 11), 2, attributes={"IKE": 3}, teacher=(10, 0))

    @property
    def cycle(self) -> int:
        return self.options.weeks_per_month

    @property
    def largest_die(self) -> int:
        return 10

    # What the pages say

    def how_it_plays(self) -> list[Rule]:
        options = self.options
        months = (
            f"A month is {count(options.weeks_per_month, 'week')}. Weeks of lessons are banked on the skill and "
            "survive an interruption. A student has one lesson, and a teacher one student. "
            f"A new skill’s first month brings it to {1 if options.first_month_lists else 2}."
        )
        return [
            Rule(
                "Checks",
                f"Scores run from 1 to {TOP_SCORE}, and a d10 at or under the score succeeds. "
                f"An unlisted skill counts as {UNLISTED}, and a success lists it.",
            ),
            Rule(
                "Modifiers and opponents",
                "A modifier moves the score for one roll, and a natural 1 always succeeds. When opposed, each side "
                "adds a d10 to its score; the higher wins, and a tie is no success.",
                house=True,
            ),
            Rule("Flash of Brilliance", HOW_A_FLASH_GOES[options.flash]),
            Rule("Trial and Error", self._how_marks_go()),
            Rule(
                "Learning from a buddy",
                "Someone with a score above 5 can teach up to half of it, a point a month, with no roll. "
                "Nobody teaches and learns in the same month, and both are out of action meanwhile.",
            ),
            Rule("Months", months, house=True),
        ]

    def _how_marks_go(self) -> str:
        if self.options.trial == "off":
            return "It is off in this campaign: a success leaves no mark."
        return f"Any success marks the skill, until the scenario ends. {self.how_it_closes}"

    @property
    def how_it_closes(self) -> str:
        text = HOW_A_MARK_IS_TESTED[self.options.trial]
        if self.options.ike_cap and self.options.trial != "off":
            text += " A character tests no more marks than their IKE."
        return text

    # Checks

    why_further_dice = "That may be a Flash of Brilliance."

    def dice_for(self, check: KoreCheck) -> tuple[int, ...]:
        return (10,)

    def further_dice(
        self, check: KoreCheck, faces: Sequence[int] | None = None
    ) -> tuple[int, ...]:
        """A flash needs another die after the natural face, and in one variant another after its repeat."""
        most = len(FLASH_ROLLS[self.options.flash])
        if faces is None:
            return (10,) * most
        # A d10 shows its 10 as 0.
        natural = (10, 0) if check.rival else (1,)
        naturals = len(list(takewhile(natural.__contains__, faces)))
        return (10,) * min(naturals, most)

    def roll(
        self, context: ActionContext, check: KoreCheck, side: Side, rival: Side | None
    ) -> list[Result]:
        if check.outcome and not check.dice:
            return as_given(
                side, check.outcome, rival, self.opposite(check.outcome), natural=0
            )
        if rival:
            return self._opposed(context, check, side, rival)
        roll = Unopposed(score_of(side) + side.modifier)
        throw = context.dice.throw(side.label, roll)
        outcome = check.outcome or throw.outcome
        made_of = (
            f" ({score_of(side)}{term(side.modifier, 'modifier')})"
            if side.modifier
            else ""
        )
        needing = (
            f"{roll.score} or under{made_of}"
            if roll.score >= 1
            else f"a natural 1{made_of}"
        )
        working = f"{throw.face}, needing {needing}{remark(roll, throw, check.outcome)}"
        return [
            side.result(
                outcome, throw.dice, working, natural=1 if throw.face == 1 else 0
            )
        ]

    def _opposed(
        self, context: ActionContext, check: KoreCheck, side: Side, rival: Side
    ) -> list[Result]:
        theirs = context.dice.throw(rival.label, Total((10,)))
        their_total = theirs.face + score_of(rival) + rival.modifier
        roll = Opposed(score_of(side) + side.modifier, against=their_total)
        ours = context.dice.throw(side.label, roll)
        total, outcome = ours.face + roll.score, check.outcome or ours.outcome

        def in_words(who: Side, face: int) -> str:
            return (
                f"{face}{term(score_of(who), 'score')}{term(who.modifier, 'modifier')}"
            )

        our_sum = f"{in_words(side, ours.face)} = {number(total)}"
        our_sum += against(
            rival, number(their_total), f"({in_words(rival, theirs.face)})"
        )
        our_sum += remark(roll, ours, check.outcome, rival)
        their_sum = f"{in_words(rival, theirs.face)} = {number(their_total)}{against(side, number(total))}"
        their_sum += follows(roll, ours, outcome, side)
        return [
            side.result(outcome, ours.dice, our_sum, natural=10 * (ours.face == 10)),
            rival.result(
                self.opposite(outcome),
                theirs.dice,
                their_sum,
                natural=10 * (theirs.face == 10),
            ),
        ]

    def learn(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> str:
        pool = context.game.pool(character.id, skill.id)
        if result.outcome != "success":
            return (
                "The earlier mark stays."
                if pool["marked"]
                else "No mark: it takes a success."
            )
        listed = ""
        if pool.level == 0:
            pool, listed = pool.but(level=1), "Now listed at 1. "
            context.game.put(pool)
        return listed + (
            "No mark: Trial and Error is off."
            if self.options.trial == "off"
            else mark(context, pool)
        )

    def afterwards(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> None:
        """The Flash of Brilliance."""
        natural, variant = result.facts["natural"], self.options.flash
        if result.outcome != "success" or not natural or variant == "off":
            return
        pool = context.game.pool(character.id, skill.id)
        rolls = {
            "repeat": (FlashDie(10, natural, natural), f"another {natural}"),
            "beat": (FlashDie(10, pool.level + 1, 10), f"more than {pool.level}"),
        }
        dice: tuple[Die, ...] = ()
        steps, outcome = [], "success"
        for roll, needing in (rolls[name] for name in FLASH_ROLLS[variant]):
            if outcome == "success":
                throw = context.dice.throw(result.label, roll)
                dice, outcome = dice + throw.dice, throw.outcome
                steps.append(f"{throw.face}, needing {needing}")
        text = (
            roll_gain(context, result.label, pool, ONE_POINT)[1]
            if outcome == "success"
            else "The flash fades."
        )
        rolled = "; then ".join(steps)
        entry = context.note(
            "flash", text, character, skill, dice=dice, outcome=outcome, was=pool
        )
        entry.working = f"Flash of Brilliance: {rolled}"
        entry.facts = {"heading": "Flash of Brilliance", "sum": rolled}

    def good_play_is_open(self, game: Game, flash: Entry) -> bool:
        """The GM may award the point that a flash missed, once, unless the score can go no higher."""
        faded = (
            flash.kind == "flash" and flash.outcome == "failure" and not flash.secret
        )
        score = game.pool(flash.character, flash.skill).level
        return faded and score == flash.level_after and score < TOP_SCORE

    def notice(self, game: Game, character: Character) -> str:
        busy = any(
            character.id in (plan.character, plan.teacher)
            and not game.characters[plan.character].npc
            for plan in game.plans.values()
        )
        return (
            "Lessons should be keeping them out of action. The check still counts."
            if busy
            else ""
        )

    # Trial and Error

    def test_mark(
        self,
        context: ActionContext,
        label: Label,
        pool: Pool,
        declared: TrialDice | None,
    ) -> None:
        how = Improvement(
            10, ONE_POINT, gated=self.options.trial == "gated", lowest=UNLISTED
        )
        try_to_improve(context, "trial", label, pool, how)

    def mark_limit(self, character: Character) -> int | None:
        return (
            max(0, character.attributes.get("IKE", 0)) if self.options.ike_cap else None
        )

    def chosen_marks(self, declared: dict[str, TrialDice]) -> list[str]:
        """Those that are chosen outright, and then those that have dice, since typing a mark's dice chooses it."""
        ticked = [id for id, each in declared.items() if each.chosen]
        return ticked + [
            id for id, each in declared.items() if each.faces and not each.chosen
        ]

    def marks_to_test(
        self, character: Character, marks: list[str], chosen: list[str]
    ) -> list[str]:
        most = self.mark_limit(character)
        if self.options.trial == "off":
            return []
        return marks if most is None or len(marks) <= most else chosen[:most]

    def why_untested(self, character: Character) -> str:
        most = self.mark_limit(character) or 0
        return (
            "Trial and Error is off"
            if self.options.trial == "off"
            else f"IKE allows {count(most, 'mark')}"
        )

    def must_choose(
        self,
        context: ActionContext,
        character: Character,
        owed: dict[str, Any],
        dice: Sequence[TrialDice],
    ) -> str:
        most, marks = (
            self.mark_limit(character),
            self.testable(context.game, character, owed["marks"]),
        )
        if not most or len(marks) <= most:
            return ""
        declared = declared_for(context.game, marks, dice)
        ticked = sum(each.chosen for each in declared.values())
        if most in (ticked, len(self.chosen_marks(declared))):
            return ""
        return f"IKE allows {count(most, 'mark')} to be tested. Choose {most} of the {len(marks)}."

    # Learning from a buddy

    @property
    def capacity(self) -> CapacityOptions:
        return ONE_TO_ONE

    def teacher_problem(
        self, teacher: Character, teacher_level: int, student: Character, pool: Pool
    ) -> str:
        ceiling = teachers_ceiling(teacher_level)
        if not ceiling:
            return f"A teacher needs a score above 5, and {teacher.name} has {teacher_level}."
        return (
            f"{teacher.name} can teach up to {ceiling} and no further."
            if pool.level >= ceiling
            else ""
        )

    def plan_problem(
        self, context: ActionContext, student: Character, teacher: Character
    ) -> str:
        for plan in context.game.plans.values():
            if plan.character == teacher.id:
                return f"{teacher.name} is busy, and nobody teaches and learns at once."
            if plan.uses(student.id):
                pupil = name_for(context, context.game.characters[plan.character])
                return f"{student.name} is teaching {pupil}, and nobody teaches and learns at once."
        return ""

    def train(self, context: ActionContext, plan: Plan, week: Week) -> None:
        game, month = context.game, self.options.weeks_per_month
        student, teacher, skill = (
            game.characters[plan.character],
            game.characters[plan.teacher],
            game.skills[plan.skill],
        )
        month_began = game.week - (game.week - 1) % month
        for person, tally, did in (
            (student, "taught_week", "taught"),
            (teacher, "learned_week", "had lessons"),
        ):
            if person[tally] >= month_began:
                context.note(
                    "rest",
                    f"No lesson: {person.name} {did} earlier this month.",
                    student,
                    skill,
                    headline=False,
                )
                return
        game.put(student.but(learned_week=game.week))
        game.put(teacher.but(taught_week=game.week))
        pool = game.pool(student.id, skill.id)
        if (banked := pool["weeks"] + 1) < month:
            game.put(pool.but(weeks=banked))
            text = f"Week {banked} of {month} banked."
        else:
            level = (
                pool.level + 1 if pool.level or self.options.first_month_lists else 2
            )
            game.put(pool.but(level=level, weeks=0))
            text = f"A month of lessons: now {level}."
        working = f"With {teacher.name}, who can teach up to {teachers_ceiling(week.level(teacher.id, skill))}"
        context.note(
            "lesson",
            text,
            student,
            skill,
            working=working,
            was=pool,
            headline=False,
            means=teacher.name,
        )
