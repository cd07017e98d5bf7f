"""The `sennight` command, which is also what `manage.py` runs."""

import gc
import io
import os
import sys
from importlib import import_module
from importlib.metadata import version

from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility
from django.db import DatabaseError

COMMANDS = ["backup", "demo", "importsheet", "restore", "serve", "token", "verify"]


class Sennight(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only:
            return super().main_help_text(commands_only)
        lines = [f"Usage: {self.prog_name} COMMAND [OPTIONS]", ""]
        for name in COMMANDS:
            lines.append(f"  {name:<13}{self.fetch_command(name).help}")
        lines += [
            "",
            f"`{self.prog_name} COMMAND --help` lists a command's options.",
            "Django's commands work too, such as changepassword. "
            f"`{self.prog_name} help --commands` lists them all.",
        ]
        return "\n".join(lines)


def _print_in_utf_8() -> None:
    """Let output hold any name. On Windows, a pipe lacks even our minus sign."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def main() -> None:
    _print_in_utf_8()
    if sys.argv[1:] in (["--version"], ["version"]):
        print("Sennight", version("sennight"))
        return
    module = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.settings")
    try:
        # Left to Django, a settings error would be shown only as a traceback.
        import_module(module)
        Sennight().execute()
        # Otherwise Python would spend a tenth of a second tidying up as it exits.
        gc.freeze()
    except ImproperlyConfigured as error:
        sys.exit(f"Sennight cannot start. {error}")
    except DatabaseError as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(
            f"The database cannot be used: {error}\n"
            "Check DATABASE_URL and SENNIGHT_DATA_DIR. "
            "On a new site, `sennight migrate` makes the tables. "
            "If sennight.sqlite3 is damaged, move it and its -wal file aside, "
            "then `sennight restore` a backup."
        )
