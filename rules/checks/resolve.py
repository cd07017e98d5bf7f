"""Checks, alone, opposed or in a group.

The dice give an outcome, and the outcome gives the learning.
"""

from typing import Any

from rules.basics.dice import Roll, Throw
from rules.basics.refusals import Refusal
from rules.basics.wording import key, listing, spoken
from rules.checks.open_chances import open_second_chance, setup_of
from rules.checks.sides import dice_of, own_side, rival_side
from rules.engine.actions import Check, GroupCheck
from rules.engine.context import ActionContext
from rules.engine.ruleset import AnyRuleset, Result, Side, Veil, ruleset_of
from rules.state.game import Game
from rules.state.records import HELD, Pending, Pool, Skill

BY_THE_GM = "The GM gave the outcome"
# An attribute or a counter learns nothing, and that needs no saying.
NOT_A_SKILL = ""


def regraded(outcome: str, rolled: str) -> str:
    if outcome == rolled:
        return ""
    return f"; regraded from {spoken(rolled)}"


def remark(
    roll: Roll, throw: Throw, given: str | None = None, rival: Side | None = None
) -> str:
    """Return why an outcome is not what the dice say, if it is not.

    Either the GM regraded it, or a correction left it standing.
    """
    rolled = roll.outcome(throw.faces)
    if rival and rival.hidden:
        # A new outcome would tell the players that their hidden opponent has changed.
        rolled = throw.outcome
    if given or throw.outcome == rolled:
        return regraded(given or rolled, rolled)
    return f"; stands as first told, though it would now be a {spoken(rolled)}"


def follows(roll: Roll, throw: Throw, outcome: str, roller: Side) -> str:
    """Return a remark for the opponent's entry, if the dice did not decide it."""
    rolled = throw.outcome
    if not roller.hidden:
        rolled = roll.outcome(throw.faces)
    if outcome == rolled:
        return ""
    return "; the outcome is the GM’s call"


def against(opponent: Side, rolled: str, made_of: str = "") -> str:
    """Return what one side's entry says of the other.

    `made_of` is shown only for a bare score, since a character has their own entry.
    """
    if opponent.hidden:
        return ", against an opponent"
    if opponent.character is None:
        return f", against {rolled} {made_of}".rstrip()
    return f", against {rolled}"


def as_given(
    side: Side, outcome: str, rival: Side | None, theirs: str, **facts: int
) -> list[Result]:
    """Return the results of a check that the GM settles with no dice."""
    results = [side.result(outcome, (), BY_THE_GM, **facts)]
    if rival:
        results.append(rival.result(theirs, (), BY_THE_GM, **facts))
    return results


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
    """Return a title that says who rolled what.

    A title is public unless every entry is secret, so it is made from the open ones.
    """
    rolled = [entry for entry in context.entries if entry.subject]
    shown = [entry for entry in rolled if not entry.secret] or rolled
    most = 1
    if context.game.rules.options.party_sheets:
        most = 2
    who = _few_names([entry.who for entry in shown], most, "The group")
    what = _few_names([entry.subject for entry in shown], most, "several rolls")
    return f"{who}: {what}"


def _few_names(names: list[str], most: int, otherwise: str) -> str:
    """List each name once, unless there are too many."""
    distinct = dict.fromkeys(names)
    if len(distinct) > most:
        return otherwise
    return listing(distinct)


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
    """Roll one check, and learn from or hold each side's result.

    `prefix` is where this check's fields sit in the action.
    """
    rules = ruleset_of(context.game)
    refuse_unknown_outcome(context, check.outcome)
    if check.secret:
        veil = "secret"
    side = own_side(context, check, veil, prefix)
    # A die asked for afterwards would tell how a hidden roll went, or give the
    # opponent a second roll.
    ask_first = veil != "open" or (requested and check.rival is not None)
    hand_over(context, check, side, check.dice, f"{prefix}dice", ask_first)
    rival = None
    if check.rival:
        rival = rival_side(context, check.rival, side)
        field = f"{prefix}opponent:dice"
        hand_over(context, check, rival, check.rival.faces, field, ask_first)

    results = rules.roll(context, check, side, rival)
    for result, roller in zip(results, (side, rival), strict=False):
        assert roller
        result = completed(result, roller, opposed=rival is not None)
        if rules.has_second_chances and roller is side:
            result = result._replace(setup=setup_of(check, side, rival, results))
        if roller.unseen:
            # There is nothing to learn, and nothing that could be revealed.
            note_result(context, result, NOT_A_SKILL, secret=True)
        elif result.character:
            settle(context, result)

    for roller in (side, rival):
        if roller is None or roller.character is None:
            continue
        if notice := rules.notice(context.game, roller.character):
            secret = roller.veil == "secret"
            context.note("notice", notice, roller.character, secret=secret)


