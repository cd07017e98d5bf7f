"""One action being played: the game, the dice, the asker, and the entries so far."""

from dataclasses import dataclass, field, replace

from rules.basics import limits
from rules.basics.dice import Dice, Die, Label
from rules.basics.ids import derive_id
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.basics.refusals import Forbidden, Refusal
from rules.basics.wording import key
from rules.engine.entries import Entry
from rules.engine.names import Ids
from rules.state.game import Game, counter_id
from rules.state.records import HELD, Character, Counter, Pending, Pool, Skill, Source
from rules.state.visibility import GM, Viewer

NOT_YOUR_CHARACTER = "You can do that only for your own character."


@dataclass
class ActionContext:
    game: Game
    dice: Dice
    id: str = ""
    viewer: Viewer = GM
    # Set while a correction replays a run, so that the run keeps its original length.
    weeks_narrated: int | None = None
    progress_bar: ProgressBar = UNWATCHED
    # During a replay, the ids that the action first gave to the records that it made.
    ids: Ids = field(default_factory=dict)
    title: str = ""
    entries: list[Entry] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.first_week = self.game.week
        self._attributes: dict[str, str] = {}
        self._last_held = 0
        self._held_counts: dict[str, int] = {}

    def new_id(self, *parts: str) -> str:
        """Return an opaque id that is the same each time this action is replayed.

        Later actions can therefore still find whatever it names.
        """
        return derive_id(self.id, *parts)

    def id_for(self, record_type: str, name: str) -> str:
        """Return an unused id for a new record that has a name."""
        if record_type == Skill.record_type:
            # From the name alone, so it cannot show that a secret check used it first.
            fresh = derive_id("skill", key(name))
        elif record_type == Counter.record_type:
            fresh = counter_id(name)
        else:
            fresh = self.new_id(record_type, key(name))
        id = self.ids.get((record_type, key(name)), fresh)
        while self.game.record(record_type, id):
            id = derive_id(id)
        return id

    def id_for_held(self, character: str) -> str:
        """Return an id for the next result that this action holds for a character."""
        self._held_counts[character] = self._held_counts.get(character, 0) + 1
        which = f"{character} {self._held_counts[character]}"
        return self.ids.get((HELD, which)) or self.new_id(HELD, which)

    def next_held(self) -> int:
        """Return the next held result's number. They are released in this order."""
        if not self._last_held:
            pending = self.game.pending.values()
            orders = [held.hidden["order"] for held in pending if held.kind == HELD]
            self._last_held = max(orders, default=0)
        self._last_held += 1
        return self._last_held

    def label(self, character: Character, skill: Skill | None, purpose: str) -> Label:
        """Return the label for a roll that is made this week."""
        subject = ""
        if skill:
            subject = key(skill.name)
        return Label(self.game.week, key(character.name), subject, purpose)

    def character(self, name: str, field: str = "character") -> Character:
        """Find a character by name. To a player, a hidden one is the same as none."""
        found = self.game.named(Character, name)
        if found is None or not self.viewer.knows(self.game, found):
            raise Refusal(f"There is nobody called “{name}” here.", field)
        return found

    def in_play(self, name: str, field: str = "character") -> Character:
        character = self.character(name, field)
        if not character.active:
            message = f"{character.name} is {character.status} and takes no part."
            raise Refusal(message, field)
        return character

    def own(self, name: str) -> Character:
        """Find a character in play for whom the asker may act."""
        found = self.game.named(Character, name)
        if not self.viewer.gm and not (found and self.viewer.plays(found)):
            raise Forbidden(NOT_YOUR_CHARACTER)
        return self.in_play(name)

    def source(self, name: str, field: str = "source") -> Source:
        found = self.game.named(Source, name)
        if found is None or not self.viewer.knows_source(found):
            raise Refusal(f"There is no source called “{name}” here.", field)
        return found

    def skill(self, name: str, attribute: str | None = None) -> Skill:
        """Find a skill by name, adding it to the campaign if it is new."""
        game = self.game
        if found := game.named(Skill, name):
            return found
        what = "skills in one campaign"
        limits.keep_within(len(game.skills) + 1, limits.SKILLS, what, "skill")
        id = self.id_for(Skill.record_type, name)
        blank = Skill(id, name, game.rules.usual_attribute)
        skill = replace(game.rules.standard_skill(name) or blank, id=id, name=name)
        if attribute and game.rules.attributes_govern:
            skill = replace(skill, attribute=self.attribute(attribute))
        game.put(skill)
        return skill

    def counter(self, name: str) -> Counter:
        """Find a counter by name, adding it to the campaign if it is new."""
        game = self.game
        if found := game.named(Counter, name):
            return found
        what = "counters in one campaign"
        limits.keep_within(len(game.counters) + 1, limits.COUNTERS, what, "counter")
        counter = Counter("", name)
        for standard in game.rules.counters:
            if key(standard.name) == key(name):
                counter = standard
        counter = replace(counter, id=self.id_for(Counter.record_type, name))
        game.put(counter)
        return counter

    def first_made_a_skill(self, name: str) -> bool:
        """Whether this action is being played again, and once made a skill so named."""
        is_new = self.game.named(Skill, name) is None
        return is_new and (Skill.record_type, key(name)) in self.ids

    def usable_skill(
        self, name: str, attribute: str | None = None, field: str = "skill"
    ) -> Skill:
        skill = self.skill(name, attribute)
        if skill.retired:
            raise _retired(skill, field)
        return skill

    def refuse_if_retired(self, skill: Skill, field: str) -> None:
        """Refuse a retired skill for a sheet or a source, except during a replay."""
        if skill.retired and not self.dice.replaying:
            raise _retired(skill, field)

    def attribute(self, name: str) -> str:
        """Return an attribute as the campaign already spells it."""
        if not self._attributes:
            self._attributes = {key(known): known for known in self.game.attributes()}
        return self._attributes.setdefault(key(name), name)

    def question(self, id: str) -> Pending:
        """Find an open question that the asker may answer."""
        pending = self.game.pending.get(id)
        if pending is None or pending.kind == HELD:
            raise Refusal("That is no longer waiting for an answer.", "pending")
        if not self.viewer.plays(self.game.characters[pending.character]):
            raise Forbidden(NOT_YOUR_CHARACTER)
        return pending

    def refuse_players_outcome(self, outcome: str | None) -> None:
        if outcome and not self.viewer.gm:
            raise Forbidden("Only the GM can give an outcome.")

    def refuse_players_dice(self, typed: bool) -> None:
        if typed and not self.viewer.types_dice(self.game):
            why = "In this campaign the app rolls for players. Leave the dice empty."
            raise Refusal(why, "dice")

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
        """Add an entry to the action's account.

        `was` is the pool before it. A change of level always makes a headline.
        """
        entry = Entry(
            kind,
            self.game.week,
            text,
            dice=dice,
            working=working,
            outcome=outcome,
            secret=secret,
            headline=headline,
            means=means,
        )
        if character:
            entry.character = character.id
            entry.who = character.name
            entry.secret = secret or not character.known
        if skill:
            entry.skill = skill.id
            entry.subject = skill.name
        if was:
            entry.level_before = was.level
            entry.level_after = self.game.pool(was.character, was.skill).level
            entry.headline = headline or entry.level_before != entry.level_after
        self.entries.append(entry)
        return entry


def _retired(skill: Skill, field: str) -> Refusal:
    return Refusal(f"{skill.name} is retired. The GM can bring it back.", field)
