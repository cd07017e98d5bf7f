"""The real settings, with a throwaway data folder. TEST_DATABASE=postgresql moves the suite to a throwaway cluster."""

import atexit
import os
import shutil
import tempfile

from django.contrib.auth.hashers import Argon2PasswordHasher

from tests.support.network import free_port

for name in [name for name in os.environ if name.startswith("SENNIGHT_") or name == "DATABASE_URL"]:
    del os.environ[name]

POSTGRES_PORT = free_port()
os.environ["SENNIGHT_DATA_DIR"] = tempfile.mkdtemp(prefix="sennight-tests-")
atexit.register(shutil.rmtree, os.environ["SENNIGHT_DATA_DIR"], ignore_errors=True)
if os.environ.get("TEST_DATABASE") == "postgresql":
    os.environ["DATABASE_URL"] = f"postgresql://sennight@127.0.0.1:{POSTGRES_PORT}/sennight"
# Playwright keeps an event loop running in the tests' thread.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from campaign.settings import *  # noqa: E402, F403
from campaign.settings import DATABASES  # noqa: E402

# Under its usual name, so that the `server` fixture finds the same database.
DATABASES["default"]["TEST"] = {"NAME": str(DATABASES["default"]["NAME"])}


class QuickArgon2(Argon2PasswordHasher):
    time_cost, memory_cost, parallelism = 1, 8, 1


PASSWORD_HASHERS = ["tests.settings.QuickArgon2"]
