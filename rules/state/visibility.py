"""Who is looking or asking, and the game as they may see it."""

from dataclasses import dataclass, replace
from typing import TypeVar

from rules.state.game import Game
from rules.state.records import (
    HELD,
    Booking,
    Change,
    Character,
    Counter,
    Pending,
    Plan,
    Pool,
    Project,
    Record,
    SecondChance,
    Skill,
    Source,
)

Charging = TypeVar("Charging", Character, Source, Project)
ASK_THE_GM = "Only the GM can tell whether that would be enough."


@dataclass(frozen=True)
class Viewer:
    gm: bool = False
    characters: frozenset[str] = frozenset()

    def plays(self, character: Character) -> bool:
        """Return whether they may act for this character."""
        return self.gm or (character.id in self.characters and not character.npc)

    def reads(self, game: Game, character: Character) -> bool:
        """Return whether they may read this character's sheet and history."""
        if self.plays(character):
            return True
        return character.known and (character.npc or game.rules.options.party_sheets)

    def knows(self, game: Game, character: Character) -> bool:
        """Return whether they know that this character exists."""
        if self.reads(game, character):
            return True
        # A player also knows their own teachers, whose sheets may be closed to them.
        for plan in game.every_plan():
            if plan.uses(character.id) and self.plays(game.characters[plan.character]):
                return True
        return False

    def types_dice(self, game: Game) -> bool:
        return self.gm or game.rules.options.player_dice

    def knows_source(self, source: Source) -> bool:
        return self.gm or source.known


GM = Viewer(gm=True)


def seen_by(game: Game, viewer: Viewer) -> Game:
    """Return a game that holds only what this viewer may know.

    Everything that a player reaches is made from it.
    """
    if viewer.gm:
        return game
    return game.with_only(_open_records(game, viewer))


def _open_records(game: Game, viewer: Viewer) -> list[Record]:
    readable = _readable_characters(game, viewer)
    players = {id for id, character in readable.items() if not character.npc}
    intended = [plan for plan in game.every_plan() if plan.character in players]
    teachers, teachers_pools = _closed_teachers(game, intended, readable)
    characters = [*readable.values(), *teachers]
    pools: list[Pool] = []
    for id in readable:
        pools.extend(game.sheet(id).values())
    pools.extend(teachers_pools)
    sources = _open_sources(game)
    plans = [plan for plan in game.plans.values() if plan.character in players]
    bookings = _open_bookings(game, players, {each.id for each in characters})
    projects = _open_projects(game, players)
    questions = _open_questions(game, readable)
    chances = _open_second_chances(game, readable)

    # A skill's name can be a secret too, so it shows only if an open record needs it.
    needed = {pool.skill for pool in pools}
    needed.update(plan.skill for plan in intended)
    needed.update(source.skill for source in sources)
    needed.update(chance.skill for chance in chances)
    about_skills: list[Pending | Project] = [*questions, *projects]
    for record in about_skills:
        needed.update(record.skills)
    needed.update(_changed_standard_skills(game))
    skills = [skill for skill in game.skills.values() if skill.id in needed]
    counters = _open_counters(game, characters, sources, projects)

    sheets: list[Record] = [*characters, *skills, *counters, *pools, *sources]
    return [*sheets, *plans, *bookings, *projects, *questions, *chances]


def _without_a_hidden_fee(game: Game, record: Charging) -> Charging:
    if record.fee and game.counters[record.fee_counter].hidden:
        return replace(record, fee=0, fee_counter="")
    return record


def _open_bookings(game: Game, players: set[str], known: set[str]) -> list[Booking]:
    """Of anybody else who is known, only the weeks away show. They stop lessons."""
    bookings = []
    for booking in game.bookings.values():
        known_to_be_away = booking.away and booking.character in known
        if booking.character in players or known_to_be_away:
            bookings.append(booking)
    return bookings


def _open_projects(game: Game, players: set[str]) -> list[Project]:
    projects = []
    for project in game.projects.values():
        if project.character not in players:
            continue
        counter = game.counters.get(project.reward.counter)
        if counter and counter.hidden:
            project = replace(project, award={})
        if project.source:
            project = replace(project, source=project.source | {"notes": ""})
        projects.append(_without_a_hidden_fee(game, project))
    return projects


