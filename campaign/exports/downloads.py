"""Each export as a reply, which starts at once and is sent as it is written."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import chain

from django.utils.http import content_disposition_header
from django.utils.text import slugify

from campaign.access import CampaignView
from campaign.exports.document import write_document
from campaign.exports.spreadsheets import Worksheet, write_csv, write_xlsx
from campaign.exports.story import Story
from campaign.hosting.downloads import Download
from rules.basics.progress_bars import UNWATCHED, ProgressBar

SPREADSHEETS = {
    "csv": (write_csv, "text/csv; charset=utf-8"),
    "xlsx": (
        write_xlsx,
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ),
}
BYTES_LEFT_UNPACKED = 8 * 2**20
BYTES_AT_A_TIME = 2**17


def spreadsheet(
    view: CampaignView,
    worksheets: Sequence[Worksheet],
    what: str,
    format: str,
    progress_bar: ProgressBar,
) -> Download:
    write, content_type = SPREADSHEETS[format]
    ending = f"-{what}.{format}"
    return _reply(view, write(worksheets), ending, content_type, progress_bar)


def document(
    view: CampaignView, *, packed: bool | None, progress_bar: ProgressBar = UNWATCHED
) -> Download:
    """Returns the whole campaign. With `packed` left open, a long one is gzipped."""
    pieces = write_document(Story.of(view, whole=view.gm), progress_bar)
    if packed is None:
        start = _start_of(pieces)
        packed = len(start) > BYTES_LEFT_UNPACKED
        pieces = chain([start], pieces)
    if packed:
        pieces = _gzipped(pieces)
        return _reply(view, pieces, ".json.gz", "application/gzip", progress_bar)
    return _reply(view, pieces, ".json", "application/json", progress_bar)


def _start_of(pieces: Iterator[bytes]) -> bytes:
    """Returns enough of a document to tell whether it is long."""
    start = bytearray()
    for piece in pieces:
        start += piece
        if len(start) > BYTES_LEFT_UNPACKED:
            break
    return bytes(start)


def _gzipped(pieces: Iterator[bytes]) -> Iterator[bytes]:
    packer = zlib.compressobj(5, wbits=16 + zlib.MAX_WBITS)
    for piece in pieces:
        if packed := packer.compress(piece):
            yield packed
    yield packer.flush()


def _reply(
    view: CampaignView,
    pieces: Iterator[bytes],
    ending: str,
    content_type: str,
    progress_bar: ProgressBar,
) -> Download:
    name = slugify(view.campaign.name, allow_unicode=True) or "campaign"
    headers = {
        "Content-Disposition": content_disposition_header(True, name + ending),
        "X-Accel-Buffering": "no",
    }
    return Download(
        _gathered(pieces, progress_bar),
        person=view.seat.user_id,
        content_type=content_type,
        headers=headers,
    )


def _gathered(pieces: Iterator[bytes], progress_bar: ProgressBar) -> Iterator[bytes]:
    """Joins small pieces, because each one that is sent costs a change of thread.

    An empty piece asks for that change.
    """
    with progress_bar:
        waiting = bytearray()
        for piece in pieces:
            waiting += piece
            if len(waiting) >= BYTES_AT_A_TIME or not piece:
                yield bytes(waiting)
                waiting.clear()
        yield bytes(waiting)
