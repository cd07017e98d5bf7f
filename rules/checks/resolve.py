"""Checks, alone, opposed or in a group: the dice give an outcome, and the outcome gives the learning."""

from typing import Any

from rules.basics.dice import Roll, Throw
from rules.basics.refusals import Refusal
from rules.basics.wording import key, listing, spoken
from rules.engine.actions import Check, GroupCheck, Opponent
from rules.engine.context import ActionContext
from rules.engine.ruleset import AnyRuleset, Result, Side, Veil, ruleset_of
from rules.state.records import HELD, Pending, Pool, Skill

BY_THE_GM = "The GM gave the outcome"


def regraded(outcome: str, rolled: str) -> str:
    return f"; regraded from {spoken(rolled)}" if outcome != rolled else ""


def remark(
    roll: Roll, throw: Throw, given: str | None = None, rival: Side | None = None
) -> str:
    """Why an outcome is not what the dice say: the GM regraded it, or a correction left it standing."""
    rolled = roll.outcome(throw.faces)
    if rival and rival.hidden:
        # What it would now be would tell the players that their hidden opponent has changed.
        rolled = throw.outcome
    if given or throw.outcome == rolled:
        return regraded(given or rolled, rolled)
    return f"; stands as first told, though it would now be a {spoken(rolled)}"


def follows(roll: Roll, throw: Throw, outcome: str, roller: Side) -> str:
    """The same, for the opponent's entry."""
    rolled = throw.outcome if roller.hidden else roll.outcome(throw.faces)
    return "" if outcome == rolled else "; the outcome is the GM’s call"


def against(opponent: Side, rolled: str, made_of: str = "") -> str:
    """What one side's entry says of the other. A character has an entry of their own, unless they are hidden."""
    if opponent.character is None:
        return f", against {rolled} {made_of}".rstrip()
    return f", against {'an opponent' if opponent.hidden else rolled}"


def as_given(
    side: Side, outcome: str, rival: Side | None, theirs: str, **facts: int
) -> list[Result]:
    """The results of a check that the GM settles with no dice."""
    return [
        each.result(given, (), BY_THE_GM, **facts)
        for each, given in ((side, outcome), (rival, theirs))
        if each
    ]


def refuse_unknown_outcome(context: ActionContext, outcome: str | None) -> None:
    outcomes = context.game.rules.outcomes
    if outcome and outcome not in outcomes:
        raise Refusal(f"The outcome is one of {listing(outcomes, 'or')}.", "outcome")


def resolve_check(context: ActionContext, check: Check) -> None:
    run_check(context, check)
    context.title = title_of(context)


def resolve_group_check(context: ActionContext, group: GroupCheck[Any]) -> None:
    refuse_repeats(group.checks)
    for index, check in enumerate(group.checks):
        run_check(context, check, f"checks:{index}:")
    context.title = title_of(context)


def title_of(context: ActionContext) -> str:
    """Who rolled what. A title is public unless everything is secret, so it is made from what the table heard."""
    rolled = [entry for entry in context.entries if entry.subject]
    told = [entry for entry in rolled if not entry.secret] or rolled
    who, what = (
        list(dict.fromkeys(each.who for each in told)),
        list(dict.fromkeys(each.subject for each in told)),
    )
    most = 2 if context.game.rules.options.party_sheets else 1
    rollers = listing(who) if len(who) <= most else "The group"
    return f"{rollers}: {listing(what) if len(what) <= most else 'several rolls'}"


def refuse_repeats(checks: list[Check]) -> None:
    if len({key(check.character) for check in checks}) < len(checks):
        raise Refusal("Each character rolls once in a group check.", "checks")


def run_check(
    context: ActionContext,
    check: Check,
    prefix: str = "",
    veil: Veil = "open",
    *,
    requested: bool = False,
) -> None:
    """`prefix` is where this check's fields sit in the action."""
    rules = ruleset_of(context.game)
    refuse_unknown_outcome(context, check.outcome)
    side = _own_side(context, check, "secret" if check.secret else veil, prefix)
    # A die asked for afterwards would tell how a hidden roll went, or give the opponent a second roll.
    ask_first = side.veil != "open" or (requested and check.rival is not None)
    _hand_over(context, check, side, check.dice, f"{prefix}dice", ask_first)
    rival = None
    if check.rival:
        rival = _rival_side(context, check.rival, side)
        _hand_over(
            context,
            check,
            rival,
            check.rival.faces,
            f"{prefix}opponent:dice",
            ask_first,
        )
    results = rules.roll(context, check, side, rival)
    for result in results:
        if rival:
            result.facts["opposed"] = True
        if result.character:
            settle(context, result)
    for each in (side, rival):
        if (
            each
            and each.character
            and (notice := rules.notice(context.game, each.character))
        ):
            context.note("notice", notice, each.character, secret=each.veil == "secret")


