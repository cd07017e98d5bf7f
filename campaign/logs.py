import logging
import re

CODE_IN_PATH = re.compile(r"(/|%2F)(join|setup|invites)\1[\w-]+", re.IGNORECASE)


class DiscreetFormatter(logging.Formatter):
    """Keeps invite and set-up codes out of the log, tracebacks included."""

    def format(self, record: logging.LogRecord) -> str:
        return CODE_IN_PATH.sub(r"\1\2\1[code]", super().format(record))
