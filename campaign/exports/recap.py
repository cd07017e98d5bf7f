"""A span of weeks in a few lines of Markdown, for the group's chat."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from django.db.models import Q

from campaign.access import Table
from campaign.models.ledger import MOVED_A_LEVEL
from campaign.past import ENTRY_FIELDS
from campaign.selectors import entries_in_weeks
from rules.entries import Entry
from rules.game import Game
from rules.sheets import Character
from rules.viewer import Viewer
from rules.words import count, key, listing, number

# These change a level without anybody having learned anything.
BOOKKEEPING = ("edit", "import", "correction")
HOW = {"lesson": "lessons", "study": "study", "award": "the GM’s award", "spend": "points spent"}
MARKDOWN = re.compile(r"[\\`*_~|\[\]<>#&]|^[-+]")
NUMBERED = re.compile(r"^\d+(?=[.)] )")


@dataclass
class Progress:
    """One character's span of weeks in one skill."""

    before: int | None = None
    after: int | None = None
    # Weeks spent, by the kind of training and the teacher's or source's name: to the last change of level, and after.
    weeks: Counter[tuple[str, str]] = field(default_factory=Counter)
    since: Counter[tuple[str, str]] = field(default_factory=Counter)
    other_ways: dict[str, None] = field(default_factory=dict)

    def add(self, entry: Entry) -> None:
        moved = entry.level_before != entry.level_after
        if entry.kind in ("lesson", "study") and entry.means:
            self.since[entry.kind, entry.means] += 1
        elif moved and entry.kind != "ruling":
            self.other_ways[HOW.get(entry.kind, "practice")] = None
        if moved:
            self.before = entry.level_before if self.before is None else self.before
            self.after = entry.level_after
            self.weeks, self.since = self.weeks + self.since, Counter()


def escaped(text: str) -> str:
    """A zero-width space after each @ keeps a chat from calling anybody, and after :// from making a link."""
    text = NUMBERED.sub(r"\g<0>\\", MARKDOWN.sub(r"\\\g<0>", text))
    return text.replace("@", "@\u200b").replace("://", ":/\u200b/")


def audience(table: Table) -> Table:
    """The GM's recap is for everybody, so it is made from what a player with no character of their own could see."""
    return Table(table.seat, Viewer()) if table.gm else table


def recap(table: Table, first: int, last: int) -> str:
    table = audience(table)
    game = table.game
    progress: dict[str, dict[str, Progress]] = defaultdict(lambda: defaultdict(Progress))
    news: dict[str, list[str]] = defaultdict(list)
    for entry in _learning(table, first, last):
        if entry.skill in game.skills and entry.kind not in BOOKKEEPING:
            progress[entry.character][entry.skill].add(entry)
        elif not entry.skill and entry.kind in ("advancement", "spend"):
            news[entry.character].append(escaped(entry.text))
    lines = [f"## {escaped(table.campaign.name)}: {_span(game, first, last)}"]
    people = [each for each in game.characters.values() if not each.npc and each.id in table.readable]
    people.sort(key=lambda each: key(each.name))
    for character in people:
        skills = sorted(progress[character.id].items(), key=lambda item: key(game.skills[item[0]].name))
        told = [_learned(game.skills[id].name, each) for id, each in skills] + news[character.id]
        if any(told):
            lines += ["", f"**{escaped(character.name)}**", *(f"- {line}" for line in told if line)]
    if len(lines) == 1:
        lines += ["", "Nobody learned anything new."]
    if close := [line for character in people if character.active and (line := _close(game, character))]:
        lines += ["", f"### Close to rising, as of week {game.week}", *close]
    return "\n".join(lines) + "\n"


def as_html(text: str) -> str:
    """Knows only what a recap is written with: no HTML, links or pictures."""
    # Imported here, since it is slow to load and every command loads this module.
    from markdown_it import MarkdownIt

    html: str = MarkdownIt("zero").enable(["heading", "list", "emphasis", "escape"]).render(text)
    return html


def _learning(table: Table, first: int, last: int) -> list[Entry]:
    told = MOVED_A_LEVEL | Q(kind__in=("lesson", "study", "spend")) | Q(kind="advancement", outcome="success")
    entries = entries_in_weeks(table, first, last).filter(told)
    return [Entry(*row) for row in entries.order_by("place", "pk").values_list(*ENTRY_FIELDS)]


def _span(game: Game, first: int, last: int) -> str:
    weeks = f"week {first}" if first == last else f"weeks {first}–{last}"
    start = game.date_of(first)
    return f"{weeks}, from {start.day} {start:%B} {start.year}" if start else weeks


def _learned(skill: str, progress: Progress) -> str:
    if progress.before is None or progress.after is None or progress.before == progress.after:
        spent = listing(_spent(progress.weeks + progress.since))
        return spent and f"{escaped(skill)}: {spent}, with no rise yet"
    how, since = listing([*_spent(progress.weeks), *progress.other_ways]), listing(_spent(progress.since))
    moved = f"{escaped(skill)} {number(progress.before)} → **{number(progress.after)}**"
    return moved + (how and f", from {how}") + (since and f"; since then, {since}")


def _spent(weeks: Counter[tuple[str, str]]) -> list[str]:
    return [
        f"{count(spent, 'week')} {'with' if kind == 'lesson' else 'studying'} {escaped(means)}"
        for (kind, means), spent in weeks.items()
    ]


def _close(game: Game, character: Character) -> str:
    near: dict[str, list[str]] = defaultdict(list)
    for pool in game.sheet(character.id).values():
        if (why := game.rules.close_to_rising(pool)) and not game.skills[pool.skill].retired:
            near[why].append(game.skills[pool.skill].name)
    parts = [f"{listing(map(escaped, sorted(skills, key=key)))} ({why})" for why, skills in sorted(near.items())]
    return f"- **{escaped(character.name)}**: {'; '.join(parts)}" if parts else ""
