"""A real nginx with HTTPS on loopback, running the configuration that the docs give."""

import os
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager

import pytest

from tests.support.network import wait_until
from tests.support.site import ROOT

CERTIFICATE = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -keyout key.pem -out certificate.pem"
)
NAMED = "-subj /CN=localhost -addext subjectAltName=DNS:localhost"


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def nginx(folder, port, site):
    """Serves `site` at https://localhost:PORT, and yields an SSL context that trusts the certificate."""
    program = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not program or not shutil.which("openssl"):
        pytest.skip("nginx and openssl are not both installed")
    subprocess.run(["openssl", *CERTIFICATE.split(), *NAMED.split()], cwd=folder, check=True, capture_output=True)
    server = (
        (ROOT / "docs/nginx.conf")
        .read_text(encoding="utf-8")
        .replace("listen 443", f"listen 127.0.0.1:{port}")
        .replace("games.example.org", "localhost")
        .replace("/etc/ssl/sennight", str(folder))
        .replace("127.0.0.1:8000", f"127.0.0.1:{site.port}")
    )
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}\n"
        f"http {{ access_log access.log; {scratch}\n{server}}}"
    )
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            wait_until(lambda: _listening(port) or process.poll() is not None, "nginx to start")
            assert process.poll() is None, (folder / "error.log").read_text()
            yield ssl.create_default_context(cafile=folder / "certificate.pem")
        finally:
            process.terminate()
