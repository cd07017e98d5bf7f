import os
import stat

import pytest

pytestmark = pytest.mark.once
HTTPS = {"SENNIGHT_URL": "https://games.example.org", "SENNIGHT_TRUSTED_PROXIES": "127.0.0.1"}


def setting(site, name):
    return site.python(f"from django.conf import settings; print(settings.{name})")


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("SENNIGHT_ALLOWED_HOSTS", "games.example.org,*", "no wildcard"),
        ("SENNIGHT_ALLOWED_HOSTS", ".example.org", "no wildcard"),
        ("SENNIGHT_ALOWED_HOSTS", "games.example.org", "Did you mean SENNIGHT_ALLOWED_HOSTS?"),
        ("SENNIGHT_DATA_DIR", f"{__file__}/data", "cannot be made"),
        ("SENNIGHT_DEBUG", "ture", "true or false"),
        ("SENNIGHT_SECRET_KEY", "changeme", "50 or more"),
        ("SENNIGHT_THREADS", "0", "1 to 64"),
        ("SENNIGHT_TRUSTED_PROXIES", "*", "list addresses"),
        ("SENNIGHT_TRUSTED_PROXIES", "0.0.0.0/0", "anyone"),
        ("SENNIGHT_URL", "games.example.org", "like https://"),
        ("SENNIGHT_URL", "http://games.example.org/sennight", "no path"),
        ("SENNIGHT_URL", "https://games.example.org", "address of the proxy"),
        ("DATABASE_URL", "mysql://gm:hunter2@127.0.0.1/games", "postgresql://"),
        ("DATABASE_URL", "postgresql://gm:hunter2@127.0.0.1", "postgresql://"),
        ("DATABASE_URL", "postgresql://gm:hunter2@127.0.0.1:port/games", "postgresql://"),
    ],
)
def test_a_wrong_value_stops_the_start_with_a_hint(site, name, value, hint):
    done = site.run("serve", "--port", 0, check=False, **{name: value})
    assert done.returncode == 1
    assert name in done.stderr
    assert hint in done.stderr
    assert "Traceback" not in done.stderr
    assert "hunter2" not in done.stderr


def test_each_site_makes_a_private_key_of_its_own_and_keeps_it(new_site):
    one, other = new_site(), new_site()
    key = setting(one, "SECRET_KEY")
    assert key == setting(one, "SECRET_KEY") != setting(other, "SECRET_KEY")
    if os.name == "posix":
        assert stat.S_IMODE(one.data_dir.stat().st_mode) == 0o700
        for name in ("secret_key", "sennight.sqlite3"):
            assert stat.S_IMODE((one.data_dir / name).stat().st_mode) == 0o600


def test_the_deployment_check_is_clean_behind_https(site):
    assert "no issues" in site.run("check", "--deploy", "--fail-level", "WARNING", **HTTPS).stdout


def test_sqlite_keeps_confirmed_writes_and_debug_is_off(site):
    names = ["journal_mode", "synchronous", "fullfsync"]
    pragmas = f"[connection.cursor().execute('PRAGMA ' + name).fetchone()[0] for name in {names}]"
    imports = "from django.conf import settings; from django.db import connection"
    assert site.python(f"{imports}; print({pragmas}, settings.DEBUG)") == "['wal', 2, 1] False"


def test_every_setting_is_on_the_settings_page(settings):
    page = (settings.PAGES_DIR / "docs/settings.md").read_text(encoding="utf-8")
    assert [name for name in [*settings.VARIABLES, "DATABASE_URL"] if f"`{name}`" not in page] == []
