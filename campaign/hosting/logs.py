"""What is kept out of the server's log."""

import logging
import re
from asyncio import CancelledError

CODE_IN_PATH = re.compile(r"(/|%2F)(join|setup|invites)\1[\w-]+", re.IGNORECASE)


class DiscreetFormatter(logging.Formatter):
    """Keeps invite and set-up codes out of the log, tracebacks included."""

    def format(self, record: logging.LogRecord) -> str:
        return CODE_IN_PATH.sub(r"\1\2\1[code]", super().format(record))


def is_news(record: logging.LogRecord) -> bool:
    """Whether to log this. Uvicorn's complaints about what Ctrl-C cuts off are not."""
    cancelled = record.exc_info and isinstance(record.exc_info[1], CancelledError)
    return not cancelled and "graceful shutdown exceeded" not in str(record.msg)
