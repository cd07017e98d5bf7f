"""The real difference that a span of actions made to the sheets.

Every summary is drawn from it. The numbers come from what each action changed, and its
lines say how and why.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from rules.basics import limits
from rules.engine.entries import Entry
from rules.engine.ruleset import AnyRuleset
from rules.state.patches import Fields, Patch
from rules.state.records import Calendar, Character, ChosenOptions, Plan, Pool, pair

EVERY_WEEK = range(1, limits.LAST_WEEK + 1)
LEVEL = "level"
ATTRIBUTE = "attributes:"
# These actions write a sheet down, so what first appears in one was not learned.
CONVERTING = "convert_skill"
WRITING_DOWN = ("add_character", "edit_character", "import", CONVERTING)


class Deed(NamedTuple):
    """An action, with those of its lines that the viewer may read."""

    position: int
    kind: str
    week: int
    patches: list[Patch]
    lines: list[Entry]
    # What a recap says that its gains came from, if its lines do not.
    cause: str = ""

    @property
    def weeks(self) -> range:
        """The weeks that a run passed, or the one in which anything else was played."""
        for record_type, _, before, after in self.patches:
            is_calendar = record_type == Calendar.record_type
            if is_calendar and before and after and "week" in after:
                return range(before["week"], after["week"])
        return range(self.week, self.week + 1)


class Move(NamedTuple):
    """What one action did to one number."""

    deed: Deed
    # None if the number was written down in this action.
    before: int | None
    # None if it was taken off the sheet.
    after: int | None
    # For a skill's level or a counter, the lines in which it moved.
    steps: tuple[Entry, ...] = ()

    @property
    def by(self) -> int:
        if self.before is None or self.after is None:
            return 0
        return self.after - self.before

    @property
    def earned(self) -> bool:
        return self.deed.kind not in WRITING_DOWN


@dataclass
class Difference:
    """One number over the span: each move in order."""

    moves: list[Move] = field(default_factory=list)

    @property
    def written_down(self) -> bool:
        return self.moves[0].before is None

    @property
    def start(self) -> int:
        """Where it stood as the span began, or else where it was first written."""
        first = self.moves[0]
        if first.before is None:
            return first.after or 0
        return first.before

    @property
    def end(self) -> int | None:
        return self.moves[-1].after

    @property
    def rose(self) -> bool:
        return self.end is not None and self.end > self.start


class Span:
    """What some actions changed. Give `add` each one in the order played.

    It takes in only the characters whom an action's lines mention.
    """

    def __init__(self, rules: AnyRuleset, weeks: range = EVERY_WEEK) -> None:
        self.rules = rules
        self.weeks = weeks
        self._pool_names = [LEVEL] + [tally.name for tally in rules.pool_tallies]
        self.lines: list[Entry] = []
        # By character and skill, then by name. A character's own have no skill.
        self.numbers: dict[tuple[str, str], dict[str, Difference]] = {}
        # By character, then by the counter's id. Only moves that a line tells of are
        # here, so one made while the counter was hidden never reaches a player.
        self.counters: dict[str, dict[str, Difference]] = {}
        # The position of the action that added each new character.
        self.joined: dict[str, int] = {}
        # Each as it was at the start and at the end.
        self.statuses: dict[str, tuple[str, str]] = {}
        self.options: tuple[Fields, Fields] | None = None
        # The line that told of each plan's end.
        self.ended_plans: list[Entry] = []
        # Whether a run goes beyond the weeks. Only its levels and counters are known
        # week by week.
        self.cuts_a_run = False

    def level(self, character: str, skill: str = "") -> Difference | None:
        """How a skill's level moved, or the character's own. None if it never did."""
        return self.numbers.get((character, skill), {}).get(LEVEL)

    def levels(self) -> list[Difference]:
        """How the level moved, for every skill in which it did."""
        levels = []
        for (_, skill), numbers in self.numbers.items():
            if skill and LEVEL in numbers:
                levels.append(numbers[LEVEL])
        return levels

    def add(self, deed: Deed) -> None:
        weeks = deed.weeks
        if weeks and weeks[0] in self.weeks and weeks[-1] in self.weeks:
            self._add_whole(deed)
        elif len(weeks) > 1:
            self._add_part(deed)

    def _add_part(self, run: Deed) -> None:
        """Add the weeks of a run that lie within the span."""
        lines = [line for line in run.lines if line.week in self.weeks]
        self.lines += lines
        self.cuts_a_run |= any(line.character for line in lines)
        for id, steps in _steps_by_pool(lines).items():
            character, _, skill = id.partition(":")
            move = Move(run, steps[0].level_before, steps[-1].level_after, tuple(steps))
            self._note(character, skill, LEVEL, move)
        for character, counters in _lines_by_counter(lines).items():
            for id, steps in counters.items():
                was = steps[0].facts.get("before")
                now = steps[-1].facts.get("after")
                if isinstance(was, int) and isinstance(now, int):
                    self._count(character, id, Move(run, was, now, tuple(steps)))

    def _add_whole(self, deed: Deed) -> None:
        self.lines += deed.lines
        steps = _steps_by_pool(deed.lines)
        open_sheets = _open_sheets(deed)
        about_plans = _last_line_by_plan(deed.lines)
        about_counters = _lines_by_counter(deed.lines)
        for patch in deed.patches:
            record_type = patch.record_type
            if record_type == ChosenOptions.record_type:
                self._add_options(patch)
            elif record_type == Character.record_type and patch.id in open_sheets:
                self._add_character(deed, patch)
                self._add_counters(deed, patch, about_counters.get(patch.id, {}))
            elif record_type == Pool.record_type:
                character, _, _ = patch.id.partition(":")
                if character in open_sheets:
                    self._add_pool(deed, patch, tuple(steps.get(patch.id, ())))
            elif record_type == Plan.record_type:
                ended = patch.after is None
                if ended and patch.id in about_plans:
                    self.ended_plans.append(about_plans[patch.id])

    def _add_options(self, patch: Patch) -> None:
        if not (patch.before and patch.after):
            return
        first = patch.before["values"]
        if self.options:
            first, _ = self.options
        self.options = first, patch.after["values"]

    def _add_character(self, deed: Deed, patch: Patch) -> None:
        _, id, before, after = patch
        if after is None:
            return
        if before is None:
            self.joined[id] = deed.position
        elif "status" in after:
            first, _ = self.statuses.get(id, (before["status"], ""))
            self.statuses[id] = first, after["status"]
        was = self._own_numbers(before or {})
        now = self._own_numbers(after)
        for name in was | now:
            start = was.get(name, 0)
            if before is None or (deed.kind == CONVERTING and name not in was):
                start = None
            self._note(id, "", name, Move(deed, start, now.get(name, 0)))

    def _add_counters(
        self, deed: Deed, patch: Patch, lines: dict[str, list[Entry]]
    ) -> None:
        if not (patch.before and patch.after and "counters" in patch.after):
            return
        # Somebody who gains a counter in play starts from 0.
        unlisted = None if deed.kind in WRITING_DOWN else 0
        for id, steps in lines.items():
            was = patch.before["counters"].get(id, unlisted)
            now = patch.after["counters"].get(id)
            self._count(patch.id, id, Move(deed, was, now, tuple(steps)))

    def _count(self, character: str, counter: str, move: Move) -> None:
        if move.before != move.after:
            theirs = self.counters.setdefault(character, {})
            theirs.setdefault(counter, Difference()).moves.append(move)

    def _add_pool(self, deed: Deed, patch: Patch, steps: tuple[Entry, ...]) -> None:
        character, _, skill = patch.id.partition(":")
        was = self._pool_numbers(patch.before or {})
        now = self._pool_numbers(patch.after or {})
        if patch.before is None and deed.kind not in WRITING_DOWN:
            # It rose from the skill's base at the time, which only a line remembers.
            was = dict.fromkeys(now, 0)
            was[LEVEL] = now[LEVEL]
            if steps:
                was[LEVEL] = steps[0].level_before
        for name in was | now:
            move = Move(deed, was.get(name), now.get(name), steps)
            self._note(character, skill, name, move)

    def _own_numbers(self, fields: Fields) -> dict[str, Any]:
        numbers = {}
        for name, value in fields.get("attributes", {}).items():
            numbers[ATTRIBUTE + name] = value
        if "tallies" in fields:
            for tally in self.rules.character_tallies:
                numbers[tally.name] = fields["tallies"].get(tally.name, 0)
        return numbers

    def _pool_numbers(self, fields: Fields) -> dict[str, Any]:
        numbers = {}
        for name in self._pool_names:
            if name in fields:
                numbers[name] = fields[name]
            elif name not in Pool.own_fields and "tallies" in fields:
                numbers[name] = fields["tallies"].get(name, 0)
        return numbers

    def _note(self, character: str, skill: str, name: str, move: Move) -> None:
        so_far = self.numbers.get((character, skill), {}).get(name)
        back_on_the_sheet = so_far is not None and so_far.end is None
        if move.before != move.after or back_on_the_sheet:
            numbers = self.numbers.setdefault((character, skill), {})
            numbers.setdefault(name, Difference()).moves.append(move)


def _steps_by_pool(lines: list[Entry]) -> dict[str, list[Entry]]:
    """The lines in which a level moved, by the pool's id."""
    steps: dict[str, list[Entry]] = defaultdict(list)
    for line in lines:
        if line.level_before != line.level_after:
            steps[pair(line.character, line.skill)].append(line)
    return steps


def _lines_by_counter(lines: list[Entry]) -> dict[str, dict[str, list[Entry]]]:
    """The lines that tell of a counter, by the character's id and then by its own."""
    found: dict[str, dict[str, list[Entry]]] = defaultdict(dict)
    for line in lines:
        ids = line.facts.get("counter") or line.facts.get("counters", "")
        for id in str(ids).split():
            found[line.character].setdefault(id, []).append(line)
    return found


def _last_line_by_plan(lines: list[Entry]) -> dict[str, Entry]:
    last = {}
    for line in lines:
        if line.kind == "plan":
            last[pair(line.character, line.skill)] = line
    return last


def _open_sheets(deed: Deed) -> set[str]:
    """The characters whom the lines mention, except any who were hidden until now."""
    mentioned = {line.character for line in deed.lines}
    for record_type, id, before, _ in deed.patches:
        is_character = record_type == Character.record_type
        if is_character and before and before.get("known") is False:
            mentioned.discard(id)
    return mentioned
