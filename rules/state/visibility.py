"""Who is looking or asking, and the game as they may see it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from rules.state.game import Game
from rules.state.records import HELD, Change, Character, Pool, Record, Source


@dataclass(frozen=True)
class Viewer:
    gm: bool = False
    characters: frozenset[str] = frozenset()

    def plays(self, character: Character) -> bool:
        """Whether they may act for this character."""
        return self.gm or (character.id in self.characters and not character.npc)

    def reads(self, game: Game, character: Character) -> bool:
        """Whether they may read this character's sheet and history."""
        return self.plays(character) or (
            character.known and (character.npc or game.rules.options.party_sheets)
        )

    def knows(self, game: Game, character: Character) -> bool:
        """A player also knows their own teachers, whose sheets may be closed to them."""
        return self.reads(game, character) or any(
            plan.uses(character.id) and self.plays(game.characters[plan.character])
            for plan in game.plans.values()
        )

    def types_dice(self, game: Game) -> bool:
        return self.gm or game.rules.options.player_dice

    def knows_source(self, source: Source) -> bool:
        return self.gm or source.known


GM = Viewer(gm=True)


def seen_by(game: Game, viewer: Viewer) -> Game:
    """A game holding only what this viewer may know. Everything that a player reaches is made from it."""
    return game if viewer.gm else game.with_only(_open_records(game, viewer))


def _open_records(game: Game, viewer: Viewer) -> Iterator[Record]:
    readable = {
        id: each for id, each in game.characters.items() if viewer.reads(game, each)
    }
    pools = [pool for id in readable for pool in game.sheet(id).values()]
    plans = [
        plan
        for plan in game.plans.values()
        if plan.character in readable and not readable[plan.character].npc
    ]
    sources = [
        replace(source, notes="") for source in game.sources.values() if source.known
    ]
    pending = [
        replace(each, hidden={})
        for each in game.pending.values()
        if each.kind != HELD and each.character in readable
    ]

    # A teacher whose sheet is closed or hidden shows only what their lessons rest on: their level in the subject and
    # in teaching, and the attribute that governs the subject.
    teachers: dict[str, Character] = {}
    teaching = game.teaching_skill()
    for plan in plans:
        subject = game.skills[plan.skill]
        for id in sorted({plan.teacher, plan.then_teacher}.difference(readable, [""])):
            teacher, sheet = game.characters[id], game.sheet(id)
            attributes = {
                name: value
                for name, value in teacher.attributes.items()
                if name == subject.attribute
            }
            shown = teachers.get(id) or Character(
                id, teacher.name, teacher.npc, teacher.known
            )
            teachers[id] = replace(shown, attributes=shown.attributes | attributes)
            taught = [
                skill for skill in (subject, teaching) if skill and skill.id in sheet
            ]
            pools.extend(Pool(id, skill.id, sheet[skill.id].level) for skill in taught)

    yield from (
        replace(each, notes="") if each.notes else each for each in readable.values()
    )
    yield from teachers.values()
    # A skill's name can be a secret too, so one shows only where something else that shows needs it.
    needed = {each.skill for group in (pools, plans, sources) for each in group}
    needed.update(id for each in pending for id in each.skills)
    yield from (skill for id, skill in game.skills.items() if id in needed)
    for group in (pools, sources, plans, pending):
        yield from group


def players_would_notice(game: Game, changes: list[Change]) -> bool:
    """Whether changes just made to the game alter what any player can see of it."""
    if all(
        getattr(change.after or change.before, "kind", "") == HELD for change in changes
    ):
        return False

    def as_seen() -> dict[tuple[str, str], Record]:
        everyone = Viewer(characters=frozenset(game.characters))
        return {
            (record.record_type, record.id): record
            for record in seen_by(game, everyone).records()
        }

    after, savepoint = as_seen(), game.savepoint()
    game.apply(change.reversed() for change in changes)
    before = as_seen()
    game.rewind(savepoint)
    return before != after
