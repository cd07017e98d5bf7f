"""What becomes of plans, schedules and projects when something leaves play."""

from dataclasses import replace

from rules.downtime import bookings, projects, turns
from rules.downtime.capacity import lose_while_waiting
from rules.downtime.running_plans import in_order, lose, tell
from rules.engine.context import ActionContext
from rules.state.game import by_name


def withdraw(context: ActionContext, id: str, why: str) -> None:
    """Take a character, a skill or a source out of everybody's weeks."""
    game = context.game
    affected = []
    for plan in game.plans.values():
        if id in (plan.character, plan.skill) or plan.uses(id):
            affected.append(plan)
    affected = in_order(game, affected)
    for plan in affected:
        if id in (plan.character, plan.skill):
            game.drop(plan)
            tell(context, plan, f"{why} The plan ends.")
        else:
            lose(context, plan, id, why)
    for plan in in_order(game, game.plans.values()):
        lose_while_waiting(context, plan, id, why)
    _out_of_schedules(context, id, why)
    for project in game.projects_of(id):
        if project.standing and not project.done:
            game.put(replace(project, standing=False))
            projects.note(context, project, f"{why} The work stops.")
    for plan in affected:
        turns.reclaim(context, plan)


def _out_of_schedules(context: ActionContext, id: str, why: str) -> None:
    game = context.game
    changed = set()
    for booking_id in list(game.bookings):
        # Taking something out of one booking can merge it into another.
        booking = game.bookings.get(booking_id)
        if booking and booking.character == id:
            game.drop(booking)
            changed.add(id)
        elif booking and bookings.take_out(game, booking, id):
            changed.add(booking.character)
    for character in by_name(game.characters[each] for each in changed):
        text = f"{why} The scheduled {game.words.weeks} lose that."
        if character.id == id:
            text = f"{why} Their scheduled {game.words.weeks} are freed."
        context.note("schedule", text, character, secret=character.npc)
