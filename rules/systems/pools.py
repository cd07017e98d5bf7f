"""Skill pools: every skill fills its own pool of XP, by use, by lessons and by study."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from rules.basics import limits
from rules.basics.dice import Die, Label, Roll, Throw, Total
from rules.basics.fields import Name, Positive, Whole
from rules.basics.refusals import Forbidden, Refusal
from rules.basics.wording import number, spoken, term
from rules.checks.resolve import against, as_given, follows, remark
from rules.downtime import running_plans
from rules.engine.actions import Decide, OpposableCheck
from rules.engine.change_options import change_options
from rules.engine.context import ActionContext
from rules.engine.ruleset import Choice, Result, Rule, Ruleset, Sample, Side, Week
from rules.state.game import Game
from rules.state.options import About, CapacityOptions
from rules.state.pending import Facts, Text
from rules.state.records import Character, Pending, Plan, Pool, Skill, Source, Tally

DEGREE = 5
TWO_D10 = (10, 10)
OUTCOMES = (
    "great_failure",
    "solid_failure",
    "failure",
    "tie",
    "success",
    "solid_success",
    "great_success",
)

TIES = {
    "succeed": "A tie earns the XP",
    "fail": "A tie earns nothing",
    "slow": "A tie earns the XP, but the skill sits out the next week",
    "ask": "A tie waits for the GM",
}
XP_FROM = {
    "near_miss": "Anything better than a solid failure",
    "success": "Only a success",
}


class PoolsOptions(CapacityOptions):
    weekly_cap: Annotated[
        Positive,
        About(
            "XP a skill can gain in a week",
            "From checks, lessons and study together. The GM’s awards ignore it.",
        ),
    ] = 1
    xp_from: Annotated[
        Literal["near_miss", "success"],
        About(
            "Checks that earn XP", "Only meaningful checks ever do.", choices=XP_FROM
        ),
    ] = "near_miss"
    ties: Annotated[
        Literal["succeed", "fail", "slow", "ask"],
        About(
            "Ties in lessons and study",
            "The author leaves this to each group.",
            house=True,
            choices=TIES,
        ),
    ] = "succeed"
    teaching_earns_xp: Annotated[
        bool,
        About(
            "Giving lessons earns Teaching XP",
            "One point for a week of teaching.",
            house=True,
        ),
    ] = False
    teaching_skill: Annotated[
        Name, About("Skill that teachers add", "Renaming it changes this too.")
    ] = "Teaching"


class PoolsCheck(OpposableCheck):
    target: Whole | None = None
    total: Whole | None = Field(
        default=None,
        description="The final total, with everything added, in place of dice.",
    )
    meaningful: bool = True
    after_the_dice = ("dice", "total", "outcome")


class TiedRolls(Facts):
    rolls: list[Text] = []


def grade(margin: int) -> str:
    """Each full degree by which the total beats or misses the target moves the outcome one band, up to two."""
    if margin == 0:
        return "tie"
    bands = 1 + min(2, abs(margin) // DEGREE)
    return OUTCOMES[OUTCOMES.index("tie") + (bands if margin > 0 else -bands)]


def cost_of_leaving(level: int) -> int:
    return level + 1


def with_points(pool: Pool, points: int) -> Pool:
    """A point that would take the pool above the level empties it, and the level rises."""
    level, xp = pool.level, pool.xp + points
    while xp >= cost_of_leaving(level):
        level, xp = level + 1, xp - cost_of_leaving(level)
    return Pool(pool.character, pool.skill, level, xp, pool.tallies)


def lesson_target(level: int, students_modifier: int) -> int:
    return 15 + (level + 1) - students_modifier


def study_target(source: Source, level: int) -> int:
    """Text that is over the reader's head costs one degree; text left behind costs one for every level."""
    sought = level + 1
    if sought < source.min_level:
        return source.obscurity + DEGREE
    return source.obscurity + DEGREE * max(0, sought - source.max_level)


@dataclass(frozen=True, slots=True)
class CheckRoll(Roll):
    """2d10, against what the dice themselves need once every bonus is counted."""

    narrated = True
    needed: int

    @property
    def sides(self) -> tuple[int, ...]:
        return TWO_D10

    def outcome(self, faces: Sequence[int]) -> str:
        return grade(sum(faces) - self.needed)


@dataclass(frozen=True, slots=True)
class GivenTotal(CheckRoll):
    """The table added it up, so no dice are left to throw."""

    @property
    def sides(self) -> tuple[int, ...]:
        return ()