def skill_of(context: ActionContext, check: Check) -> Skill:
    """A check that is a skill's first use also says what the campaign should know of it."""
    new = context.game.named(Skill, check.skill) is None
    skill = context.usable_skill(check.skill, check.attribute)
    if new and check.about_the_skill:
        context.game.put(skill := skill.but(**check.about_the_skill))
    return skill


def _hand_over(
    context: ActionContext,
    check: Check,
    side: Side,
    faces: list[int],
    field: str,
    ask_first: bool,
) -> None:
    rules = ruleset_of(context.game)
    context.dice.give(side.label, faces, largest=rules.largest_die, field=field)
    if not faces:
        return
    context.dice.refuse_beyond(
        side.label, rules.dice_for(check) + rules.further_dice(check)
    )
    if ask_first:
        learns = side.character is not None and not side.character.npc
        further = rules.further_dice(check, faces) if learns else ()
        context.dice.ask_ahead(
            side.label,
            rules.dice_for(check) + further,
            rules.why_further_dice if further else "",
        )


def _own_side(context: ActionContext, check: Check, veil: Veil, prefix: str) -> Side:
    character = context.in_play(check.character, f"{prefix}character")
    skill = skill_of(context, check)
    level = context.game.pool(character.id, skill.id).level
    return Side(
        character,
        skill,
        level,
        check.modifier,
        context.label(character, None, "check"),
        veil,
    )


def _rival_side(context: ActionContext, opponent: Opponent, side: Side) -> Side:
    label = side.label._replace(purpose="opponent")
    veil: Veil = "open" if side.veil == "open" else "secret"
    if opponent.character is None:
        if opponent.score is None:
            raise Refusal(
                "Name the opponent, or give their score.", "opponent:character"
            )
        return Side(None, None, opponent.score, opponent.modifier, label, veil)
    # The GM chose the opponent, so a player who answers for this check need not know them.
    character = ActionContext(context.game, context.dice).in_play(
        opponent.character, "opponent:character"
    )
    if character is side.character:
        raise Refusal(
            f"{character.name} cannot be their own opponent.", "opponent:character"
        )
    skill = (
        context.usable_skill(opponent.skill, opponent.attribute, "opponent:skill")
        if opponent.skill
        else side.skill
    )
    assert skill
    level = (
        context.game.pool(character.id, skill.id).level
        if opponent.score is None
        else opponent.score
    )
    return Side(character, skill, level, opponent.modifier, label, veil)


def settle(context: ActionContext, result: Result) -> None:
    """Learn from a result now, or hold it if the table may not hear it yet."""
    if result.veil == "open":
        learn_from(context, result, ruleset_of(context.game))
    else:
        _hold(context, result)


def learn_from(context: ActionContext, result: Result, rules: AnyRuleset) -> None:
    """`rules` are those that were in force when the dice were rolled."""
    game = context.game
    character, skill = game.characters[result.character], game.skills[result.skill]
    was = game.pool(character.id, skill.id)
    text = (
        "NPCs do not advance by themselves."
        if character.npc
        else rules.learn(context, result, character, skill)
    )
    _note_result(context, result, text, was=was)
    if not character.npc:
        rules.afterwards(context, result, character, skill)


def _note_result(
    context: ActionContext,
    result: Result,
    text: str,
    *,
    was: Pool | None = None,
    secret: bool = False,
) -> None:
    character, skill = (
        context.game.characters[result.character],
        context.game.skills[result.skill],
    )
    entry = context.note(
        "check", text, character, skill, dice=result.dice, was=was, secret=secret
    )
    entry.working, entry.outcome = result.working, result.outcome
    entry.facts = ruleset_of(context.game).facts_of(result)


def _hold(context: ActionContext, result: Result) -> None:
    game = context.game
    character, skill = game.characters[result.character], game.skills[result.skill]
    hidden = {
        "action": context.id,
        "order": context.next_held(),
        "outcome": result.outcome,
        "dice": [list(die) for die in result.dice],
        "working": result.working,
        "facts": result.facts,
        "unused": context.dice.take_unused(result.label),
        "options": game.options,
    }
    game.put(
        Pending(
            context.id_for_held(character.id),
            HELD,
            character.id,
            skill.id,
            game.week,
            hidden=hidden,
        )
    )
    text = "Its learning is held until it is revealed."
    _note_result(context, result, text, secret=True)
    if result.veil == "hidden_target":
        kept = f", and kept the {face}" if (face := result.facts.get("kept")) else ""
        context.note(
            "roll",
            f"Rolled against a hidden target{kept}.",
            character,
            skill,
            dice=result.dice,
        )
