"""Taking turns: several standing plans share one place, a week each."""

from dataclasses import replace

from rules.basics import limits
from rules.basics.refusals import Refusal, Remedy
from rules.basics.wording import key
from rules.downtime import capacity
from rules.downtime.agenda import weeks_that_differ
from rules.downtime.capacity import Clash, Holders
from rules.downtime.running_plans import in_order, spent, tell
from rules.engine.context import ActionContext
from rules.engine.describe_downtime import plan_in_words
from rules.state.game import Game
from rules.state.records import Plan, Task


def kept_from(earlier: Plan | None, plan: Plan) -> Plan:
    """A changed plan keeps its turns for as long as it keeps what they are for."""
    if earlier is None or not any(id and earlier.uses(id) for id in plan.means):
        return plan
    plan = replace(plan, turns=earlier.turns, turn=earlier.turn)
    return replace(plan, waiting=earlier.waiting)


def remedies_for(game: Game, clash: Clash) -> list[Remedy]:
    """Offer to take turns with each holder whose place is a standing plan's."""
    names = []
    for holder in clash.holders:
        name = game.characters[holder.character].name
        if _can_share(game, clash, holder) and name not in names:
            names.append(name)
    if len(names) == 1:
        return [Remedy("Take turns", {"take_turns": names[0]})]
    return [Remedy(f"Take turns with {name}", {"take_turns": name}) for name in names]


def _can_share(game: Game, clash: Clash, holder: Plan) -> bool:
    is_standing = game.plans.get(holder.id) is holder
    return is_standing and holder.character != clash.plan.character


def share(
    context: ActionContext, clash: Clash, name: str, earlier: Plan | None
) -> None:
    """Have the plan that clashes take turns with the named holder.

    `earlier` is the plan that it replaces. Whoever waits goes on with the rest of their
    plan. If nothing is left of it, they use what the newcomer had before.
    """
    game = context.game
    means = clash.means.id
    holder = _holder_called(game, clash, name)
    partners = _partners(game, holder, means)
    joining = game.plans[clash.plan.id]
    turns = max(holder.turns, len(partners) + 1)
    what = f"people taking turns with {clash.means.name}"
    limits.keep_within(turns, limits.PEOPLE_TAKING_TURNS, what, "take_turns")
    if turns == holder.turns:
        # Somebody has left a turn free.
        free = set(range(turns)) - {plan.turn for plan in partners}
        first_turn = min(free, key=lambda turn: (turn - game.week) % turns)
        game.put(replace(joining, turns=turns, turn=first_turn))
    else:
        for index, plan in enumerate([*partners, joining]):
            game.put(replace(plan, turns=turns, turn=(game.week + index) % turns))

    spare = earlier.task.without(means) if earlier else None
    everybody = [joining, *partners]
    # All of them give up their places first, so that each is then found afresh.
    wanted = [_while_waiting(plan, means) for plan in everybody]
    for plan in everybody:
        game.put(replace(game.plans[plan.id], waiting={}))
    for plan, task in zip(everybody, wanted, strict=True):
        _wait_with(game, game.plans[plan.id], task or spare)
    for plan in partners:
        now = game.plans[plan.id]
        if now != plan:
            tell(context, now, f"Plan: {plan_in_words(game, now)}.")


def _holder_called(game: Game, clash: Clash, name: str) -> Plan:
    for holder in clash.holders:
        is_named = key(game.characters[holder.character].name) == key(name)
        if is_named and _can_share(game, clash, holder):
            return holder
    message = f"{name} has no standing plan with {clash.means.name} to take turns with."
    raise Refusal(message, "take_turns")


def _partners(game: Game, holder: Plan, means: str) -> list[Plan]:
    """The holder and whoever shares their place, with the next to have it first."""
    by_turn = {holder.turn: holder}
    for plan in in_order(game, game.plans.values()):
        if plan.uses(means) and plan.turns == holder.turns:
            by_turn.setdefault(plan.turn, plan)
    turns = sorted(by_turn, key=lambda turn: (turn - game.week) % holder.turns)
    return [by_turn[turn] for turn in turns]


def _while_waiting(plan: Plan, shared: str) -> Task | None:
    if plan.tasks:
        return plan.tasks[0]
    return plan.task.without(shared)


def _wait_with(game: Game, plan: Plan, task: Task | None) -> None:
    """Give a plan this task for between its turns, if it is of use and has a place."""
    if task is None or plan.character == task.teacher:
        return
    if task.skill and not _is_open_to(game, plan.character, task):
        return
    weeks = weeks_that_differ(game)
    held = capacity.claims_of(game, plan.character, weeks)
    game.put(replace(plan, waiting=task.stored()))
    if any(capacity.clashes(Holders(game), plan.character, weeks, held)):
        game.put(plan)


def _is_open_to(game: Game, character: str, task: Task) -> bool:
    hidden = bool(task.source) and not game.sources[task.source].known
    if hidden and not game.characters[character].npc:
        return False
    return spent(game, task.as_plan_of(character)) is None


def reclaim(context: ActionContext, gone: Plan) -> None:
    """Once a plan that took turns is gone, a last partner has the place every week."""
    game = context.game
    if gone.turns == 1:
        return
    for plan in in_order(game, game.plans.values()):
        shared = any(id and plan.uses(id) for id in gone.means)
        if plan.turns == 1 or not shared or plan.id == gone.id:
            continue
        weeks = weeks_that_differ(game)
        held = capacity.claims_of(game, plan.character, weeks)
        every_week = replace(plan, turns=1, turn=0, waiting={})
        game.put(every_week)
        if any(capacity.clashes(Holders(game), plan.character, weeks, held)):
            game.put(plan)
        else:
            text = f"Nobody shares it now, so it runs every {game.words.week}."
            tell(context, every_week, text)