@dataclass(frozen=True, slots=True)
class TrainingRoll(CheckRoll):
    """Lessons and study know no degrees."""

    ties: str

    def outcome(self, faces: Sequence[int]) -> str:
        margin = sum(faces) - self.needed
        return "success" if margin > 0 else "failure" if margin < 0 else "tie"

    def succeeds(self, outcome: str) -> bool:
        return outcome == "success" or (
            outcome == "tie" and self.ties in ("succeed", "slow")
        )

    @property
    def footnote(self) -> str:
        if self.ties in ("slow", "ask") and len(TWO_D10) <= self.needed <= sum(TWO_D10):
            return f"{self.needed} ties. {TIES[self.ties]}."
        return ""

    def branch_key(self, faces: Sequence[int]) -> Hashable:
        """A tie that simply succeeds, or simply fails, is no third thing."""
        outcome = self.outcome(faces)
        return (
            {"succeed": "success", "fail": "failure"}.get(self.ties, outcome)
            if outcome == "tie"
            else outcome
        )


class Task(NamedTuple):
    """A week's lesson or study: 2d10 and a bonus against a target, and what each of those is made of."""

    lead: str
    bonus: int
    terms: str
    target: int
    why: str

    def working(self, dice: tuple[Die, ...] = ()) -> str:
        rolled = in_words(dice, self.terms, self.bonus) if dice else f"2d10{self.terms}"
        return f"{self.lead}: {rolled}, against {number(self.target)}{self.why}"


def lesson(
    teacher: Character,
    teaching: tuple[int, str],
    student: Character,
    skill: Skill,
    level: int,
) -> Task:
    """`teaching` is the teacher's level in the skill that teachers add, and its name."""
    governing, aptitude = (
        teacher.attributes.get(skill.attribute, 0),
        student.attributes.get(skill.attribute, 0),
    )
    terms = term(*teaching) + term(governing, skill.attribute)
    why = f" (15 + {level + 1} level sought{term(-aptitude, skill.attribute)})"
    return Task(
        f"{teacher.name} teaches",
        teaching[0] + governing,
        terms,
        lesson_target(level, aptitude),
        why,
    )


def study(source: Source, student: Character, level: int) -> Task:
    wit, target = student.attributes.get("Wit", 0), study_target(source, level)
    harder = term(
        target - source.obscurity,
        "too advanced" if level + 1 < source.min_level else "outgrown",
    )
    why = f" ({number(source.obscurity)} obscurity{harder})" if harder else ""
    return Task(
        source.name, level + wit, term(level, "level") + term(wit, "Wit"), target, why
    )


def added_up(dice: tuple[Die, ...], terms: str) -> str:
    (_, first), (_, second) = dice
    return f"{first} + {second}{terms}"


def in_words(dice: tuple[Die, ...], terms: str, bonus: int) -> str:
    total = sum(face for _, face in dice) + bonus
    return f"{added_up(dice, terms)} = {number(total)}"


def _attempt(
    context: ActionContext, label: Label, task: Task
) -> tuple[Throw, bool, str]:
    """How the dice fell, whether that earns the point, and the sum in words."""
    roll = TrainingRoll(task.target - task.bonus, context.game.rules.options.ties)
    throw = context.dice.throw(label, roll)
    working = task.working(throw.dice)
    if context.weeks_narrated is not None:
        working += remark(roll, throw)
    return throw, roll.succeeds(throw.outcome), working


def _tie_id(context: ActionContext, pool: Pool) -> str:
    """By its week within the run, so that a ruling still finds it when a correction moves the run."""
    return context.new_id("tie", str(context.game.week - context.first_week), pool.id)


