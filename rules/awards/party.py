"""One award for the whole party, which its players may have to place."""

from collections import Counter

from rules.awards import award
from rules.awards.adjust import move_for_each, refuse_repeated_names
from rules.basics import amounts
from rules.basics.refusals import NeedsInput, Refusal, Remedy
from rules.basics.wording import key
from rules.checks.requested import after_placing
from rules.engine.actions import AMOUNT, AwardParty, PartyAward, Place
from rules.engine.context import ActionContext
from rules.state.game import Game, by_name
from rules.state.records import PLACING, Character, Pending, Skill, Tally


def award_party(context: ActionContext, action: AwardParty) -> None:
    context.title = f"Award to the party: {give_to_all(context, action)}"


def give_to_all(
    context: ActionContext, asked: PartyAward, *, at_the_end: int | None = None
) -> str:
    """Give the award, and return it in words.

    `at_the_end` is its index among the awards that end a scenario.
    """
    characters = _recipients(context, asked)
    if asked.counter:
        if asked.what or asked.skill:
            raise Refusal("Award a counter or something else, not both.", "counter")
        purpose = AMOUNT if at_the_end is None else f"{AMOUNT} {at_the_end}"
        counter = context.counter(asked.counter)
        given = (asked.amount, asked.dice, asked.reason)
        earlier = len(context.entries)
        move_for_each(context, characters, counter, *given, purpose=purpose)
        for entry in context.entries[earlier:]:
            entry.facts["awarded"] = True
        return f"{amounts.in_words(asked.amount)} {counter.name}"

    rules = context.game.rules
    if not asked.what:
        raise Refusal("Say what the award is of.", "what")
    if not isinstance(asked.amount, int) or asked.dice:
        raise Refusal("Only a counter’s award is rolled. Give a number.", "amount")
    is_their_own = any(tally.name == asked.what for tally in rules.character_tallies)
    in_a_skill = bool(asked.skill) or not is_their_own
    tally = award.tally_called(rules, asked.what, in_a_skill=in_a_skill)
    if in_a_skill and not asked.skill:
        _leave_to_place(
            context, characters, tally, asked.amount, asked.reason, at_the_end
        )
        return f"{points(tally, asked.amount)} each, to place"

    skill = None
    if asked.skill:
        skill = context.usable_skill(asked.skill, asked.attribute)
    for character in characters:
        if (
            skill
            and _is_ticked(context.game, character, skill, tally)
            and asked.amount == 1
        ):
            context.note("award", f"Already {tally.label}.", character, skill)
        else:
            award.give(context, character, skill, tally, asked.amount, asked.reason)
    return award.in_words(skill, tally, asked.amount)


def _recipients(context: ActionContext, asked: PartyAward) -> list[Character]:
    if asked.characters is None:
        characters = context.game.party()
    else:
        refuse_repeated_names(asked.characters, "characters")
        characters = [context.in_play(name, "characters") for name in asked.characters]
    if not characters:
        raise Refusal("There is nobody to give it to.", "characters")
    return characters


def _is_ticked(game: Game, character: Character, skill: Skill, tally: Tally) -> bool:
    return tally.tick and bool(game.pool(character.id, skill.id)[tally.name])


def points(tally: Tally, amount: int) -> str:
    """So many of a tally, as in "3 XP" or "2 marks"."""
    one, several = tally.nouns or (tally.label, tally.label)
    return f"{amount} {one if amount == 1 else several}"


def _leave_to_place(
    context: ActionContext,
    characters: list[Character],
    tally: Tally,
    amount: int,
    reason: str,
    at_the_end: int | None,
) -> None:
    game = context.game
    most = game.rules.most_to_place
    if not 1 <= amount <= most:
        raise Refusal(f"Each player can be given from 1 to {most} to place.", "amount")
    closing = at_the_end is not None and tally.tick
    facts = {"what": tally.name, "amount": amount, "reason": reason, "closing": closing}
    for character in characters:
        if character.npc:
            message = f"{character.name} is an NPC, and has no player to place it."
            raise Refusal(message, "characters")
        id = context.new_id(PLACING, character.id, str(at_the_end))
        game.put(Pending(id, PLACING, character.id, "", game.week, dict(facts)))
        text = f"Has {points(tally, amount)} to place."
        context.note("award", text, character, working=reason)


def tally_to_place(game: Game, pending: Pending) -> Tally:
    return award.tally_called(game.rules, pending.facts["what"], in_a_skill=True)


def open_to_placing(game: Game, pending: Pending) -> list[Skill]:
    """Return the skills that can take the award: the sheet's, then standard ones.

    A standard skill that has yet to join the campaign has no id.
    """
    character = game.characters[pending.character]
    tally = tally_to_place(game, pending)
    listed = by_name(game.skills[id] for id in game.sheet(character.id))
    others = []
    for standard in game.rules.standard_skills:
        skill = game.named(Skill, standard.name) or standard
        if skill not in listed:
            others.append(skill)
    skills = []
    for skill in listed + others:
        usable = not skill.retired and game.rules.has_progress(skill)
        if usable and not _is_ticked(game, character, skill, tally):
            skills.append(skill)
    return skills


def place(context: ActionContext, action: Place) -> None:
    game = context.game
    pending = context.question(action.pending)
    if pending.kind != PLACING:
        raise Refusal("That is not an award to place.", "pending")
    character = game.characters[pending.character]
    tally = tally_to_place(game, pending)
    _refuse_the_wrong_number(action, tally, pending.facts["amount"])

    spelling = {key(name): name for name in action.skills}
    for name, times in Counter(map(key, action.skills)).items():
        skill = _skill_to_place_on(context, character, spelling[name])
        if tally.tick and (times > 1 or _is_ticked(game, character, skill, tally)):
            raise Refusal(f"{skill.name} can be {tally.label} only once.", "skills")
        award.give(context, character, skill, tally, times, pending.facts["reason"])
    if left := pending.facts["amount"] - len(action.skills):
        context.note("award", f"Gives up {points(tally, left)}.", character)
    game.drop(pending)
    after_placing(context, pending)
    context.title = f"{character.name} places {points(tally, len(action.skills))}"


def _refuse_the_wrong_number(action: Place, tally: Tally, amount: int) -> None:
    chosen = len(action.skills)
    if chosen > amount:
        message = f"That is {chosen}, and the award is {points(tally, amount)}."
        raise Refusal(message, "skills")
    if chosen < amount and not action.give_up_the_rest:
        remedy = Remedy("Give up the rest", {"give_up_the_rest": "true"})
        message = f"That leaves {points(tally, amount - chosen)} to place."
        raise NeedsInput(message, "skills", remedies=[remedy])


def _skill_to_place_on(
    context: ActionContext, character: Character, name: str
) -> Skill:
    """A player can name a skill of their sheet or a standard one. The GM, any."""
    game = context.game
    known = game.named(Skill, name)
    listed = known is not None and known.id in game.sheet(character.id)
    standard = any(key(each.name) == key(name) for each in game.rules.standard_skills)
    if not (context.viewer.gm or listed or standard):
        raise Refusal(f"{name} is not on {character.name}’s sheet.", "skills")
    skill = context.usable_skill(name, field="skills")
    if not game.rules.has_progress(skill):
        raise Refusal(f"{skill.name} cannot be improved that way.", "skills")
    return skill
