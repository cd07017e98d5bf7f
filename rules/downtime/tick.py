"""Time passes: each week resolves everybody's plans, and then the next begins."""

from collections.abc import Iterator

from rules.basics import limits
from rules.basics.dice import Label
from rules.basics.refusals import NeedsInput, Refusal, Remedy, Stale
from rules.basics.wording import count, key, listing
from rules.checks.resolve import refuse_unknown_outcome
from rules.checks.secret import release_quietly
from rules.downtime import running_plans
from rules.engine.actions import Decide, PassTime
from rules.engine.context import ActionContext
from rules.engine.ruleset import Week, ruleset_of
from rules.state.game import Game
from rules.state.records import Calendar, Plan


def pass_time(context: ActionContext, action: PassTime) -> None:
    game = context.game
    first = game.week
    if action.from_week not in (None, first):
        raise Stale(
            f"It is already week {first}, so no more time has passed. "
            "Look, then press again if you mean to."
        )
    if context.weeks_narrated is None:
        refuse_while_undecided(game)
        weeks = action.weeks
    else:
        # In a correction, each run keeps its original length.
        weeks = context.weeks_narrated
    _refuse_too_long_a_run(game, weeks)
    _hand_over(context, action)

    summary = context.note("time", "")
    release_quietly(context)
    if context.dice.asks and not action.anyway:
        _ask_about_spent_plans(game)
    stopped_for = _run(context, weeks, action.stop_early)

    passed = game.week - first
    if passed == 1:
        context.title = f"Week {first} passes"
    else:
        context.title = f"Weeks {first}–{game.week - 1} pass"
    summary.text = f"It is now week {game.week}."
    left = action.weeks - passed
    if left > 0:
        summary.kind = "stop"
        summary.text += f" Stopped{stopped_for}, with {count(left, 'week')} to go."
        summary.facts["weeks_left"] = left


def _refuse_too_long_a_run(game: Game, weeks: int) -> None:
    plan_weeks = weeks * len(game.plans)
    most = limits.PLAN_WEEKS_IN_A_RUN
    limits.keep_within(plan_weeks, most, "weeks of plans in one run", "weeks")
    last_week = game.week + weeks
    limits.keep_within(last_week, limits.LAST_WEEK, "weeks in one campaign", "weeks")


def _hand_over(context: ActionContext, action: PassTime) -> None:
    """Give the typed faces to the dice."""
    rules = ruleset_of(context.game)
    largest = rules.largest_die
    for index, line in enumerate(action.dice):
        prefix = f"dice:{index}"
        student = context.character(line.character, f"{prefix}:character")
        label = Label(line.week, key(student.name), key(line.skill), line.roll)
        context.dice.give(label, line.faces, largest=largest, field=f"{prefix}:faces")
        context.dice.refuse_beyond(label, rules.longest_roll)


def _ask_about_spent_plans(game: Game) -> None:
    """A plan that ends as the week begins would cost its student that week."""
    lapses = running_plans.lapses(game, game.plans.values())
    ending = [game.plans[id] for id, lapse in lapses.items() if lapse.plan is None]
    if not ending:
        return
    plan = running_plans.in_order(game, ending)[0]
    student = game.characters[plan.character]
    skill = game.skills[plan.skill]
    message = (
        f"{student.name}’s plan for {skill.name} has run out. {lapses[plan.id].why} "
        "Make a new plan first, or the week brings them nothing."
    )
    raise NeedsInput(
        message, remedies=[Remedy("Pass the time anyway", {"anyway": "true"})]
    )


def _run(context: ActionContext, weeks: int, stop_early: bool) -> str:
    """Pass up to this many weeks. Returns what the last gave cause to stop for."""
    game = context.game
    may_stop = context.weeks_narrated is None
    questions = len(game.pending)
    each_week = _weeks(context)
    stopped_for = ""
    for passed in range(weeks):
        context.progress_bar.show("Passing time", passed, weeks)
        plan_ended = next(each_week)
        if len(game.pending) > questions:
            stopped_for = " for a ruling"
        elif plan_ended and stop_early:
            stopped_for = " for a plan that ended"
        else:
            stopped_for = ""
        if stopped_for and may_stop:
            break
    return stopped_for


def pass_week(context: ActionContext) -> bool:
    """Pass one week. True if a plan ended by itself."""
    return next(_weeks(context))


def _weeks(context: ActionContext) -> Iterator[bool]:
    """Pass a week each time that it is asked, and yield whether a plan ended in it."""
    game = context.game
    rules = ruleset_of(game)
    plans = []
    for plan in game.plans.values():
        # An NPC's plan holds its places, but NPCs never advance by themselves.
        if not game.characters[plan.character].npc:
            plans.append(plan)
    planned = len(plans)
    # One week's end is the next one's beginning, so one review serves both.
    plans = _still_going(context, running_plans.in_order(game, plans))
    while True:
        teachers = {plan.teacher for plan in plans}
        week = Week({id: dict(game.sheet(id)) for id in teachers})
        for plan in plans:
            rules.train(context, plan, week)
        rules.close_week(context, week)
        plans = _still_going(context, plans)
        game.put(Calendar(game.week + 1, game.calendar.scenario))
        yield len(plans) < planned
        planned = len(plans)


def _still_going(context: ActionContext, plans: list[Plan]) -> list[Plan]:
    """Review each plan, and return those that go on, as they now stand."""
    going = []
    for plan in plans:
        ended = running_plans.review(context, plan)
        if not ended:
            going.append(context.game.plans[plan.id])
    return going


def refuse_while_undecided(game: Game) -> None:
    waiting = set()
    for pending in game.pending.values():
        if pending.blocks:
            waiting.add(game.characters[pending.character].name)
    if waiting:
        names = listing(sorted(waiting))
        raise Refusal(f"A decision about {names} is still open. Settle it first.")


def decide(context: ActionContext, action: Decide) -> None:
    pending = context.question(action.pending)
    if not pending.blocks:
        raise Refusal("That is a roll to make, not a decision.", "pending")
    context.refuse_players_outcome(action.outcome)
    refuse_unknown_outcome(context, action.outcome)
    context.game.drop(pending)
    ruleset_of(context.game).decide(context, pending, action)
