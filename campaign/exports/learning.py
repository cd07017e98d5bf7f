"""What a character learned in a span, as the lines of a recap."""

from collections import Counter, defaultdict

from campaign.exports.markdown import escaped
from rules.basics.wording import count, key, listing, number
from rules.engine.entries import Entry
from rules.history.spans import ATTRIBUTE, LEVEL, Difference, Span
from rules.state.game import Game
from rules.state.records import Tally

TRAINING = {"lesson": "with", "study": "studying"}


class Learning:
    def __init__(self, game: Game, span: Span) -> None:
        self.game, self.span = game, span
        # By character, then by skill.
        self.lines: dict[str, dict[str, list[Entry]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for line in span.lines:
            if line.skill:
                self.lines[line.character][line.skill].append(line)
        self.skills: dict[str, set[str]] = defaultdict(set)
        for character, skill in span.numbers:
            if skill:
                self.skills[character].add(skill)

    def of(self, character: str) -> list[str]:
        """Their own numbers as they first moved, so that a gain comes before what it bought. Then their skills."""
        own = self.span.numbers.get((character, ""), {})
        moved = [name for name in own if any(move.by for move in own[name].moves)]
        moved.sort(
            key=lambda name: next(
                move.deed.position for move in own[name].moves if move.by
            )
        )
        told = [_own_number(self._label(name), own[name]) for name in moved]
        names = {
            id: self._name(character, id)
            for id in self.skills[character] | self.lines[character].keys()
        }
        for id in sorted(names, key=lambda id: key(names[id])):
            if names[id] and (news := self._skill(character, id)):
                told.append(escaped(names[id]) + news)
        return [line for line in told if line]

    def _label(self, name: str) -> str:
        for tally in self.game.rules.character_tallies:
            if tally.name == name:
                return tally.label[0].upper() + tally.label[1:]
        return escaped(name.removeprefix(ATTRIBUTE))

    def _name(self, character: str, skill: str) -> str:
        """A skill that has since left every open sheet is known only from its lines."""
        if skill in self.game.skills:
            return self.game.skills[skill].name
        return next((line.subject for line in self.lines[character].get(skill, ())), "")

    def _skill(self, character: str, skill: str) -> str:
        """What follows the skill's name. Empty if there is nothing to tell."""
        numbers = self.span.numbers.get((character, skill), {})
        level, lines = numbers.get(LEVEL), self.lines[character].get(skill, [])
        if level and level.end is None:
            return "" if level.written_down else ": taken off the sheet"
        notes, written_at = [], ""
        if level and level.written_down and not self._came_with_it(character, level):
            notes, written_at = ["new on the sheet"], f" **{number(level.start)}**"
        for tally in self.game.rules.pool_tallies:
            if tally.name in numbers:
                notes += _tally(tally, numbers[tally.name])
        if level and level.end != level.start:
            return "; ".join([_moved_level(level, lines), *notes])
        if training := _training(lines):
            notes.insert(0, f"{listing(training)}, with no rise yet")
        if not notes:
            return ""
        return f"{written_at}: {'; '.join(notes)}"

    def _came_with_it(self, character: str, level: Difference) -> bool:
        return self.span.joined.get(character) == level.moves[0].deed.position


def _arrow(difference: Difference) -> str:
    return f" {number(difference.start)} → **{number(difference.end or 0)}**"


def _own_number(label: str, difference: Difference) -> str:
    gained = sum(move.by for move in difference.moves if move.earned and move.by > 0)
    used = -sum(move.by for move in difference.moves if move.earned and move.by < 0)
    if gained and used:
        edits = [
            move.deed.cause for move in difference.moves if move.by and not move.earned
        ]
        parts = [f"{gained:,} gained", f"{used:,} used", *dict.fromkeys(edits)]
        return f"{label}{_arrow(difference)}: {listing(parts)}"
    if difference.start == difference.end:
        return ""
    ways = [move.deed.cause for move in difference.moves if move.by and move.deed.cause]
    return label + _arrow(difference) + _from(ways)


def _tally(tally: Tally, difference: Difference) -> list[str]:
    start, end = difference.start, difference.end or 0
    if start == end:
        return []
    if tally.tick:
        return [tally.label if end else f"no longer {tally.label}"]
    return [f"{tally.label} {number(start)} → {number(end)}"]


def _moved_level(level: Difference, lines: list[Entry]) -> str:
    """Training is counted up to the last change of level, and after it."""
    moved_at = [
        index
        for index, line in enumerate(lines)
        if line.level_before != line.level_after
    ]
    split = moved_at[-1] + 1 if moved_at else 0
    ways = _training(lines[:split])
    for move in level.moves:
        if move.by and move.deed.cause:
            ways.append(move.deed.cause)
        elif move.by and any(
            step.kind not in (*TRAINING, "ruling") for step in move.steps
        ):
            ways.append("practice")
    text = _arrow(level) + _from(ways)
    if since := _training(lines[split:]):
        text += f"; since then, {listing(since)}"
    return text


def _from(ways: list[str]) -> str:
    return f", from {listing(dict.fromkeys(ways))}" if ways else ""


def _training(lines: list[Entry]) -> list[str]:
    weeks = Counter(
        (line.kind, line.means)
        for line in lines
        if line.kind in TRAINING and line.means
    )
    return [
        f"{count(spent, 'week')} {TRAINING[kind]} {escaped(means)}"
        for (kind, means), spent in weeks.items()
    ]
