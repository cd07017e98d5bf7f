import errno
import io
import os
import socket
import sys
from argparse import ArgumentParser
from contextlib import suppress
from ipaddress import IPv4Address
from typing import Any

import ifaddr
import segno
import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.urls import reverse
from uvicorn.supervisors import Multiprocess

from campaign.hosting import assets, housekeeping
from campaign.people import accounts

VIRTUAL_ADAPTERS = (
    "docker",
    "br-",
    "veth",
    "virbr",
    "vmnet",
    "vbox",
    "hyper-v",
    "virtualbox",
    "vmware",
    "utun",
    "tun",
)


def lan_addresses() -> list[str]:
    """Return this computer's addresses, the likeliest for a phone to reach first."""
    # The lower an address's rank, the likelier it is.
    ranked = []
    for adapter in ifaddr.get_adapters():
        virtual = adapter.nice_name.lower().startswith(VIRTUAL_ADAPTERS)
        for ip in adapter.ips:
            if not ip.is_IPv4:
                continue
            address = IPv4Address(ip.ip)
            if address.is_loopback or address.is_link_local:
                continue
            at_home = str(address).startswith("192.168.")
            rank = (virtual, not address.is_private, not at_home)
            ranked.append((rank, str(address)))
    ranked.sort(key=lambda pair: pair[0])
    return [address for _, address in ranked]


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use, perhaps by another Sennight. "
                f"Stop that program, or add --port {port + 1}."
            ) from None
        raise CommandError(
            f"Cannot listen on {host}, port {port}: {error.strerror}"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def name_in_url(host: str) -> str:
    """Return how a browser on this computer names the address that is listened on."""
    if host == "0.0.0.0":
        return "127.0.0.1"
    if host == "::":
        return "[::1]"
    if ":" in host:
        return f"[{host}]"
    return host


def answer_to(addresses: list[str]) -> None:
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *addresses]
    # Worker processes read their settings afresh.
    os.environ["SENNIGHT_ALLOWED_HOSTS"] = ",".join(settings.ALLOWED_HOSTS)


def open_to_lan(port: int) -> list[str]:
    """Answer to this computer's addresses, and return them as URLs.

    Invite links are made with the first.
    """
    addresses = lan_addresses()
    if not addresses:
        raise CommandError(
            "This computer is not on a network. "
            "Join the players' Wi-Fi, or leave out --lan."
        )
    urls = [f"http://{address}:{port}" for address in addresses]
    answer_to(addresses)
    settings.SITE_URL = settings.SITE_URL or urls[0]
    os.environ["SENNIGHT_URL"] = settings.SITE_URL
    return list(dict.fromkeys([settings.SITE_URL, *urls]))


def server_config(workers: int) -> uvicorn.Config:
    loop = "auto"
    if sys.platform == "win32":
        # The proactor loop stops listening for good if a phone drops off while its
        # connection is being accepted.
        loop = "asyncio:SelectorEventLoop"
    return uvicorn.Config(
        "campaign.asgi:application",
        workers=workers,
        loop=loop,
        lifespan="off",
        ws="none",
        log_config=None,
        # Paths can hold invite codes.
        access_log=False,
        server_header=False,
        proxy_headers=bool(settings.TRUSTED_PROXIES),
        forwarded_allow_ips=settings.TRUSTED_PROXIES,
        # Longer than Caddy's two minutes, or it could send a post down a connection
        # just as we close it.
        timeout_keep_alive=130,
        timeout_graceful_shutdown=1,
        timeout_worker_healthcheck=30,
    )


class Command(BaseCommand):
    help = "Bring the tables up to date, then serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--port",
            type=int,
            default=8000,
            help="8000 unless given; 0 takes any free port",
        )
        parser.add_argument(
            "--workers", type=int, default=1, help="how many processes serve requests"
        )
        where = parser.add_mutually_exclusive_group()
        where.add_argument(
            "--lan", action="store_true", help="let phones on the same network in"
        )
        where.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on, for a container or a proxy",
        )

    def handle(
        self, *, port: int, workers: int, lan: bool, host: str, **options: Any
    ) -> None:
        if not 0 <= port <= 65535:
            raise CommandError(f"--port must be from 0 to 65535, not {port}.")
        if not host:
            raise CommandError("--host needs an address, such as 0.0.0.0.")
        if not 1 <= workers <= 64:
            raise CommandError(f"--workers must be from 1 to 64, not {workers}.")
        listener = listen("0.0.0.0" if lan else host, port)
        port = listener.getsockname()[1]
        name = name_in_url(host)
        answer_to([name])
        local = f"http://{name}:{port}"
        home = settings.SITE_URL or local
        lan_urls = open_to_lan(port) if lan else []

        call_command("migrate", verbosity=0, interactive=False)
        assets.collect()
        self.announce(home, local, lan_urls)
        connection.close()
        housekeeping.start()
        self.run(listener, workers)

    def announce(self, home: str, local: str, lan_urls: list[str]) -> None:
        if home == local:
            lines = [f"Sennight is at {home}/"]
        else:
            lines = [f"Sennight is at {home}/ (listening at {local}/)"]
        if lan_urls:
            best, *others = lan_urls
            picture = io.StringIO()
            segno.make_qr(f"{best}/").terminal(picture, compact=True, border=2)
            lines.append("")
            lines.append(f"On a phone on the same network, scan this or open {best}/")
            lines.append(picture.getvalue())
            for url in others:
                lines.append(f"If that does not open, try {url}/")
        if code := accounts.offer_setup():
            lines += [
                "",
                "Make the owner's account here. The link works once, within a day:",
                f"  {home}{reverse('setup', args=[code])}",
                "",
            ]
        lines.append(f"Its data folder is {settings.DATA_DIR}. Ctrl-C stops it.")
        self.stdout.write("\n".join(lines))
        self.stdout.flush()

    def run(self, listener: socket.socket, workers: int) -> None:
        config = server_config(workers)
        with suppress(KeyboardInterrupt):
            if workers > 1:
                Multiprocess(config, sockets=[listener]).run()
            else:
                uvicorn.Server(config).run(sockets=[listener])
        sys.stdout.flush()
        # A normal exit would wait for every request thread. Whatever one has not
        # committed, the database rolls back.
        os._exit(0)
