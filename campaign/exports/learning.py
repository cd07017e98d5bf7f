"""What a character learned in a span, as the lines of a recap."""

from collections import Counter, defaultdict
from typing import NamedTuple

from campaign.exports.markdown import escaped
from rules.basics.wording import count, key, listing, number, signed
from rules.engine.actions import Award
from rules.engine.entries import Entry
from rules.history.spans import ATTRIBUTE, CONVERTING, LEVEL, Difference, Move, Span
from rules.state.game import Game
from rules.state.records import Tally

# By kind of entry, the word between its weeks and its teacher or source.
TRAINING = {"lesson": "with", "study": "studying"}
IN_PLAY = "play"


class Work(NamedTuple):
    points: int
    progress: int
    needed: int


class Learning:
    def __init__(self, game: Game, span: Span) -> None:
        self.game = game
        self.span = span
        # By character, then by skill.
        self.lines: dict[str, dict[str, list[Entry]]] = defaultdict(dict)
        # By character, then by project.
        self.work: dict[str, dict[object, list[Entry]]] = defaultdict(dict)
        for line in span.lines:
            if "project" in line.facts:
                project = line.facts["project"]
                self.work[line.character].setdefault(project, []).append(line)
            if line.skill:
                self.lines[line.character].setdefault(line.skill, []).append(line)
        self.skills: dict[str, set[str]] = defaultdict(set)
        for character, skill in span.numbers:
            if skill:
                self.skills[character].add(skill)

    def of(self, character: str) -> list[str]:
        """Returns the lines on a character's numbers, skills, projects and counters."""
        lines = self._own_numbers(character) + self._skills(character)
        return lines + self._projects(character) + self._counters(character)

    def _projects(self, character: str) -> list[str]:
        told = []
        for id, lines in self.work[character].items():
            project = self.game.projects.get(str(id))
            name = project.name if project else lines[-1].subject
            if news := _project(lines):
                told.append(f"{escaped(name)} (a project): {news}")
        return told

    def _counters(self, character: str) -> list[str]:
        """A counter that is hidden now is not in the reader's game, so is left out."""
        moved = self.span.counters.get(character)
        if not moved:
            return []
        lines = []
        for counter in self.game.counters_on_offer():
            if counter.id not in moved:
                continue
            if news := _counter(moved[counter.id]):
                lines.append(escaped(counter.name) + news)
        return lines

    def _own_numbers(self, character: str) -> list[str]:
        """In the order that they first moved, so a gain comes before what it bought."""
        own = self.span.numbers.get((character, ""), {})
        first_moved = {}
        for name, difference in own.items():
            if moves := _real_moves(difference):
                first_moved[name] = moves[0].deed.position
        lines = []
        for name in sorted(first_moved, key=lambda name: first_moved[name]):
            if line := _own_number(self._label(name), own[name]):
                lines.append(line)
        return lines

    def _skills(self, character: str) -> list[str]:
        ids = self.skills[character] | self.lines[character].keys()
        names = {id: self._name(character, id) for id in ids}
        lines = []
        for id in sorted(names, key=lambda id: key(names[id])):
            if not names[id]:
                continue
            if news := self._skill(character, id):
                lines.append(escaped(names[id]) + news)
        return lines

    def _label(self, name: str) -> str:
        for tally in self.game.rules.character_tallies:
            if tally.name == name:
                return tally.label[0].upper() + tally.label[1:]
        return escaped(name.removeprefix(ATTRIBUTE))

    def _name(self, character: str, skill: str) -> str:
        if skill in self.game.skills:
            return self.game.skills[skill].name
        # A skill that has since left every open sheet is known only from its lines.
        if lines := self.lines[character].get(skill):
            return lines[0].subject
        return ""

    def _skill(self, character: str, skill: str) -> str:
        """Returns what follows the skill's name, or "" if there is nothing to tell."""
        numbers = self.span.numbers.get((character, skill), {})
        level = numbers.get(LEVEL)
        lines = self.lines[character].get(skill, [])
        if level and level.end is None:
            if level.written_down:
                return ""
            if level.moves[-1].deed.kind == CONVERTING:
                return f": no longer a {self.game.rules.words.skill}"
            return ": taken off the sheet"
        notes = []
        written_at = ""
        if level and level.written_down and not self._came_with_it(character, level):
            notes.append("new on the sheet")
            written_at = f" **{number(level.start)}**"
        for tally in self.game.rules.pool_tallies:
            if tally.name in numbers:
                notes += _tally(tally, numbers[tally.name])
        week = self.game.words.week
        if level and level.end != level.start:
            return "; ".join([_moved_level(level, lines, week), *notes])
        if training := _training(lines, week):
            notes.insert(0, f"{listing(training)}, with no rise yet")
        if not notes:
            return ""
        return f"{written_at}: {'; '.join(notes)}"

    def _came_with_it(self, character: str, level: Difference) -> bool:
        """Returns whether the character had this skill when they joined."""
        return self.span.joined.get(character) == level.moves[0].deed.position


