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
    tally = tally_called(game.rules, action.what, in_a_skill=skill is not None)
    give(context, character, skill, tally, action.amount, action.reason)
    context.title = (
        f"Award to {character.name}: {in_words(skill, tally, action.amount)}"
    )


def give(
    context: ActionContext,
    character: Character,
    skill: Skill | None,
    tally: Tally,
    amount: int,
    reason: str,
) -> None:
    """Add to a tally of one skill or, without a skill, to the character's own."""
    if not amount:
        raise Refusal("Give an amount other than 0.", "amount")
    savepoint = context.game.savepoint()
    if skill:
        _award_in_skill(context, character, skill, tally, amount)
    else:
        _award_to_character(context, character, tally, amount)
    tell_differences(context, context.game.changes(savepoint), "award", because=reason)


def in_words(skill: Skill | None, tally: Tally, amount: int) -> str:
    text = f"{signed(amount)} {tally.label}"
    if skill:
        text += f" in {skill.name}"
    return text


def tally_called(rules: AnySheetRules, what: str, *, in_a_skill: bool) -> Tally:
    level = Tally("level", rules.words.level, rules.levels[0], rules.levels[-1])
    level = level._replace(nouns=("point", "points"))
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
