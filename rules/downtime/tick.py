"""Time passes: each week resolves everybody's plans, and then the next begins."""

from bisect import bisect_left
from collections.abc import Iterator

from rules.basics import limits
from rules.basics.dice import Label
from rules.basics.refusals import NeedsInput, Refusal, Remedy, Stale
from rules.basics.wording import count, key, listing
from rules.checks.resolve import refuse_unknown_outcome
from rules.checks.secret import release_quietly
from rules.downtime import bookings, fees, running_plans, week
from rules.downtime.agenda import Agenda, agenda_of
from rules.engine.actions import Decide, PassTime
from rules.engine.context import ActionContext
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game

ANYWAY = Remedy("Pass the time anyway", {"anyway": "true"})


def pass_time(context: ActionContext, action: PassTime) -> None:
    game = context.game
    words = game.words
    first = game.week
    if action.from_week not in (None, first):
        raise Stale(
            f"It is already {words.week} {first}, so no more time has passed. "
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
        _ask_about_this_week(game)
    stopped_for = _run(context, weeks, action)

    passed = game.week - first
    if passed == 1:
        context.title = f"{words.Week} {first} passes"
    else:
        context.title = f"{words.Weeks} {first}–{game.week - 1} pass"
    summary.text = f"It is now {words.week} {game.week}."
    left = action.weeks - passed
    if left > 0:
        summary.kind = "stop"
        summary.text += f" Stopped{stopped_for}, with {count(left, words.week)} to go."
        summary.facts["weeks_left"] = left


def _refuse_too_long_a_run(game: Game, weeks: int) -> None:
    plan_weeks = weeks * len(game.plans)
    plan_weeks += weeks * sum(not project.done for project in game.projects.values())
    for booking in game.bookings.values():
        plan_weeks += len(booking.work) * bisect_left(booking.weeks, game.week + weeks)
    most = limits.PLAN_WEEKS_IN_A_RUN
    what = f"{game.words.weeks} of plans in one run"
    limits.keep_within(plan_weeks, most, what, "weeks")
    last_week = game.week + weeks
    what = f"{game.words.weeks} in one campaign"
    limits.keep_within(last_week, limits.LAST_WEEK, what, "weeks")


def _hand_over(context: ActionContext, action: PassTime) -> None:
    """Give the typed faces to the dice."""
    rules = ruleset_of(context.game)
    largest = rules.largest_die
    for index, line in enumerate(action.dice):
        prefix = f"dice:{index}"
        student = context.character(line.character, f"{prefix}:character")
        label = Label(line.week, key(student.name), key(line.skill), line.roll)
        context.dice.give(label, line.faces, largest=largest, field=f"{prefix}:faces")
        if line.roll != "project":
            context.dice.refuse_beyond(label, rules.longest_roll)


def _ask_about_spent_plans(game: Game) -> None:
    """A plan that ends as the week begins would cost its student that week."""
    lapses = running_plans.lapses(game, game.plans.values())
    ending = []
    for id, lapse in lapses.items():
        plan = game.plans[id]
        due = plan in agenda_of(game, plan.character, game.week).plans
        if due and lapse.plan is None:
            ending.append(plan)
    if not ending:
        return
    plan = running_plans.in_order(game, ending)[0]
    student = game.characters[plan.character]
    skill = game.skills[plan.skill]
    message = (
        f"{student.name}’s plan for {skill.name} has run out. {lapses[plan.id].why} "
        f"Make a new plan first, or the {game.words.week} brings them nothing."
    )
    raise NeedsInput(message, remedies=[ANYWAY])


def _ask_about_this_week(game: Game) -> None:
    """Ask before a week in which something on an agenda would bring nothing."""
    for character in game.party():
        agenda = agenda_of(game, character.id, game.week)
        for why in _wasted(game, agenda):
            raise NeedsInput(why, remedies=[ANYWAY])


def _wasted(game: Game, agenda: Agenda) -> Iterator[str]:
    for plan in agenda.plans:
        _, unpaid = week.affordable_part(game, plan)
        yield from unpaid
        spent = running_plans.spent(game, plan)
        if spent is None or game.plans.get(plan.id) is plan:
            continue
        left, why = spent
        if not (left.teacher or left.source):
            name = game.characters[plan.character].name
            skill = game.skills[plan.skill].name
            wasted = f"{name}’s {game.words.week} of {skill} would bring nothing."
            if agenda.scheduled:
                why += f" Their row of the planner can free such {game.words.weeks}."
            yield f"{wasted} {why}"
    for project in agenda.projects:
        if why := fees.why_unpaid(game, project.character, project):
            yield why


def _run(context: ActionContext, weeks: int, action: PassTime) -> str:
    """Pass up to this many weeks. Returns what the last gave cause to stop for."""
    game = context.game
    may_stop = context.weeks_narrated is None
    questions = len(game.pending)
    heeded = list(week.CAUSES) if action.stop_early else []
    each_week = week.each_week(context)
    stopped_for = ""
    for passed in range(weeks):
        context.progress_bar.show("Passing time", passed, weeks)
        causes = next(each_week)
        if action.anyway and not passed and week.UNPAID in causes & set(heeded):
            # The table has just been asked about that, and chose to go on.
            heeded.remove(week.UNPAID)
        stopped_for = next((f" for {each}" for each in heeded if each in causes), "")
        if len(game.pending) > questions:
            stopped_for = " for a ruling"
        if stopped_for and may_stop:
            break
    bookings.forget_the_past(game)
    return stopped_for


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
