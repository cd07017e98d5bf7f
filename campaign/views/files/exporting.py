"""Downloads."""

from typing import Any

from campaign.exports import downloads, sheets
from campaign.exports.history import history
from campaign.exports.story import Story
from campaign.views.errors import problem
from campaign.views.meters import gauge_for
from campaign.views.play.page import Visit, table_page
from rules.basics.meters import Gauge

LINES_IN_A_WORKBOOK = 100_000


def _started_gauge(visit: Visit) -> Gauge:
    """The page takes a download with no reading for one that has ended."""
    gauge = gauge_for(visit.request)
    gauge.show("Writing the file")
    return gauge


@table_page(acts=False)
def document(visit: Visit) -> Any:
    return downloads.document(visit.table, packed=None, gauge=_started_gauge(visit))


@table_page(acts=False)
def table(visit: Visit, what: str, format: str) -> Any:
    gauge = _started_gauge(visit)
    if what == "history":
        story = Story.of(visit.table)
        if format == "xlsx" and story.length > LINES_IN_A_WORKBOOK:
            detail = f"A workbook takes up to {LINES_IN_A_WORKBOOK:,} lines. Download the history as CSV instead."
            return problem(visit.request, 422, "This history is too long for XLSX", detail)
        tables = history(story, gauge)
    else:
        tables = sheets.sheets(visit.table) if what == "sheets" else sheets.template(visit.table.game)
    return downloads.spreadsheet(visit.table, tables, what, format, gauge)
