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
    game, first = context.game, context.game.week
    if action.from_week not in (None, first):
        raise Stale(
            f"It is already week {first}, so no more time has passed. Look, then press again if you mean to."
        )
    as_narrated = context.weeks_narrated is not None
    weeks = action.weeks if context.weeks_narrated is None else context.weeks_narrated
    if not as_narrated:
        refuse_while_undecided(game)
    limits.keep_within(
        weeks * len(game.plans),
        limits.PLAN_WEEKS_IN_A_RUN,
        "weeks of plans in one run",
        "weeks",
    )
    limits.keep_within(
        first + weeks, limits.LAST_WEEK, "weeks in one campaign", "weeks"
    )
    for index, typed in enumerate(action.dice):
        student = context.character(typed.character, f"dice:{index}:character")
        label = Label(typed.week, key(student.name), key(typed.skill), typed.roll)
        context.dice.give(
            label,
            typed.faces,
            largest=ruleset_of(game).largest_die,
            field=f"dice:{index}:faces",
        )
        context.dice.refuse_beyond(label, ruleset_of(game).longest_roll)

    summary = context.note("time", "")
    release_quietly(context)
    if context.dice.asks and not action.anyway:
        _ask_about_spent_plans(game)
    stopped_for, questions, each_week = "", len(game.pending), _weeks(context)
    while game.week < first + weeks and (as_narrated or not stopped_for):
        context.progress_bar.show("Passing time", game.week - first, weeks)
        plan_ended = next(each_week)
        stopped_for = ""
        if len(game.pending) > questions:
            stopped_for = " for a ruling"
        elif plan_ended and action.stop_early:
            stopped_for = " for a plan that ended"

    passed = game.week - first
    context.title = (
        f"Week {first} passes" if passed == 1 else f"Weeks {first}–{game.week - 1} pass"
    )
    summary.text = f"It is now week {game.week}."
    if passed < action.weeks:
        summary.kind = "stop"
        summary.text += (
            f" Stopped{stopped_for}, with {count(action.weeks - passed, 'week')} to go."
        )
        summary.facts["weeks_left"] = action.weeks - passed


def _ask_about_spent_plans(game: Game) -> None:
    """A plan that ends as the week begins would cost its student that week."""
    lapses = running_plans.lapses(game, game.plans.values())
    for plan in running_plans.in_order(
        game, (game.plans[id] for id, lapse in lapses.items() if lapse.plan is None)
    ):
        whose = f"{game.characters[plan.character].name}’s plan for {game.skills[plan.skill].name}"
        message = f"{whose} has run out. {lapses[plan.id].why} Make a new plan first, or the week brings them nothing."
        raise NeedsInput(
            message, ways=[Remedy("Pass the time anyway", {"anyway": "true"})]
        )


def pass_week(context: ActionContext) -> bool:
    """True if a plan ended by itself."""
    return next(_weeks(context))


def _weeks(context: ActionContext) -> Iterator[bool]:
    """Passes a week each time that it is asked, and says whether a plan ended by itself in it."""
    game = context.game
    # An NPC's plan holds its places, but NPCs never advance by themselves.
    current = running_plans.in_order(
        game,
        (
            plan
            for plan in game.plans.values()
            if not game.characters[plan.character].npc
        ),
    )
    planned = len(current)
    # One week's end is the next one's beginning, so one review serves both.
    current = _still_going(context, current)
    while True:
        week = Week(
            {id: dict(game.sheet(id)) for id in {plan.teacher for plan in current}}
        )
        for plan in current:
            ruleset_of(game).train(context, plan, week)
        ruleset_of(game).close_week(context, week)
        current = _still_going(context, current)
        game.put(Calendar(game.week + 1, game.calendar.scenario))
        yield len(current) < planned
        planned = len(current)


def _still_going(context: ActionContext, current: list[Plan]) -> list[Plan]:
    return [
        context.game.plans[plan.id]
        for plan in current
        if not running_plans.review(context, plan)
    ]


def refuse_while_undecided(game: Game) -> None:
    if waiting := sorted(
        {
            game.characters[each.character].name
            for each in game.pending.values()
            if each.blocks
        }
    ):
        raise Refusal(
            f"A decision about {listing(waiting)} is still open. Settle it first."
        )


def decide(context: ActionContext, action: Decide) -> None:
    pending = context.question(action.pending)
    if not pending.blocks:
        raise Refusal("That is a roll to make, not a decision.", "pending")
    context.refuse_players_outcome(action.outcome)
    refuse_unknown_outcome(context, action.outcome)
    context.game.drop(pending)
    ruleset_of(context.game).decide(context, pending, action)
