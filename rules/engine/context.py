"""One action being played: the game, the dice, the asker, and the account so far."""

from collections import Counter
from dataclasses import dataclass, field
from hashlib import blake2b

from rules.basics import limits
from rules.basics.dice import Dice, Die, Label
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.basics.refusals import Forbidden, Refusal
from rules.basics.wording import key
from rules.engine.entries import Entry
from rules.engine.names import Ids
from rules.state.game import Game
from rules.state.records import HELD, Character, Pending, Pool, Skill, Source
from rules.state.visibility import GM, Viewer


@dataclass
class ActionContext:
    game: Game
    dice: Dice
    id: str = ""
    viewer: Viewer = GM
    # Set while a correction replays a run, which then passes the weeks that it really passed.
    weeks_narrated: int | None = None
    progress_bar: ProgressBar = UNWATCHED
    # While it is played again, the ids that it gave to what it made.
    ids: Ids = field(default_factory=dict)
    title: str = ""
    entries: list[Entry] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.first_week = self.game.week
        self._attributes: dict[str, str] = {}
        self._last_held = 0
        self._held_counts: Counter[str] = Counter()

    def new_id(self, *parts: str) -> str:
        """Opaque, yet the same each time that this action is replayed, so later actions still find the thing."""
        return derive_id(self.id, *parts)

    def id_for(self, record_type: str, name: str) -> str:
        """For a new character, skill or source."""
        # A skill's follows from its name alone, so it cannot tell that a secret check used the skill first.
        fresh = (
            derive_id("skill", key(name))
            if record_type == Skill.record_type
            else self.new_id(record_type, key(name))
        )
        id = self.ids.get((record_type, key(name)), fresh)
        while self.game.record(record_type, id):
            id = derive_id(id)
        return id

    def id_for_held(self, character: str) -> str:
        self._held_counts[character] += 1
        which = f"{character} {self._held_counts[character]}"
        return self.ids.get((HELD, which)) or self.new_id(HELD, which)

    def next_held(self) -> int:
        """Held results are numbered, so that they are let go in the order that they were rolled."""
        orders = (
            each.hidden["order"]
            for each in self.game.pending.values()
            if each.kind == HELD
        )
        self._last_held = 1 + (self._last_held or max(orders, default=0))
        return self._last_held

    def label(self, character: Character, skill: Skill | None, purpose: str) -> Label:
        return Label(
            self.game.week,
            key(character.name),
            key(skill.name) if skill else "",
            purpose,
        )

    def character(self, name: str, field: str = "character") -> Character:
        """To a player, a hidden character is the same as none."""
        found = self.game.named(Character, name)
        if found is None or not self.viewer.knows(self.game, found):
            raise Refusal(f"There is nobody called “{name}” here.", field)
        return found

    def in_play(self, name: str, field: str = "character") -> Character:
        character = self.character(name, field)
        if not character.active:
            raise Refusal(
                f"{character.name} is {character.status} and takes no part.", field
            )
        return character

    def own(self, name: str) -> Character:
        """A character in play for whom the asker may act."""
        found = self.game.named(Character, name)
        if not self.viewer.gm and not (found and self.viewer.plays(found)):
            raise Forbidden("You can do that only for your own character.")
        return self.in_play(name)

    def source(self, name: str, field: str = "source") -> Source:
        found = self.game.named(Source, name)
        if found is None or not self.viewer.knows_source(found):
            raise Refusal(f"There is no source called “{name}” here.", field)
        return found

    def skill(self, name: str, attribute: str | None = None) -> Skill:
        """A skill that nobody has used yet joins the campaign."""
        game = self.game
        if found := game.named(Skill, name):
            return found
        limits.keep_within(
            len(game.skills) + 1, limits.SKILLS, "skills in one campaign", "skill"
        )
        governing = game.rules.usual_attribute and self.attribute(
            attribute or game.rules.usual_attribute
        )
        skill = Skill(self.id_for(Skill.record_type, name), name, governing)
        game.put(skill)
        return skill

    def usable_skill(
        self, name: str, attribute: str | None = None, field: str = "skill"
    ) -> Skill:
        skill = self.skill(name, attribute)
        if skill.retired:
            raise _retired(skill, field)
        return skill

    def refuse_if_retired(self, skill: Skill, field: str) -> None:
        """For a sheet or a source. One that was accepted with such a skill once is accepted again."""
        if skill.retired and not self.dice.replaying:
            raise _retired(skill, field)

    def attribute(self, name: str) -> str:
        """An attribute as the campaign already spells it."""
        if not self._attributes:
            self._attributes = {key(each): each for each in self.game.attributes()}
        return self._attributes.setdefault(key(name), name)

    def question(self, id: str) -> Pending:
        """An open question that the asker may answer."""
        pending = self.game.pending.get(id)
        if pending is None or pending.kind == HELD:
            raise Refusal("That is no longer waiting for an answer.", "pending")
        if not self.viewer.plays(self.game.characters[pending.character]):
            raise Forbidden("You can do that only for your own character.")
        return pending

    def refuse_players_outcome(self, outcome: str | None) -> None:
        if outcome and not self.viewer.gm:
            raise Forbidden("Only the GM can give an outcome.")

    def refuse_players_dice(self, typed: bool) -> None:
        if typed and not self.viewer.types_dice(self.game):
            raise Refusal(
                "In this campaign the app rolls for players. Leave the dice empty.",
                "dice",
            )

    def note(
        self,
        kind: str,
        text: str,
        character: Character | None = None,
        skill: Skill | None = None,
        *,
        dice: tuple[Die, ...] = (),
        working: str = "",
        outcome: str = "",
        was: Pool | None = None,
        secret: bool = False,
        headline: bool = True,
        means: str = "",
    ) -> Entry:
        """Add a line to the account. `was` is the pool before it; a change of level always makes a headline."""
        entry = Entry(
            kind,
            self.game.week,
            text,
            dice=dice,
            working=working,
            outcome=outcome,
            headline=headline,
        )
        entry.means = means
        entry.secret = secret or (character is not None and not character.known)
        if character:
            entry.character, entry.who = character.id, character.name
        if skill:
            entry.skill, entry.subject = skill.id, skill.name
        if was:
            entry.level_before, entry.level_after = (
                was.level,
                self.game.pool(was.character, was.skill).level,
            )
            entry.headline = headline or entry.level_before != entry.level_after
        self.entries.append(entry)
        return entry


def _retired(skill: Skill, field: str) -> Refusal:
    return Refusal(f"{skill.name} is retired. The GM can bring it back.", field)


def derive_id(*parts: str) -> str:
    return blake2b("\n".join(parts).encode(), digest_size=8).hexdigest()
