"""Every setting.

What a host can change comes from the environment, and is listed in docs/settings.md.
"""

import difflib
import ipaddress
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path

from campaign.hosting.files import private_draft
from campaign.hosting.logs import is_news

VARIABLES = [
    "SENNIGHT_ALLOWED_HOSTS",
    "SENNIGHT_DATA_DIR",
    "SENNIGHT_DEBUG",
    "SENNIGHT_SECRET_KEY",
    "SENNIGHT_THREADS",
    "SENNIGHT_TRUSTED_PROXIES",
    "SENNIGHT_URL",
]
HOST = r"(?:[a-z0-9](?:[a-z0-9.-]*[a-z0-9])?|\[[0-9a-f:]+\])"


def _text(name: str) -> str:
    return os.environ.get(name, "").strip()


def _list(name: str) -> list[str]:
    return _text(name).lower().replace(",", " ").split()


def _wrong(name: str, hint: str) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"{name} is wrong: {hint}")


def _refuse_misspelt_names() -> None:
    for name in os.environ.keys() - VARIABLES:
        if not name.startswith("SENNIGHT_"):
            continue
        if meant := difflib.get_close_matches(name, VARIABLES, n=1, cutoff=0.88):
            message = f"{name} is not a setting. Did you mean {meant[0]}?"
            raise ImproperlyConfigured(message)


def _switch(name: str) -> bool:
    value = _text(name).lower()
    if value not in ("", "0", "false", "1", "true"):
        raise _wrong(name, f"use true or false, not {value!r}.")
    return value in ("1", "true")


def _threads() -> int:
    value = _text("SENNIGHT_THREADS") or "8"
    if not re.fullmatch(r"[0-9]{1,2}", value) or not 1 <= int(value) <= 64:
        hint = f"use a whole number from 1 to 64, not {value!r}."
        raise _wrong("SENNIGHT_THREADS", hint)
    return int(value)


def _site_url() -> str:
    url = _text("SENNIGHT_URL").lower().removesuffix("/")
    found = re.fullmatch(rf"https?://{HOST}(?::([0-9]{{1,5}}))?", url)
    if url and (not found or int(found[1] or 0) > 65535):
        raise _wrong(
            "SENNIGHT_URL",
            "give the address that people type, with no path, "
            "like https://games.example.org.",
        )
    # Browsers leave the usual port out of the origin that forms are checked against.
    if url.startswith("https:"):
        return url.removesuffix(":443")
    return url.removesuffix(":80")


def _allowed_hosts(site_url: str) -> list[str]:
    hosts = _list("SENNIGHT_ALLOWED_HOSTS")
    for host in hosts:
        if not re.fullmatch(HOST, host):
            raise _wrong(
                "SENNIGHT_ALLOWED_HOSTS",
                f"name each host, with no wildcard, scheme or port, not {host!r}.",
            )
    hosts += re.findall(rf"://({HOST})", site_url)
    return ["localhost", "127.0.0.1", "[::1]", *hosts]


def _trusted_proxies(https: bool) -> list[str]:
    name = "SENNIGHT_TRUSTED_PROXIES"
    proxies = _list(name)
    for proxy in proxies:
        try:
            network = ipaddress.ip_network(proxy)
        except ValueError:
            raise _wrong(
                name,
                "list addresses or networks, like 127.0.0.1 or 10.1.0.0/24, "
                f"not {proxy!r}.",
            ) from None
        if network.prefixlen == 0:
            raise _wrong(
                name,
                f"{proxy} would let anyone pose as the proxy. "
                "Give the proxy's own address.",
            )
    if https and not proxies:
        raise _wrong(
            name,
            "an https SENNIGHT_URL needs the address of the proxy that serves it, "
            "like 127.0.0.1.",
        )
    return proxies


def _data_dir() -> Path:
    chosen = _text("SENNIGHT_DATA_DIR") or user_data_path("sennight", appauthor=False)
    folder = Path(chosen).expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        hint = f"the folder {folder} cannot be made ({error.strerror})."
        raise _wrong("SENNIGHT_DATA_DIR", hint) from None
    return folder


def _secret_key(folder: Path) -> str:
    if given := _text("SENNIGHT_SECRET_KEY"):
        if len(given) < 50 or len(set(given)) < 5:
            raise _wrong(
                "SENNIGHT_SECRET_KEY",
                "use 50 or more random characters, as from `openssl rand -hex 32`.",
            )
        return given
    file = folder / "secret_key"
    try:
        if not file.exists():
            with FileLock(folder / "secret_key.lock"):
                if not file.exists():
                    with private_draft(file) as draft:
                        draft.write_text(secrets.token_urlsafe(50), encoding="ascii")
        key = file.read_text(encoding="latin-1").strip()
    except OSError as error:
        hint = f"{file} cannot be read or written ({error.strerror})."
        raise _wrong("SENNIGHT_DATA_DIR", hint) from None
    if len(key) < 50:
        raise ImproperlyConfigured(
            f"{file} is damaged. "
            "Delete it to get a new key; everyone will sign in again."
        )
    return key


