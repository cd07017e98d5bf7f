"""Each export as a reply, which starts at once and is sent as it is written."""

import zlib
from collections.abc import Iterator, Sequence

from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from campaign.access import Table
from campaign.exports.document import write_document
from campaign.exports.spreadsheets import Worksheet, write_csv, write_xlsx
from campaign.exports.story import Story
from rules.gauges import UNWATCHED, Gauge

SPREADSHEETS = {
    "csv": (write_csv, "text/csv; charset=utf-8"),
    "xlsx": (write_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}
# About 25 MB, well within what can be uploaded again.
LINES_LEFT_UNPACKED = 50_000
BYTES_AT_A_TIME = 2**17


def spreadsheet(
    table: Table, tables: Sequence[Worksheet], what: str, format: str, gauge: Gauge
) -> StreamingHttpResponse:
    write, content_type = SPREADSHEETS[format]
    return _reply(table, write(tables), f"-{what}.{format}", content_type, gauge)


def document(table: Table, *, packed: bool | None, gauge: Gauge = UNWATCHED) -> StreamingHttpResponse:
    """With `packed` left open, a long document is gzipped."""
    story = Story.of(table, whole=table.gm)
    pieces = write_document(story, gauge)
    if story.length + len(story.table.game.pools) > LINES_LEFT_UNPACKED if packed is None else packed:
        return _reply(table, _gzipped(pieces), ".json.gz", "application/gzip", gauge)
    return _reply(table, pieces, ".json", "application/json", gauge)


def _gzipped(pieces: Iterator[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(5, wbits=16 + zlib.MAX_WBITS)
    yield from map(packer.compress, pieces)
    yield packer.flush()


def _reply(table: Table, pieces: Iterator[bytes], ending: str, kind: str, gauge: Gauge) -> StreamingHttpResponse:
    name = slugify(table.campaign.name, allow_unicode=True) or "campaign"
    headers = {"Content-Disposition": content_disposition_header(True, name + ending), "X-Accel-Buffering": "no"}
    return StreamingHttpResponse(_gathered(pieces, gauge), content_type=kind, headers=headers)


def _gathered(pieces: Iterator[bytes], gauge: Gauge) -> Iterator[bytes]:
    """Each piece that is sent costs a change of thread."""
    with gauge:
        waiting = bytearray()
        for piece in pieces:
            waiting += piece
            if len(waiting) >= BYTES_AT_A_TIME:
                yield bytes(waiting)
                waiting.clear()
        yield bytes(waiting)