def _real_moves(difference: Difference) -> list[Move]:
    """Returns the moves that made the number larger or smaller."""
    return [move for move in difference.moves if move.by]


def _arrow(difference: Difference) -> str:
    return f" {number(difference.start)} → **{number(difference.end or 0)}**"


def _own_number(label: str, difference: Difference) -> str:
    moves = _real_moves(difference)
    gained = 0
    used = 0
    edits = []
    for move in moves:
        if not move.earned:
            edits.append(move.deed.cause)
        elif move.by > 0:
            gained += move.by
        else:
            used -= move.by
    if gained and used:
        parts = [f"{gained:,} gained", f"{used:,} used", *dict.fromkeys(edits)]
        return f"{label}{_arrow(difference)}: {listing(parts)}"
    if difference.start == difference.end:
        return ""
    causes = [move.deed.cause for move in moves if move.deed.cause]
    return label + _arrow(difference) + _from(causes)


def _counter(difference: Difference) -> str:
    """Returns what follows a counter's name: its net change, or "" if there is none."""
    if difference.end is None:
        return "" if difference.written_down else ": taken off the sheet"
    change = difference.end - difference.start
    if not change:
        if difference.written_down:
            return f" **{number(difference.end)}**: new on the sheet"
        return ""
    causes = []
    for move in _real_moves(difference):
        for step in move.steps:
            causes.append(_cause_of_a_count(move, step))
    if set(causes) == {IN_PLAY}:
        causes = []
    return f"{_arrow(difference)} ({signed(change)}){_from(causes)}"


def _project(lines: list[Entry]) -> str:
    """Returns what became of one project, or "" if nothing did."""
    news = []
    if any(line.facts.get("begun") for line in lines):
        news.append("begun")
    if work := _work_done(lines):
        start = work[0].progress - work[0].points
        end = work[-1].progress
        so_far = f"{start:,} → **{end:,}**"
        if start == end:
            so_far = f"still {end:,}"
        news.append(f"{so_far} of {work[-1].needed:,}")
    if any(line.facts.get("finished") for line in lines):
        news.append("finished")
    if any(line.facts.get("given_up") for line in lines):
        news.append("given up")
    return "; ".join(news)


def _work_done(lines: list[Entry]) -> list[Work]:
    """Returns each week's numbers. A line from a file may have anything as a fact."""
    work = []
    for line in lines:
        facts = [line.facts.get(name) for name in Work._fields]
        numbers = [fact for fact in facts if isinstance(fact, int)]
        if numbers == facts:
            work.append(Work(*numbers))
    return work


def _cause_of_a_count(move: Move, step: Entry) -> str:
    if step.facts.get("fee"):
        return "fees"
    if step.facts.get("finishing"):
        return "a project"
    if step.facts.get("awarded"):
        return Award.gains_come_from
    return move.deed.cause or IN_PLAY


def _tally(tally: Tally, difference: Difference) -> list[str]:
    start = difference.start
    end = difference.end or 0
    if start == end:
        return []
    if not tally.tick:
        return [f"{tally.label} {number(start)} → {number(end)}"]
    if end:
        return [tally.label]
    return [f"no longer {tally.label}"]


def _moved_level(level: Difference, lines: list[Entry], week: str) -> str:
    """Tells of a change of level, with the training before the last one and since."""
    split = 0
    for index, line in enumerate(lines):
        if line.level_before != line.level_after:
            split = index + 1
    causes = _training(lines[:split], week)
    for move in _real_moves(level):
        causes += _causes_besides_training(move)
    text = _arrow(level) + _from(causes)
    if since := _training(lines[split:], week):
        text += f"; since then, {listing(since)}"
    return text


def _causes_besides_training(move: Move) -> list[str]:
    """An action that has no cause of its own, such as a scenario's end, can award."""
    if move.deed.cause:
        return [move.deed.cause]
    causes = []
    for step in move.steps:
        if step.kind == "award" and move.deed.kind == "pass_time":
            causes.append("a project")
        elif step.kind == "award":
            causes.append(Award.gains_come_from)
        elif step.kind not in (*TRAINING, "ruling"):
            causes.append("practice")
    return causes


def _from(causes: list[str]) -> str:
    if not causes:
        return ""
    return f", from {listing(dict.fromkeys(causes))}"


def _training(lines: list[Entry], week: str) -> list[str]:
    """Returns the weeks spent with each teacher and each source, in words."""
    weeks: Counter[tuple[str, str]] = Counter()
    for line in lines:
        if line.kind in TRAINING and line.means:
            weeks[line.kind, line.means] += 1
    phrases = []
    for (kind, means), spent in weeks.items():
        phrases.append(
            f"{escaped(count(spent, week))} {TRAINING[kind]} {escaped(means)}"
        )
    return phrases
