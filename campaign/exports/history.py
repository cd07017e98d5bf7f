"""The history as a table, with a row for each line."""

from collections.abc import Iterator
from functools import cache

from campaign.exports.spreadsheets import Cell, Worksheet, yes_or_no
from campaign.exports.story import Story
from campaign.importer.sheets.headings import titled
from rules.basics.progress_bars import ProgressBar
from rules.basics.wording import spoken


def history(story: Story, progress_bar: ProgressBar) -> list[Worksheet]:
    game = story.view.game
    words, gm = game.rules.words, story.view.gm
    headings = [
        "Week",
        "Date",
        "Action",
        "Standing",
        "Character",
        titled(words.skill),
        "Dice",
        "Working",
        "Outcome",
    ]
    headings += [
        "What happened",
        f"{titled(words.level)} before",
        f"{titled(words.level)} after",
        "By",
        "Recorded",
    ]
    date = cache(lambda week: str(game.date_of(week) or ""))
    dice = cache(lambda thrown: " ".join(f"d{sides}:{face}" for sides, face in thrown))
    rows: Iterator[list[Cell]] = (
        [
            *(
                entry.week,
                date(entry.week),
                row.title,
                row.fate,
                entry.who,
                entry.subject,
                dice(entry.dice),
            ),
            *(entry.working, spoken(entry.outcome), entry.text),
            *(entry.level_before, entry.level_after, row.actor_name, recorded),
            *[yes_or_no(entry.secret)] * gm,
        ]
        for row in story.chapters(progress_bar)
        for recorded in [row.created.isoformat(timespec="seconds")]
        for entry in row.entries
    )
    return [Worksheet("History", headings + ["GM only"] * gm, rows, endless=True)]
