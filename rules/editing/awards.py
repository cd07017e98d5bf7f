"""The GM's awards: so much more of any number, with a reason."""

from rules.basics.refusals import Refusal
from rules.basics.wording import number, signed
from rules.engine.actions import Award
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.state.records import Character, Skill, Tallied, Tally
from rules.state.sheet_rules import AnySheetRules


def award(context: ActionContext, action: Award) -> None:
    game = context.game
    character = context.in_play(action.character)
    skill = None
    if action.skill:
        skill = context.usable_skill(action.skill, action.attribute)
    tally = _tally_called(game.rules, action.what, in_a_skill=skill is not None)
    if not action.amount:
        raise Refusal("Give an amount other than 0.", "amount")

    savepoint = game.savepoint()
    context.title = f"Award to {character.name}: {signed(action.amount)} {tally.label}"
    if skill:
        _award_in_skill(context, character, skill, tally, action.amount)
        context.title += f" in {skill.name}"
    else:
        _award_to_character(context, character, tally, action.amount)
    tell_differences(context, game.changes(savepoint), "award", because=action.reason)


def _tally_called(rules: AnySheetRules, what: str, *, in_a_skill: bool) -> Tally:
    level = Tally("level", rules.words.level, rules.levels[0], rules.levels[-1])
    of_a_skill = {tally.name: tally for tally in (level, *rules.pool_tallies)}
    of_a_character = {tally.name: tally for tally in rules.character_tallies}
    tallies = of_a_skill if in_a_skill else of_a_character
    if what in tallies:
        return tallies[what]
    if what in of_a_skill:
        raise Refusal(f"Say which {rules.words.skill} it is for.", "skill")
    raise Refusal(f"There is no “{what}” to award here.", "what")


def _award_in_skill(
    context: ActionContext,
    character: Character,
    skill: Skill,
    tally: Tally,
    amount: int,
) -> None:
    game = context.game
    pool = game.pool(character.id, skill.id)
    if tally.tick:
        whose = f"{character.name}’s {skill.name}"
        _refuse_second_tick(tally, pool[tally.name], amount, whose)
    pool = game.rules.awarded(pool, tally.name, amount)
    _refuse_out_of_range(tally, pool)
    if problem := game.rules.pool_problem(pool):
        _, why = problem
        raise Refusal(why, "amount")
    game.put(pool)


def _award_to_character(
    context: ActionContext, character: Character, tally: Tally, amount: int
) -> None:
    game = context.game
    character = game.rules.awarded_to(character, tally.name, amount)
    _refuse_out_of_range(tally, character)
    if problem := game.rules.character_problem(character):
        field, why = problem
        if field == tally.name and not context.dice.replaying:
            raise Refusal(why, "amount")
    game.put(character)


def _refuse_second_tick(tally: Tally, ticked: int, amount: int, what: str) -> None:
    if abs(amount) > 1:
        message = f"{what} is either {tally.label} or not, so give 1 or −1."
        raise Refusal(message, "amount")
    if ticked and amount > 0:
        raise Refusal(f"{what} is already {tally.label}.", "amount")
    if not ticked and amount < 0:
        raise Refusal(f"{what} is not {tally.label}.", "amount")


def _refuse_out_of_range(tally: Tally, record: Tallied) -> None:
    value = record[tally.name]
    if not tally.low <= value <= tally.high:
        runs = f"it runs from {number(tally.low)} to {tally.high:,}"
        message = f"That would make {tally.label} {number(value)}, and {runs}."
        raise Refusal(message, "amount")