def _changed_standard_skills(game: Game) -> list[str]:
    """Return the ids of the game's standard skills that the GM has changed.

    Their names are no secret, and a sheet tells its player their base chances.
    """
    ids = []
    for standard in game.rules.standard_skills:
        skill = game.named(Skill, standard.name)
        if skill is None:
            continue
        same_tallies = skill.tallies == standard.tallies
        if skill.retired or skill.attribute != standard.attribute or not same_tallies:
            ids.append(skill.id)
    return ids


def _readable_characters(game: Game, viewer: Viewer) -> dict[str, Character]:
    """Return, by id, those whose sheets are open, without what is the GM's alone."""
    hidden = {id for id, counter in game.counters.items() if counter.hidden}
    readable = {}
    for id, character in game.characters.items():
        if not viewer.reads(game, character):
            continue
        if character.notes:
            character = replace(character, notes="")
        if hidden and not hidden.isdisjoint(character.counters):
            values = character.counters
            shown = {each: values[each] for each in values if each not in hidden}
            character = replace(character, counters=shown)
        readable[id] = _without_a_hidden_fee(game, character)
    return readable


def _open_counters(
    game: Game,
    characters: list[Character],
    sources: list[Source],
    projects: list[Project],
) -> list[Counter]:
    """A counter's name can be a secret too, so it shows only if something needs it."""
    if not game.counters:
        return []
    needed = {source.fee_counter for source in sources}
    for character in characters:
        needed.update(character.counters)
        needed.add(character.fee_counter)
    for project in projects:
        needed.update((project.fee_counter, project.reward.counter))
    return [counter for counter in game.counters.values() if counter.id in needed]


def _open_second_chances(
    game: Game, readable: dict[str, Character]
) -> list[SecondChance]:
    chances = []
    for chance in game.second_chances.values():
        if chance.character in readable:
            chances.append(as_a_player_sees(chance))
    return chances


def as_a_player_sees(chance: SecondChance) -> SecondChance:
    if chance.cost_is_secret:
        return replace(chance, no_sale=ASK_THE_GM, cost=0, setup={})
    return replace(chance, setup={})


def _open_sources(game: Game) -> list[Source]:
    sources = []
    for source in game.sources.values():
        if source.known:
            sources.append(_without_a_hidden_fee(game, replace(source, notes="")))
    return sources


def _open_questions(game: Game, readable: dict[str, Character]) -> list[Pending]:
    questions = []
    for pending in game.pending.values():
        if pending.kind != HELD and pending.character in readable:
            questions.append(replace(pending, hidden={}))
    return questions


def _closed_teachers(
    game: Game, plans: list[Plan], readable: dict[str, Character]
) -> tuple[list[Character], list[Pool]]:
    """Return what shows of these plans' teachers whose sheets are closed or hidden.

    That is only what their lessons rest on: their level in the subject and in
    teaching, the attribute that governs the subject, and their fee.
    """
    teachers: dict[str, Character] = {}
    pools = []
    teaching = game.teaching_skill()
    for plan in plans:
        subject = game.skills[plan.skill]
        for id in sorted({plan.teacher, plan.then_teacher}):
            if not id or id in readable:
                continue
            teacher = game.characters[id]
            if id not in teachers:
                bare = Character(id, teacher.name, teacher.npc, teacher.known)
                bare = replace(bare, fee=teacher.fee, fee_counter=teacher.fee_counter)
                teachers[id] = _without_a_hidden_fee(game, bare)
            if subject.attribute in teacher.attributes:
                governing = {subject.attribute: teacher.attributes[subject.attribute]}
                shown = teachers[id]
                teachers[id] = replace(shown, attributes=shown.attributes | governing)
            sheet = game.sheet(id)
            for skill in (subject, teaching):
                if skill and skill.id in sheet:
                    pools.append(Pool(id, skill.id, sheet[skill.id].level))
    return list(teachers.values()), pools


def players_would_notice(game: Game, changes: list[Change]) -> bool:
    """Return whether changes just made to the game alter what any player can see."""
    if all(_is_held_result(change) for change in changes):
        return False
    after = _seen_by_any_player(game)
    savepoint = game.savepoint()
    game.apply(change.reversed() for change in changes)
    before = _seen_by_any_player(game)
    game.rewind(savepoint)
    return before != after


def _is_held_result(change: Change) -> bool:
    record = change.after or change.before
    return isinstance(record, Pending) and record.kind == HELD


def _seen_by_any_player(game: Game) -> dict[tuple[str, str], Record]:
    everyone = Viewer(characters=frozenset(game.characters))
    records = seen_by(game, everyone).records()
    return {(record.record_type, record.id): record for record in records}
