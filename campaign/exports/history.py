"""The history as a worksheet, with a row for each line."""

from collections.abc import Iterator
from functools import cache

from campaign.exports.spreadsheets import Cell, Worksheet, yes_or_no
from campaign.exports.story import Story
from campaign.importer.sheets.headings import titled
from rules.basics.dice import Die
from rules.basics.progress_bars import ProgressBar
from rules.basics.wording import spoken


def history(story: Story, progress_bar: ProgressBar) -> list[Worksheet]:
    words = story.view.game.rules.words
    headings = [
        words.Week,
        "Date",
        "Action",
        "Standing",
        "Character",
        titled(words.skill),
        "Dice",
        "Working",
        "Outcome",
        "What happened",
        f"{titled(words.level)} before",
        f"{titled(words.level)} after",
        "By",
        "Recorded",
    ]
    if story.view.gm:
        headings.append("GM only")
    return [Worksheet("History", headings, _rows(story, progress_bar), endless=True)]


def _rows(story: Story, progress_bar: ProgressBar) -> Iterator[list[Cell]]:
    game = story.view.game
    gm = story.view.gm

    @cache
    def date_of(week: int) -> str:
        return str(game.date_of(week) or game.when(week))

    @cache
    def written(dice: tuple[Die, ...]) -> str:
        return " ".join(f"d{sides}:{face}" for sides, face in dice)

    for chapter in story.chapters(progress_bar):
        recorded = chapter.created.isoformat(timespec="seconds")
        for entry in chapter.entries:
            row: list[Cell] = [
                entry.week,
                date_of(entry.week),
                chapter.title,
                chapter.fate,
                entry.who,
                entry.subject,
                written(entry.dice),
                entry.working,
                spoken(entry.outcome),
                entry.text,
                entry.level_before,
                entry.level_after,
                chapter.actor_name,
                recorded,
            ]
            if gm:
                row.append(yes_or_no(entry.secret))
            yield row
