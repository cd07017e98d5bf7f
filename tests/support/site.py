"""An installation of Sennight, driven from outside as its host would drive it."""

import os
import re
import signal
import ssl
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from tests.support.network import wait_until

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "a long walk to the harbour"
# Without this, each client would read every authority's certificate, to talk plain HTTP.
NO_TRUST = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class Site:
    def __init__(self, data_dir, database_url="", command=(sys.executable, ROOT / "manage.py"), **env):
        self.data_dir, self.command = Path(data_dir), command
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("DJANGO_")}
        self.env |= {"SENNIGHT_DATA_DIR": str(data_dir), "DATABASE_URL": database_url, "PYTHONUTF8": "1", **env}
        self.process = self.port = self.url = self.log = None

    def run(self, *args, check=True, input=None, **env):
        """Run a `sennight` command to its end."""
        done = subprocess.run(
            [*self.command, *map(str, args)],
            env=self.env | env,
            cwd=tempfile.gettempdir(),
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            timeout=180,
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done

    def python(self, code):
        """Run code with the models imported, and return what it printed."""
        return self.run("shell", "-v", "0", "-c", code).stdout.strip()

    def launch(self, *args, port=0):
        self.data_dir.mkdir(parents=True, exist_ok=True)
        handle, name = tempfile.mkstemp(dir=self.data_dir, suffix=".log")
        self.log = Path(name)
        self.process = subprocess.Popen(
            [*self.command, "serve", "--port", str(port), *args],
            env=self.env,
            cwd=tempfile.gettempdir(),
            stdin=subprocess.DEVNULL,
            stdout=handle,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        os.close(handle)

    def wait(self):
        wait_until(lambda: "Ctrl-C" in self.output or self.process.poll() is not None, "the server to start")
        assert self.process.poll() is None, self.output
        self.port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", self.output)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        with self.client() as client:
            assert client.get("/healthz").status_code == 200, self.output
        return self

    def start(self, *args, port=0):
        """Run `sennight serve` on a free loopback port, and return once it answers."""
        self.launch(*args, port=port)
        return self.wait()

    def stop(self, how=signal.SIGINT):
        """Signal the server and its workers, as a terminal does, and return the exit status."""
        if self.process is None or self.process.poll() is not None:
            return None
        os.killpg(self.process.pid, how)
        try:
            return self.process.wait(15)
        except subprocess.TimeoutExpired:
            self.kill()
            raise

    def kill(self):
        return self.stop(signal.SIGKILL)

    @property
    def sqlite_file(self):
        return self.data_dir / "sennight.sqlite3"

    @property
    def output(self):
        return self.log.read_text(encoding="utf-8")

    @property
    def setup_path(self):
        return re.search(r"/setup/\w+/", self.output)[0]

    def client(self, **options):
        return httpx.Client(**{"base_url": self.url, "timeout": 60, "trust_env": False, "verify": NO_TRUST} | options)

    def make_owner(self, client, username="Morgan"):
        """Use the printed link, which leaves `client` signed in."""
        reply = submit(client, self.setup_path, username=username, password=PASSWORD, again=PASSWORD)
        assert reply.status_code == 302, reply.text


def submit(client, path, **fields):
    """Post a form from an httpx client, with the headers that a browser would add."""
    if "csrftoken" not in client.cookies:
        client.get("/accounts/login/")
    headers = {"X-CSRFToken": client.cookies["csrftoken"], "Origin": str(client.base_url).rstrip("/")}
    return client.post(path, data=fields, headers=headers)