def _sqlite(folder: Path) -> dict[str, Any]:
    file = folder / "sennight.sqlite3"
    # SQLite would make it readable by all, and the folder may be one that others can
    # open. It reports any failure.
    with suppress(OSError):
        file.touch(mode=0o600, exist_ok=False)
    pragmas = [
        "PRAGMA journal_mode=WAL",
        # In WAL mode, anything less than FULL can lose a saved write to a power cut.
        "PRAGMA synchronous=FULL",
        # On macOS a plain sync leaves the write in the drive's cache. Other systems
        # ignore this.
        "PRAGMA fullfsync=ON",
        # With the usual 2 MB of cache, a long run keeps rewriting the same index pages.
        "PRAGMA cache_size=-16000",
    ]
    return {
        "ENGINE": "campaign.hosting.sqlite",
        "NAME": file,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "; ".join(pragmas),
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
        },
    }


def _postgresql(url: str, threads: int) -> dict[str, Any]:
    wrong = _wrong(
        "DATABASE_URL",
        "use postgresql://USER:PASSWORD@HOST:5432/NAME, "
        "with any punctuation in the password percent-encoded, "
        "or leave it unset for SQLite.",
    )
    try:
        if urlsplit(url).scheme not in ("postgres", "postgresql"):
            raise wrong
        database: dict[str, Any] = environ.Env.db_url_config(url)
    except ValueError:
        raise wrong from None
    if not database["NAME"]:
        raise wrong
    # Every wait has an end, so that a database that is down or stuck gives "not saved"
    # and never a hang.
    waits = {"connect_timeout": 3, "tcp_user_timeout": 20_000, "keepalives_idle": 10}
    # Left to think that an index is slow to read, the planner goes through every
    # campaign's history to find one's.
    session = {"options": "-c lock_timeout=20s -c random_page_cost=1.1 -c jit=off"}
    pool = {
        "min_size": 1,
        "max_size": threads + 2,
        "timeout": 3,
        "reconnect_timeout": 2,
        "max_idle": 60,
    }
    options = waits | session | database.get("OPTIONS", {}) | {"pool": pool}
    return database | {"CONN_HEALTH_CHECKS": True, "OPTIONS": options}


def _database(folder: Path, threads: int) -> dict[str, Any]:
    if url := _text("DATABASE_URL"):
        return _postgresql(url, threads)
    return _sqlite(folder)


_refuse_misspelt_names()
DEBUG = _switch("SENNIGHT_DEBUG")
THREADS = _threads()
SITE_URL = _site_url()
HTTPS = SITE_URL.startswith("https:")
ALLOWED_HOSTS = _allowed_hosts(SITE_URL)
TRUSTED_PROXIES = _trusted_proxies(HTTPS)
DATA_DIR = _data_dir()
SECRET_KEY = _secret_key(DATA_DIR)
DATABASES = {"default": _database(DATA_DIR, THREADS)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "campaign",
    "rules",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django_htmx",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "campaign.middleware.PackPages",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "campaign.middleware.SiteMiddleware",
]
ROOT_URLCONF = "campaign.urls"
USE_I18N = False
TIME_ZONE = "UTC"

# A wheel carries the templates and static files inside the package; a checkout has them
# beside it.
PACKAGE_DIR = Path(__file__).resolve().parent
PAGES_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [PAGES_DIR / "templates"],
        "OPTIONS": {
            "environment": "campaign.jinja.environment",
            "context_processors": [
                "django.contrib.messages.context_processors.messages"
            ],
        },
    }
]
FORM_RENDERER = "django.forms.renderers.Jinja2"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
STATIC_URL = "/static/"
STATICFILES_DIRS = [PAGES_DIR / "static"]

AUTH_USER_MODEL = "campaign.User"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "/"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in (
        "UserAttributeSimilarity",
        "MinimumLength",
        "CommonPassword",
        "NumericPassword",
    )
]
# A player's bookmark should still open their sheet after a long break between games.
SESSION_COOKIE_AGE = 180 * 24 * 60 * 60

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
CSRF_FAILURE_VIEW = "campaign.views.entrance.csrf_failure"
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_SSL_HOST = urlsplit(SITE_URL).netloc or None
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60 if HTTPS else 0
# HSTS for subdomains, and preloading, would bind the club's other sites. That is not
# this app's choice to make.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

MAX_BODY_BYTES = 4 * 2**20
MAX_IMPORT_BYTES = DATA_UPLOAD_MAX_MEMORY_SIZE = 64 * 2**20
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "discreet": {
            "()": "campaign.hosting.logs.DiscreetFormatter",
            "fmt": "%(asctime)s %(levelname)s %(message)s",
        }
    },
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "discreet"}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "uvicorn.error": {"filters": [is_news]},
        "django": {"handlers": [], "level": "WARNING"},
        # A refused form or a missing page is no news to the host.
        "django.request": {"level": "ERROR"},
        # The page itself names the setting to change.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
