"""Who and what a student could learn from, what each choice would bring, and which would be refused."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rules.basics.refusals import Refusal
from rules.downtime import make_plans, running_plans
from rules.downtime.capacity import NoPlace
from rules.engine.actions import SetPlan
from rules.engine.context import ActionContext
from rules.odds.branching import BranchingDice
from rules.odds.outlook import next_attempt
from rules.odds.plan_steps import Attempt
from rules.odds.states import Stage
from rules.state.game import Game, by_name
from rules.state.records import Character, Plan, Skill, Source
from rules.state.visibility import Viewer


@dataclass
class Offer:
    """One skill. Teachers are in order of promise, NPCs first."""

    skill: Skill
    teachers: list[Character] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    # Those whom one would expect to find among the teachers, and the rules' reason that they are not.
    unable: list[tuple[Character, str]] = field(default_factory=list)

    @property
    def from_the_gm(self) -> bool:
        """Whether there is more to it than what the party can teach each other."""
        return bool(self.sources) or any(each.npc for each in self.teachers)


class Choice(NamedTuple):
    """A teacher or a source, taken as that half of the plan. The attempt is its own, without the other half."""

    half: str
    means: Character | Source
    chosen: bool
    alone: Plan
    attempt: Attempt
    up_to: int | None
    refusal: Refusal | None

    @property
    def full(self) -> bool:
        return isinstance(self.refusal, NoPlace) and self.half in self.refusal.errors


def offers_for(game: Game, viewer: Viewer, student: Character) -> list[Offer]:
    """What the GM has put in the party's way comes first."""
    offers = {id: Offer(skill) for id, skill in game.skills.items()}
    pools = {id: game.pool(student.id, id) for id in offers}
    teaching = game.teaching_skill()
    promise: dict[str, int] = {}
    for teacher in by_name(
        each
        for each in game.characters.values()
        if each.active and each.id != student.id
    ):
        promise[teacher.id] = (
            game.pool(teacher.id, teaching.id).level if teaching else 0
        )
        for subject, theirs in game.sheet(teacher.id).items():
            plan = game.plan(student.id, subject)
            if not viewer.reads(game, teacher) and not (plan and plan.uses(teacher.id)):
                # Only the GM can arrange other lessons with someone whose sheet is closed.
                continue
            if not (
                problem := running_plans.teacher_problem(game, teacher, pools[subject])
            ):
                offers[subject].teachers.append(teacher)
            elif teacher.npc or theirs.level > pools[subject].level:
                offers[subject].unable.append((teacher, problem))
    for source in by_name(game.sources.values()):
        if not running_plans.source_problem(game, source, pools[source.skill]):
            offers[source.skill].sources.append(source)
    for id, offer in offers.items():
        offer.teachers.sort(
            key=lambda each: (
                not each.npc,
                -promise[each.id],
                -game.pool(each.id, id).level,
            )
        )
        offer.unable.sort(
            key=lambda each: (not each[0].npc, -game.pool(each[0].id, id).level)
        )
    in_use = by_name(skill for skill in game.skills.values() if not skill.retired)
    return sorted(
        (offers[skill.id] for skill in in_use), key=lambda offer: not offer.from_the_gm
    )


def choices_in(
    game: Game, viewer: Viewer, student: Character, offer: Offer, most: int
) -> list[Choice]:
    """The first few teachers and then sources, and any already in the plan, each with the quickest first."""
    skill, pool = offer.skill, game.pool(student.id, offer.skill.id)
    stage = Stage.of(game.plan(student.id, skill.id))
    as_it_is = plan_fields(game, student, skill, stage)

    def choice(half: str, means: Character | Source) -> Choice:
        only: dict[str, Any] = {half: means.id}
        alone = Plan(student.id, skill.id, **only)
        return Choice(
            half,
            means,
            chosen=means.id == getattr(stage, half),
            alone=alone,
            attempt=next_attempt(game, alone),
            up_to=running_plans.teaches_up_to(game, means, pool)
            if isinstance(means, Character)
            else None,
            refusal=would_refuse(game, viewer, as_it_is | {half: means.name}),
        )

    def best(half: str, offered: Sequence[Character | Source]) -> list[Choice]:
        shown = (
            each
            for index, each in enumerate(offered)
            if index < most or each.id == getattr(stage, half)
        )
        return sorted(
            (choice(half, each) for each in shown),
            key=lambda each: -round(each.attempt.pace, 9),
        )

    return best("teacher", offer.teachers) + best("source", offer.sources)


def plan_fields(
    game: Game, student: Character, skill: Skill, stage: Stage
) -> dict[str, Any]:
    """The fields of the action that would set this plan."""
    given = {name: value for name, value in stage._asdict().items() if value}
    names = {name: game.means(id).name for name, id in given.items() if name != "until"}
    return (
        {"kind": "plan", "character": student.name, "skill": skill.name} | given | names
    )


def would_refuse(game: Game, viewer: Viewer, fields: dict[str, Any]) -> Refusal | None:
    """Sets the plan and takes it back. In a player's game, a place that is held in secret looks free."""
    savepoint = game.savepoint()
    try:
        make_plans.set_plan(
            ActionContext(game, BranchingDice(), viewer=viewer),
            SetPlan.model_construct(**fields),
        )
    except Refusal as refusal:
        return refusal
    finally:
        game.rewind(savepoint)
    return None
