"""Each export as a reply. It is written to a temporary file first, so a slow reader holds no database connection."""

import gzip
import shutil
from collections.abc import Sequence
from tempfile import TemporaryFile
from typing import IO

from django.conf import settings
from django.http import FileResponse
from django.utils.text import slugify

from campaign.access import Table
from campaign.exports.document import write_document
from campaign.exports.sheets import Worksheet
from campaign.exports.spreadsheets import write_csv, write_xlsx
from campaign.exports.story import Story

SPREADSHEETS = {
    "csv": (write_csv, "text/csv; charset=utf-8"),
    "xlsx": (write_xlsx, "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
}


def spreadsheet(table: Table, tables: Sequence[Worksheet], what: str, format: str) -> FileResponse:
    write, content_type = SPREADSHEETS[format]
    file = _scratch()
    write(tables, file)
    return _reply(table, file, f"-{what}.{format}", content_type)


def document(table: Table, *, packed: bool | None) -> FileResponse:
    """With `packed` left open, a document is gzipped if it could not otherwise be uploaded again."""
    file = _scratch()
    file.writelines(write_document(Story.of(table)))
    if not (file.tell() > settings.MAX_IMPORT_BYTES // 2 if packed is None else packed):
        return _reply(table, file, ".json", "application/json")
    smaller = _scratch()
    with file, gzip.GzipFile("", "wb", 5, smaller, mtime=0) as packing:
        file.seek(0)
        shutil.copyfileobj(file, packing)
    return _reply(table, smaller, ".json.gz", "application/gzip")


def _scratch() -> IO[bytes]:
    return TemporaryFile()


def _reply(table: Table, file: IO[bytes], ending: str, content_type: str) -> FileResponse:
    file.seek(0)
    name = slugify(table.campaign.name, allow_unicode=True) or "campaign"
    reply = FileResponse(file, as_attachment=True, filename=name + ending, content_type=content_type)
    reply.block_size = 2**18
    return reply
