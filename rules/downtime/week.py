"""One week: everybody does what is on their agenda, and pays for it."""

from collections.abc import Iterator
from dataclasses import replace

from rules.downtime import fees, projects, running_plans
from rules.downtime.agenda import agenda_of, every_week_is_alike, is_away
from rules.engine.context import ActionContext
from rules.engine.ruleset import Week, ruleset_of
from rules.state.game import Game, by_name
from rules.state.records import Calendar, Plan, Project

# What a week can give a run cause to stop for, the most pressing first.
UNPAID = "a fee that could not be paid"
PLAN_ENDED = "a plan that ended"
PROJECT_DONE = "a project that is finished"
CAUSES = (UNPAID, PLAN_ENDED, PROJECT_DONE)


def pass_week(context: ActionContext) -> None:
    next(each_week(context))


def each_week(context: ActionContext) -> Iterator[set[str]]:
    """Pass a week each time that it is asked, and yield its causes to stop."""
    game = context.game
    rules = ruleset_of(game)
    # An NPC's plan holds its places, but NPCs never advance by themselves.
    standing = [plan for plan in game.plans.values() if _advances(game, plan.character)]
    planned = len(standing)
    # One week's end is the next one's beginning, so one review serves both.
    standing = _still_going(context, running_plans.in_order(game, standing))
    only_standing_plans = every_week_is_alike(game) and not game.projects
    busy = [] if only_standing_plans else _busy(game)
    has_fees = fees.any_fees(game)
    while True:
        causes: set[str] = set()
        plans = standing
        work: list[Project] = []
        if not only_standing_plans:
            plans, work = _this_weeks(context, busy)

        teachers = {plan.teacher for plan in plans}
        week = Week({id: dict(game.sheet(id)) for id in teachers}, plans)
        for plan in plans:
            if has_fees:
                _train_and_pay(context, plan, week, causes)
            else:
                rules.train(context, plan, week)
        rules.close_week(context, week)
        for project in work:
            _work_and_pay(context, project, causes)

        standing = _still_going(context, standing)
        if len(standing) < planned:
            causes.add(PLAN_ENDED)
        planned = len(standing)
        if not only_standing_plans and _runs_out(context, plans):
            causes.add(PLAN_ENDED)
        game.put(Calendar(game.week + 1, game.calendar.scenario))
        yield causes


def _advances(game: Game, id: str) -> bool:
    character = game.characters[id]
    return character.active and not character.npc


def _busy(game: Game) -> list[str]:
    """The player characters who have anything to do, in the order of their names."""
    ids = {plan.character for plan in game.plans.values()}
    ids.update(booking.character for booking in game.bookings.values())
    ids.update(project.character for project in game.projects.values())
    characters = by_name(game.characters[id] for id in ids if _advances(game, id))
    return [character.id for character in characters]


def _still_going(context: ActionContext, plans: list[Plan]) -> list[Plan]:
    """Review each standing plan, and return those that go on, as they now stand."""
    going = []
    for plan in plans:
        ended = running_plans.review(context, plan)
        if not ended:
            going.append(context.game.plans[plan.id])
    return going


def _this_weeks(
    context: ActionContext, busy: list[str]
) -> tuple[list[Plan], list[Project]]:
    """The plans that can run this week, and the projects that are worked on."""
    game = context.game
    plans = []
    work = []
    for id in busy:
        agenda = agenda_of(game, id, game.week)
        if agenda.away:
            context.note("away", "Away.", game.characters[id], headline=False)
        work += agenda.projects
        for plan in agenda.plans:
            usable = _usable_part(context, plan)
            if usable.teacher or usable.source:
                plans.append(usable)
    return plans, work


def _usable_part(context: ActionContext, plan: Plan) -> Plan:
    """Leave out a teacher who is away, and whatever a scheduled task has outgrown."""
    game = context.game
    # A standing plan has had its review. A task is never changed by one.
    is_a_task = game.plans.get(plan.id) is not plan
    if is_a_task and (spent := running_plans.spent(game, plan)):
        plan, why = spent
        _rest(context, plan, why)
    if plan.teacher and is_away(game, plan.teacher, game.week):
        _rest(
            context, plan, f"No lesson: {game.characters[plan.teacher].name} is away."
        )
        plan = replace(plan, teacher="")
    return plan


def _rest(context: ActionContext, plan: Plan, text: str) -> None:
    student = context.game.characters[plan.character]
    skill = context.game.skills[plan.skill]
    context.note("rest", text, student, skill, headline=False)


def _runs_out(context: ActionContext, plans: list[Plan]) -> bool:
    """Whether a task that ran this week has no more to give, though it is due again."""
    game = context.game
    found = False
    for plan in plans:
        spent = running_plans.spent(game, plan)
        if spent is None:
            continue
        left, why = spent
        if not (left.teacher or left.source) and _is_due_again(game, plan):
            still = f"The {game.words.weeks} that are still scheduled for this"
            text = f"{why} {still} would be wasted. Change them in the planner."
            running_plans.tell(context, plan, text)
            found = True
    return found


def _is_due_again(game: Game, plan: Plan) -> bool:
    for booking in game.bookings_of(plan.character):
        if booking.weeks[-1] > game.week and plan.task in booking.tasks:
            return True
    return any(plan.task in other.tasks for other in game.plans_of(plan.character))


def _train_and_pay(
    context: ActionContext, plan: Plan, week: Week, causes: set[str]
) -> None:
    """Train with what can be paid for, and pay for what was then used."""
    game = context.game
    plan, reasons = affordable_part(game, plan)
    for why in reasons:
        student = game.characters[plan.character]
        context.note("unpaid", why, student, game.skills[plan.skill])
        causes.add(UNPAID)
    if not (plan.teacher or plan.source):
        return
    first_entry = len(context.entries)
    ruleset_of(game).train(context, plan, week)
    used = {entry.kind for entry in context.entries[first_entry:]}
    if plan.teacher and "lesson" in used:
        fees.pay(context, plan.character, game.characters[plan.teacher])
    if plan.source and "study" in used:
        fees.pay(context, plan.character, game.sources[plan.source])


def affordable_part(game: Game, plan: Plan) -> tuple[Plan, list[str]]:
    """The plan without what its student cannot pay for, and the reasons."""
    reasons = []
    teacher = game.characters.get(plan.teacher)
    if teacher and (why := fees.why_unpaid(game, plan.character, teacher)):
        reasons.append(why)
        plan = replace(plan, teacher="")
    if source := game.sources.get(plan.source):
        due = 0
        if teacher and plan.teacher and teacher.fee_counter == source.fee_counter:
            due = teacher.fee
        if why := fees.why_unpaid(game, plan.character, source, due):
            reasons.append(why)
            plan = replace(plan, source="")
    return plan, reasons


def _work_and_pay(context: ActionContext, project: Project, causes: set[str]) -> None:
    if why := fees.why_unpaid(context.game, project.character, project):
        projects.note(context, project, why).kind = "unpaid"
        causes.add(UNPAID)
    elif projects.work_on(context, project):
        causes.add(PROJECT_DONE)
