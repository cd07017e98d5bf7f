"""Who and what a student could learn from, and what each choice would bring."""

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
from rules.state.records import Character, Plan, Pool, Skill, Source
from rules.state.visibility import Viewer


@dataclass
class Offer:
    """One skill. Teachers are in order of promise, NPCs first."""

    skill: Skill
    teachers: list[Character] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)
    # Those whom one would expect among the teachers, with the reason that they are not.
    unable: list[tuple[Character, str]] = field(default_factory=list)

    @property
    def from_the_gm(self) -> bool:
        """Whether there is more to it than what the party can teach each other."""
        return bool(self.sources) or any(each.npc for each in self.teachers)


class Choice(NamedTuple):
    """A teacher or a source, as that half of a plan. The attempt is for it alone."""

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
    """An offer for each skill in use. What the GM has provided comes first."""
    offers = {id: Offer(skill) for id, skill in game.skills.items()}
    pools = {id: game.pool(student.id, id) for id in offers}
    for teacher in by_name(game.characters.values()):
        if teacher.active and teacher.id != student.id:
            _add_teacher(game, viewer, teacher, pools, offers)
    for source in by_name(game.sources.values()):
        if not running_plans.source_problem(game, source, pools[source.skill]):
            offers[source.skill].sources.append(source)
    in_use = []
    for skill in by_name(game.skills.values()):
        if not skill.retired:
            _put_in_order(game, offers[skill.id])
            in_use.append(offers[skill.id])
    return sorted(in_use, key=lambda offer: not offer.from_the_gm)


def _add_teacher(
    game: Game,
    viewer: Viewer,
    teacher: Character,
    students_pools: dict[str, Pool],
    offers: dict[str, Offer],
) -> None:
    closed = not viewer.reads(game, teacher)
    for subject, teachers_pool in game.sheet(teacher.id).items():
        pool = students_pools[subject]
        # Only the GM can arrange other lessons with someone whose sheet is closed.
        if closed and not make_plans.already_uses(game, pool, teacher.id):
            continue
        problem = running_plans.teacher_problem(game, teacher, pool)
        if not problem:
            offers[subject].teachers.append(teacher)
        elif teacher.npc or teachers_pool.level > pool.level:
            offers[subject].unable.append((teacher, problem))


def _put_in_order(game: Game, offer: Offer) -> None:
    if len(offer.teachers) < 2 and len(offer.unable) < 2:
        return
    teaching = game.teaching_skill()

    def level(teacher: Character, skill: Skill | None) -> int:
        if skill is None:
            return 0
        return game.pool(teacher.id, skill.id).level

    def by_promise(teacher: Character) -> tuple[bool, int, int]:
        return not teacher.npc, -level(teacher, teaching), -level(teacher, offer.skill)

    def by_level(unable: tuple[Character, str]) -> tuple[bool, int]:
        teacher, _ = unable
        return not teacher.npc, -level(teacher, offer.skill)

    offer.teachers.sort(key=by_promise)
    offer.unable.sort(key=by_level)


def choices_in(
    game: Game, viewer: Viewer, student: Character, offer: Offer, most: int
) -> list[Choice]:
    """The first few teachers and then sources, and any that are in the plan already.

    The quickest of each comes first.
    """
    skill = offer.skill
    pool = game.pool(student.id, skill.id)
    stage = Stage.of(game.plan(student.id, skill.id))
    as_it_is = plan_fields(game, student, skill, stage)

    def choice(half: str, means: Character | Source) -> Choice:
        only: dict[str, Any] = {half: means.id}
        alone = Plan(student.id, skill.id, **only)
        up_to = None
        if isinstance(means, Character):
            up_to = running_plans.teaches_up_to(game, means, pool)
        return Choice(
            half,
            means,
            chosen=means.id == getattr(stage, half),
            alone=alone,
            attempt=next_attempt(game, alone),
            up_to=up_to,
            refusal=would_refuse(game, viewer, as_it_is | {half: means.name}),
        )

    def best(half: str, offered: Sequence[Character | Source]) -> list[Choice]:
        choices = []
        for index, means in enumerate(offered):
            if index < most or means.id == getattr(stage, half):
                choices.append(choice(half, means))
        return sorted(choices, key=lambda choice: -round(choice.attempt.pace, 9))

    return best("teacher", offer.teachers) + best("source", offer.sources)


def plan_fields(
    game: Game, student: Character, skill: Skill, stage: Stage
) -> dict[str, Any]:
    """The fields of the action that would set this plan."""
    fields = {"kind": "plan", "character": student.name, "skill": skill.name}
    for name, value in stage._asdict().items():
        if value and name == "until":
            fields[name] = value
        elif value:
            fields[name] = game.means(value).name
    return fields


def would_refuse(game: Game, viewer: Viewer, fields: dict[str, Any]) -> Refusal | None:
    """Sets the plan and takes it back. To a player, a secretly held place is free."""
    savepoint = game.savepoint()
    context = ActionContext(game, BranchingDice(), viewer=viewer)
    try:
        make_plans.set_plan(context, SetPlan.model_construct(**fields))
    except Refusal as refusal:
        return refusal
    finally:
        game.rewind(savepoint)
    return None