class SkillPools(Ruleset[PoolsOptions, PoolsCheck]):
    name = "pools"
    template = "systems/pools.html"
    credit = (
        "Skill pools come from a game-design blog post whose author we have not "
        "been able to identify. The mechanics are theirs, and the wording is ours."
    )
    title = "Skill pools"
    blurb = "2d10 checks. Each skill fills its own pool of XP through use, lessons and books."
    Options = PoolsOptions
    Check = PoolsCheck
    outcomes = OUTCOMES
    successes = frozenset(OUTCOMES[OUTCOMES.index("tie") :])
    attributes = ("Agility", "Wit", "Sense")
    usual_attribute = "Wit"
    pool_tallies = (
        Tally("xp", "XP", also_called=("exp", "experience", "pool", "xp pool")),
    )
    bookkeeping = frozenset({"gained", "gained_week", "resting_week"})
    question_facts = {"tie": TiedRolls}
    for_the_gm = frozenset({"tie"})
    has_teachers = True
    classmates_matter = False
    graded_sources = True
    not_in_lab = frozenset({"teaching_earns_xp", "teaching_skill"})
    cost_of_leaving = staticmethod(cost_of_leaving)

    @property
    def has_sources(self) -> bool:
        return True

    @property
    def teaching_skill(self) -> str:
        return self.options.teaching_skill

    @property
    def sample(self) -> Sample:
        return Sample(range(10), 2, check={"target": 17}, teacher=(10, 6), obscurity=15)

    @property
    def largest_die(self) -> int:
        return 10

    def pool_problem(self, pool: Pool) -> tuple[str, str] | None:
        if pool.xp > pool.level >= 0:
            return (
                "xp",
                f"A pool holds no more XP than the level, so {pool.xp} is too many at level {pool.level}.",
            )
        return super().pool_problem(pool)

    def awarded(self, pool: Pool, what: str, amount: int) -> Pool:
        return (
            with_points(pool, amount)
            if what == "xp"
            else super().awarded(pool, what, amount)
        )

    def close_to_rising(self, pool: Pool) -> str:
        return "one point from a level" if pool.xp == pool.level else ""

    # What the pages say

    def how_it_plays(self) -> list[Rule]:
        options, teaching = self.options, self.teaching_skill
        who_can_teach = (
            "Only someone whose level is above the student’s. An outgrown teacher leaves the plan. "
            f"A teacher without {teaching} rolls at 0."
        )
        if options.teaching_earns_xp:
            who_can_teach += f" A week of giving lessons earns 1 XP in {teaching}."
        return [
            Rule(
                "The pool",
                "Each skill has its own pool of XP. The point that would take it above the skill’s level empties it, "
                "and the level rises. An unlisted skill is level 0. "
                f"A skill gains at most {options.weekly_cap} XP in a week, apart from the GM’s awards.",
            ),
            Rule(
                "Checks",
                "2d10, plus the level, the governing attribute and any modifier, against a target. "
                f"A meaningful check earns 1 XP {self._when_a_check_teaches()}.",
            ),
            Rule(
                "Outcomes",
                f"Beating or missing the target by 1 to {DEGREE - 1} is a plain success or failure, "
                f"by {DEGREE} to {2 * DEGREE - 1} a solid one, and by {2 * DEGREE} or more a great one. "
                "In an opposed check, each side’s total is the other’s target.",
                house=True,
            ),
            Rule(
                "Lessons",
                f"Each week the teacher rolls 2d10, plus their {teaching} and their own modifier for the subject, "
                "against 15 plus the level sought, less the student’s modifier. Success earns 1 XP.",
            ),
            Rule("Who can teach", who_can_teach, house=True),
            Rule(
                "Study",
                "Each week the reader rolls 2d10, plus their level and Wit, against the source’s obscurity. "
                f"That is {DEGREE} higher if the level sought is below the source’s range, "
                f"and {DEGREE} higher for each level above it.",
            ),
            Rule("Ties in lessons and study", f"{TIES[options.ties]}.", house=True),
            Rule(
                "Tutor and book",
                "The lesson is rolled first, and the book only if the lesson earned nothing. "
                "A skill already at its weekly limit rolls neither.",
                house=True,
            ),
        ]

    def _when_a_check_teaches(self) -> str:
        worst = next(
            outcome for outcome in OUTCOMES if not self._teaches_nothing(outcome)
        )
        return f"on a {spoken(worst)} or anything better"

    # Checks

    def dice_for(self, check: PoolsCheck) -> tuple[int, ...]:
        return TWO_D10

    def shown_to_roller(self, check: PoolsCheck) -> str:
        return "" if check.target is None else f"against {number(check.target)}"

    def roll(
        self, context: ActionContext, check: PoolsCheck, side: Side, rival: Side | None
    ) -> list[Result]:
        if check.total is not None and check.dice:
            raise Refusal("Give the dice or the total, not both.", "total")
        if check.opponent and check.target is not None:
            raise Refusal(
                "An opposed check has no target: it is the opponent’s total.", "target"
            )
        facts = {"meaningful": check.meaningful}
        if check.outcome and not check.dice and check.total is None:
            return as_given(
                side, check.outcome, rival, self.opposite(check.outcome), **facts
            )
        if rival:
            return self._opposed(context, check, side, rival)
        if check.target is None:
            instead = (
                " for the dice, or only the outcome"
                if check.outcome
                else ", an opponent or the outcome"
            )
            raise Refusal(f"Give a target{instead}.", "target")
        roll, throw, _, working = self._throw(context, check, side, check.target)
        working += (
            f", against {number(check.target)}{remark(roll, throw, check.outcome)}"
        )
        return [
            side.result(check.outcome or throw.outcome, throw.dice, working, **facts)
        ]

    def _opposed(
        self, context: ActionContext, check: PoolsCheck, side: Side, rival: Side
    ) -> list[Result]:
        """Each side's total is the other's target."""
        bonus, terms = self._bonus(rival)
        theirs = context.dice.throw(rival.label, Total(TWO_D10))
        their_total, their_sum = (
            theirs.total + bonus,
            in_words(theirs.dice, terms, bonus),
        )
        roll, ours, total, our_sum = self._throw(context, check, side, their_total)
        outcome = check.outcome or ours.outcome
        our_sum += against(
            rival, number(their_total), f"({added_up(theirs.dice, terms)})"
        )
        our_sum += remark(roll, ours, check.outcome, rival)
        their_sum += against(side, number(total)) + follows(roll, ours, outcome, side)
        return [
            side.result(outcome, ours.dice, our_sum, meaningful=check.meaningful),
            rival.result(
                self.opposite(outcome),
                theirs.dice,
                their_sum,
                meaningful=check.meaningful,
            ),
        ]

    def _bonus(self, side: Side) -> tuple[int, str]:
        attribute = side.skill.attribute if side.skill else ""
        governing = side.character.attributes.get(attribute, 0) if side.character else 0
        terms = (
            term(side.level, "level")
            + term(governing, attribute)
            + term(side.modifier, "modifier")
        )
        return side.level + governing + side.modifier, terms

    def _throw(
        self, context: ActionContext, check: PoolsCheck, side: Side, target: int
    ) -> tuple[Roll, Throw, int, str]:
        """The roll, how it fell, the total, and the sum in words."""
        roll: Roll
        if check.total is not None:
            roll = GivenTotal(target - check.total)
            return (
                roll,
                context.dice.throw(side.label, roll),
                check.total,
                f"A total of {number(check.total)}",
            )
        bonus, terms = self._bonus(side)
        roll = CheckRoll(target - bonus)
        throw = context.dice.throw(side.label, roll)
        return roll, throw, throw.total + bonus, in_words(throw.dice, terms, bonus)

    def learn(
        self, context: ActionContext, result: Result, character: Character, skill: Skill
    ) -> str:
        options, week = self.options, context.game.week
        pool = context.game.pool(character.id, skill.id)
        if not result.facts["meaningful"]:
            return "No XP: the check was not meaningful."
        if why_not := self._teaches_nothing(result.outcome):
            return f"No XP: {why_not}."
        if (gained := self._gained(pool, week)) >= options.weekly_cap:
            return "No XP: already gained this week."
        return self._earn(context, pool.but(gained=gained + 1, gained_week=week))

    def _teaches_nothing(self, outcome: str) -> str:
        """Why a check with this outcome earns no XP, if it does not."""
        if outcome in ("solid_failure", "great_failure"):
            return f"a {spoken(outcome)} teaches nothing"
        no_success = outcome == "failure" or (
            outcome == "tie" and self.options.ties == "fail"
        )
        if no_success and self.options.xp_from == "success":
            return "in this campaign only a success earns it"
        return ""

    def _gained(self, pool: Pool, week: int) -> int:
        """XP from this week's checks. A plan's point needs no record: the week ends with it."""
        return pool.tallies["gained"] if pool.tallies.get("gained_week") == week else 0

    def _earn(self, context: ActionContext, pool: Pool) -> str:
        after = with_points(pool, 1)
        if after.level > limits.NUMBER:
            return f"No XP: level {limits.NUMBER:,} is the highest that can be kept."
        context.game.put(after)
        if after.level > pool.level:
            return f"+1 XP fills the pool: level {after.level}."
        return f"+1 XP: {after.xp} of {cost_of_leaving(after.level)} towards level {after.level + 1}."

    # Downtime

    def teacher_problem(
        self, teacher: Character, teacher_level: int, student: Character, pool: Pool
    ) -> str:
        if teacher_level > pool.level:
            return ""
        return f"{teacher.name} (level {teacher_level}) has nothing to teach a student of level {pool.level}."

    def train(self, context: ActionContext, plan: Plan, week: Week) -> None:
        game = context.game
        student, skill = game.characters[plan.character], game.skills[plan.skill]
        pool = game.pool(student.id, skill.id)
        if why_not := self._sits_out(pool, game.week):
            context.note("rest", why_not, student, skill, headline=False)
            return
        tied = []
        # Two chances, never two points: the book is opened only if the lesson earned nothing.
        for kind, means, task in self.tasks(game, plan, week):
            throw, earns, working = _attempt(
                context, context.label(student, skill, kind), task
            )
            if kind == "lesson":
                week.taught.add(means)
            text = (
                self._trained(context, pool, throw.outcome)
                if earns
                else self._nothing_yet(throw.outcome)
            )
            tied += [working] * (throw.outcome == "tie")
            dice, outcome = throw
            context.note(
                kind,
                text,
                student,
                skill,
                dice=dice,
                working=working,
                outcome=outcome,
                was=pool,
                headline=False,
                means=game.means(means).name,
            )
            if earns:
                week.earned[plan.id] += 1
                return
        if tied and self.options.ties == "ask":
            game.put(
                Pending(
                    _tie_id(context, pool),
                    "tie",
                    student.id,
                    skill.id,
                    game.week,
                    {"rolls": tied},
                )
            )
            context.note("tie", "The tie waits for the GM’s ruling.", student, skill)

    def _nothing_yet(self, outcome: str) -> str:
        return (
            "A tie is the GM’s to rule on."
            if outcome == "tie" and self.options.ties == "ask"
            else "No XP."
        )

    def _sits_out(self, pool: Pool, week: int) -> str:
        if pool.tallies.get("resting_week") == week:
            return "No roll: sitting out a week after a tie."
        if self._gained(pool, week) >= self.options.weekly_cap:
            return "No roll: already gained this week."
        return ""

    def tasks(
        self, game: Game, plan: Plan, week: Week | None = None
    ) -> Iterator[tuple[str, str, Task]]:
        """Each with its kind and its teacher or source. Outside a week, the teacher is read as they stand."""
        student, skill = game.characters[plan.character], game.skills[plan.skill]
        level = game.pool(student.id, skill.id).level
        if plan.teacher:
            week = week or Week({plan.teacher: game.sheet(plan.teacher)})
            teaching = (
                week.level(plan.teacher, game.teaching_skill()),
                self.teaching_skill,
            )
            yield (
                "lesson",
                plan.teacher,
                lesson(game.characters[plan.teacher], teaching, student, skill, level),
            )
        if plan.source:
            yield "study", plan.source, study(game.sources[plan.source], student, level)

    def _trained(self, context: ActionContext, pool: Pool, outcome: str) -> str:
        if outcome == "tie" and self.options.ties == "slow":
            return f"{self._earn(context, pool.but(resting_week=context.game.week + 1))} The skill sits out next week."
        return self._earn(context, pool)

    def close_week(self, context: ActionContext, week: Week) -> None:
        if not self.options.teaching_earns_xp:
            return
        game = context.game
        for teacher in (each for each in game.party() if each.id in week.taught):
            skill = context.skill(self.teaching_skill)
            if skill.retired:
                return
            pool = game.pool(teacher.id, skill.id)
            room = (
                self.options.weekly_cap
                - self._gained(pool, game.week)
                - week.earned[pool.id]
            )
            text = (
                self._earn(context, pool)
                if room > 0
                else "No XP: already gained this week."
            )
            context.note(
                "teaching",
                text,
                teacher,
                skill,
                working="For giving lessons",
                was=pool,
                headline=False,
            )
            tie = game.pending.get(_tie_id(context, pool))
            if tie and room == 1:
                game.drop(tie)
                context.note(
                    "tie",
                    "The tie needs no ruling: this week’s XP is earned.",
                    teacher,
                    skill,
                )

    @property
    def forecasts_suppose(self) -> str:
        return (
            "A tie left to the GM counts as a success."
            if self.options.ties == "ask"
            else ""
        )

    def choices(self, pending: Pending) -> list[Choice]:
        return [Choice("succeed", "success"), Choice("fail", "failure")]

    def decide(
        self, context: ActionContext, pending: Pending, decision: Decide
    ) -> None:
        if not context.viewer.gm:
            raise Forbidden("A tie is the GM’s to rule on.")
        if decision.choice not in ("succeed", "fail") or decision.outcome:
            raise Refusal("Rule the tie as “succeed” or “fail”.", "choice")
        game = context.game
        student, skill = game.characters[pending.character], game.skills[pending.skill]
        pool = game.pool(student.id, skill.id)
        context.title = f"Ruling on {student.name}’s tie in {skill.name}"
        text, outcome = (
            (self._earn(context, pool), "success")
            if decision.choice == "succeed"
            else ("No XP.", "failure")
        )
        # The point belongs to the week that was rolled, so it leaves this week's limit alone.
        context.note(
            "ruling",
            text,
            student,
            skill,
            working="The GM’s ruling",
            outcome=outcome,
            was=pool,
        ).week = pending.week
        if plan := game.plan(student.id, skill.id):
            running_plans.review(context, plan)
        if decision.remember:
            change_options(context, {"ties": decision.choice})
