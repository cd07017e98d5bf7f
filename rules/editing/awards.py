"""The GM's awards: so much more of any number, with a reason."""

from rules.basics.refusals import Refusal
from rules.basics.wording import number, signed
from rules.engine.actions import Award
from rules.engine.context import ActionContext
from rules.engine.describe_changes import tell_differences
from rules.state.records import Tallied, Tally


def award(context: ActionContext, action: Award) -> None:
    game, rules = context.game, context.game.rules
    character = context.in_play(action.character)
    skill = (
        context.usable_skill(action.skill, action.attribute) if action.skill else None
    )
    level = Tally("level", rules.words.level, rules.levels[0], rules.levels[-1])
    tallies = {
        tally.name: tally
        for tally in (
            (level, *rules.pool_tallies) if skill else rules.character_tallies
        )
    }
    if not (tally := tallies.get(action.what)):
        if not skill and (
            action.what == "level"
            or any(action.what == each.name for each in rules.pool_tallies)
        ):
            raise Refusal(f"Say which {rules.words.skill} it is for.", "skill")
        raise Refusal(f"There is no “{action.what}” to award here.", "what")
    if not action.amount:
        raise Refusal("Give an amount other than 0.", "amount")
    savepoint = game.savepoint()
    if skill:
        pool = game.pool(character.id, skill.id)
        if tally.tick:
            _refuse_second_tick(
                tally,
                pool[tally.name],
                action.amount,
                f"{character.name}’s {skill.name}",
            )
        pool = rules.awarded(pool, tally.name, action.amount)
        _refuse_out_of_range(tally, pool)
        if problem := rules.pool_problem(pool):
            raise Refusal(problem[1], "amount")
        game.put(pool)
    else:
        character = rules.awarded_to(character, tally.name, action.amount)
        _refuse_out_of_range(tally, character)
        if (
            (problem := rules.character_problem(character))
            and problem[0] == tally.name
            and not context.dice.replaying
        ):
            raise Refusal(problem[1], "amount")
        game.put(character)
    context.title = f"Award to {character.name}: {signed(action.amount)} {tally.label}{f' in {skill.name}' if skill else ''}"
    tell_differences(context, game.changes(savepoint), "award", because=action.reason)


def _refuse_second_tick(tally: Tally, ticked: int, amount: int, what: str) -> None:
    if abs(amount) > 1:
        raise Refusal(
            f"{what} is either {tally.label} or not, so give 1 or −1.", "amount"
        )
    if ticked and amount > 0:
        raise Refusal(f"{what} is already {tally.label}.", "amount")
    if not ticked and amount < 0:
        raise Refusal(f"{what} is not {tally.label}.", "amount")


def _refuse_out_of_range(tally: Tally, record: Tallied) -> None:
    value = record[tally.name]
    if not tally.low <= value <= tally.high:
        runs = f"it runs from {number(tally.low)} to {tally.high:,}"
        raise Refusal(
            f"That would make {tally.label} {number(value)}, and {runs}.", "amount"
        )
