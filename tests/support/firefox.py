"""An installed Firefox, driven over WebDriver BiDi. Playwright can touch the screen only in its own build."""

import json
import re
import shutil
import subprocess
from itertools import count

import pytest
from websockets.sync.client import connect

from tests.support.network import wait_until

# A coarse pointer that cannot hover, as on a phone.
PREFERENCES = {"ui.primaryPointerCapabilities": 1, "ui.allPointerCapabilities": 1, "dom.w3c_touch_events.enabled": 1}


class Firefox:
    def __init__(self, profile):
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        if not program:
            pytest.skip("Firefox is not installed (no firefox-esr or firefox on PATH)")
        (profile / "user.js").write_text("".join(f'user_pref("{name}", {to});\n' for name, to in PREFERENCES.items()))
        self.log = profile / "log"
        self.command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
        self.ids = count(1)

    def __enter__(self):
        with self.log.open("w") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log)
        try:
            wait_until(self._address, "Firefox to start")
            self.socket = connect(f"{self._address()}/session", proxy=None, max_size=None).__enter__()
            self.call("session.new", capabilities={})
        except BaseException:
            self.process.kill()
            raise
        return self

    def __exit__(self, *_):
        self.socket.close()
        self.process.terminate()
        self.process.wait()

    def _address(self):
        found = re.search(r"ws://127\.0\.0\.1:\d+", self.log.read_text())
        return found and found[0]

    def call(self, method, **params):
        id = next(self.ids)
        self.socket.send(json.dumps({"id": id, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv(timeout=60))).get("id") != id:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]
