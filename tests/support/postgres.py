"""A throwaway PostgreSQL cluster on loopback."""

import os
import secrets
import shutil
import subprocess
import tempfile
from pathlib import Path

import psycopg
import pytest

from tests.support.network import wait_until


def find_programs():
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    return max((initdb.parent for initdb in Path("/usr/lib/postgresql").glob("*/bin/initdb")), default=None)


class Postgres:
    def __init__(self, port):
        self.programs = find_programs()
        if not self.programs:
            pytest.skip("PostgreSQL is not installed (no initdb was found)")
        self.port = port
        self.folder = Path(tempfile.mkdtemp(prefix="sennight-postgres-"))
        # PostgreSQL will not run as root.
        self.user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)

    def __enter__(self):
        self._run("initdb", "--username=sennight", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        with (self.folder / "data/postgresql.conf").open("a") as conf:
            conf.write(f"port={self.port}\nlisten_addresses='127.0.0.1'\nunix_socket_directories=''\nfsync=off\n")
        self.start()
        return self

    def __exit__(self, *_):
        if (self.folder / "data/postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self.folder)

    def _run(self, program, *args):
        command = [self.programs / program, "-D", self.folder / "data", *args]
        done = subprocess.run(command, user=self.user, cwd=self.folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", self.folder / "log")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    def url(self, name):
        return f"postgresql://sennight@127.0.0.1:{self.port}/{name}"

    def execute(self, sql):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(sql)

    def set(self, name, value):
        """Changes a setting for every session. The server has told them all by the time that a new one has it."""
        self.execute(f"ALTER SYSTEM SET {name} = {value}")
        self.execute("SELECT pg_reload_conf()")
        wait_until(lambda: self._show(name) == value, "PostgreSQL to read its settings")

    def _show(self, name):
        with psycopg.connect(self.url("postgres")) as connection:
            return connection.execute(f"SHOW {name}").fetchone()[0]

    def new_database(self):
        name = f"site_{secrets.token_hex(4)}"
        self.execute(f"CREATE DATABASE {name}")
        return self.url(name)