def completed(result: Result, roller: Side, *, opposed: bool) -> Result:
    """Return the ruleset's result with what the engine knows of it."""
    if opposed:
        result.facts["opposed"] = True
    if roller.skill and not roller.rolls_a_skill:
        return result._replace(subject=roller.skill.name)
    return result


def hand_over(
    context: ActionContext,
    check: Check,
    side: Side,
    faces: list[int],
    field: str,
    ask_first: bool,
) -> None:
    """Give one side's typed faces to the dice.

    With `ask_first`, any dice that the learning will need must be typed now too.
    """
    rules = ruleset_of(context.game)
    context.dice.give(side.label, faces, largest=rules.largest_die, field=field)
    if not faces:
        return
    check_dice = dice_of(context.game, check, side.extra_dice)
    context.dice.refuse_beyond(side.label, check_dice + rules.further_dice(check))
    if not ask_first:
        return
    further: tuple[int, ...] = ()
    if side.character and not side.character.npc and side.rolls_a_skill:
        further = rules.further_dice(check, faces)
    prompt = rules.why_further_dice if further else ""
    tens = bool(side.extra_dice)
    context.dice.ask_ahead(side.label, check_dice + further, prompt, tens=tens)


def settle(context: ActionContext, result: Result) -> None:
    """Learn from a result now, or hold it if the players may not hear it yet."""
    if result.veil == "open":
        learn_from(context, result, ruleset_of(context.game))
    else:
        _hold(context, result)


def learn_from(
    context: ActionContext, result: Result, rules: AnyRuleset, rolled_in: str = ""
) -> None:
    """Apply a result's learning, by the rules that held when the dice were rolled.

    `rolled_in` is the action that made the check, if that was an earlier one.
    """
    game = context.game
    character = game.characters[result.character]
    subject = rolled_skill(game, result)
    if not result.skill:
        note_result(context, result, NOT_A_SKILL)
    elif character.npc:
        was = game.pool(character.id, subject.id)
        note_result(context, result, "NPCs do not advance by themselves.", was=was)
    else:
        was = game.pool(character.id, subject.id)
        text = rules.learn(context, result, character, subject)
        note_result(context, result, text, was=was)
        rules.afterwards(context, result, character, subject)
    if result.setup and rules.options == game.rules.options:
        open_second_chance(context, result, subject, rolled_in or context.id)


def rolled_skill(game: Game, result: Result) -> Skill:
    """Return what was rolled. An attribute or a counter is a skill with no id."""
    if result.skill:
        return game.skills[result.skill]
    return game.stand_in(result.character, result.subject)


def note_result(
    context: ActionContext,
    result: Result,
    text: str,
    *,
    was: Pool | None = None,
    secret: bool = False,
) -> None:
    game = context.game
    entry = context.note(
        "check",
        text,
        game.characters[result.character],
        rolled_skill(game, result),
        dice=result.dice,
        working=result.working,
        outcome=result.outcome,
        was=was,
        secret=secret,
    )
    entry.facts = ruleset_of(game).facts_of(result)


def _hold(context: ActionContext, result: Result) -> None:
    """Keep a result for `rules.checks.secret` to release."""
    game = context.game
    character = game.characters[result.character]
    skill = rolled_skill(game, result)
    hidden: dict[str, Any] = {
        "action": context.id,
        "order": context.next_held(),
        "outcome": result.outcome,
        "dice": [list(die) for die in result.dice],
        "working": result.working,
        "facts": result.facts,
        "unused": context.dice.take_unused(result.label),
        "options": game.options,
    }
    if result.subject:
        hidden["subject"] = result.subject
    if result.setup:
        hidden["setup"] = result.setup.model_dump(exclude_defaults=True)
    id = context.id_for_held(character.id)
    game.put(Pending(id, HELD, character.id, skill.id, game.week, hidden=hidden))
    text = "Its learning is held until it is revealed."
    if result.subject:
        text = "It is held until it is revealed."
    note_result(context, result, text, secret=True)
    if result.veil == "hidden_target":
        text = "Rolled against a hidden target"
        if face := result.facts.get("kept"):
            text += f", and kept the {face}"
        entry = context.note("roll", f"{text}.", character, skill, dice=result.dice)
        if result.facts.get("extra_dice") and face:
            entry.facts = {"kept": face}
