"""Downloads."""

from typing import Any

from campaign.exports import downloads, sheets
from campaign.exports.history import history
from campaign.exports.story import Story
from campaign.views.errors import problem
from campaign.views.play.page import Visit, table_page
from campaign.views.progress_bars import progress_bar_for
from rules.basics.progress_bars import ProgressBar

LINES_IN_A_WORKBOOK = 100_000
USE_CSV = (
    f"A workbook takes up to {LINES_IN_A_WORKBOOK:,} lines. "
    "Download the history as CSV instead."
)


def _started_progress_bar(visit: Visit) -> ProgressBar:
    """Return a bar with a first reading, or the page would think the work done."""
    progress_bar = progress_bar_for(visit.request)
    progress_bar.show("Writing the file")
    return progress_bar


@table_page(acts=False)
def document(visit: Visit) -> Any:
    progress_bar = _started_progress_bar(visit)
    return downloads.document(visit.view, packed=None, progress_bar=progress_bar)


@table_page(acts=False)
def view(visit: Visit, what: str, format: str) -> Any:
    progress_bar = _started_progress_bar(visit)
    if what == "history":
        story = Story.of(visit.view)
        if format == "xlsx" and story.length > LINES_IN_A_WORKBOOK:
            heading = "This history is too long for XLSX"
            return problem(visit.request, 422, heading, USE_CSV)
        tables = history(story, progress_bar)
    elif what == "sheets":
        tables = sheets.sheets(visit.view)
    else:
        tables = sheets.template(visit.view.game)
    return downloads.spreadsheet(visit.view, tables, what, format, progress_bar)
