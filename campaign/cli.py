"""The `sennight` command, which is also what `manage.py` runs."""

import os
import sys
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line
from django.db import DatabaseError


def main() -> None:
    module = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.settings")
    try:
        # Django would put off a settings error until it could only show it as a traceback.
        import_module(module)
        execute_from_command_line()
    except ImproperlyConfigured as error:
        sys.exit(f"Sennight cannot start. {error}")
    except DatabaseError as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(
            f"The database cannot be used: {error}\n"
            "Check DATABASE_URL and SENNIGHT_DATA_DIR. On a new site, `sennight migrate` makes the tables. "
            "If sennight.sqlite3 is damaged, move it and its -wal file aside, then `sennight restore` a backup."
        )
