import logging
import re
from asyncio import CancelledError

CODE_IN_PATH = re.compile(r"(/|%2F)(join|setup|invites)\1[\w-]+", re.IGNORECASE)


class DiscreetFormatter(logging.Formatter):
    """Keeps invite and set-up codes out of the log, tracebacks included."""

    def format(self, record: logging.LogRecord) -> str:
        return CODE_IN_PATH.sub(r"\1\2\1[code]", super().format(record))


def is_news(record: logging.LogRecord) -> bool:
    """False for uvicorn's complaints about the connections that Ctrl-C cuts, as it is meant to."""
    cancelled = record.exc_info and isinstance(record.exc_info[1], CancelledError)
    return not cancelled and "graceful shutdown exceeded" not in str(record.msg)
