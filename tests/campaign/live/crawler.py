"""Everything that one person can fetch: each route of the site with every id there is, and each link from there."""

import re
from collections import Counter
from io import BytesIO
from itertools import product
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit
from zipfile import ZipFile

from django.test import Client
from django.urls import URLResolver, get_resolver

from tests.campaign.live.markup import Markup
from tests.factories import bearer

PARAMETER = re.compile(r"\(\?P<\w+>([\w|]+)\)|<[\w:]+>")
# Django masks the token afresh for each page.
CSRF_TOKEN = re.compile(r'(name="(?:csrfmiddlewaretoken|idempotency_key)" value=")\w+')
QUERIES_OF_ONE_SHAPE = 4


def routes(patterns=None, prefix="/"):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(each.pattern).strip("^$").replace("\\", "")
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def addresses(group):
    """Hidden things' ids are tried too, as if the person had come by them."""
    game = group.game
    # One action of each kind and fate, open and secret, stands for the rest.
    samples = {(row.kind, row.fate, row.secret): row.ref for row in group.campaign.actions.order_by("pk")}
    # By the part of the path that comes before the id. A route with a new kind of id fails until it is listed here.
    ids = dict.fromkeys(["c", "campaigns", "deleted"], (group.id,))
    ids |= dict.fromkeys(["history", "actions"], sorted(samples.values()))
    ids |= dict.fromkeys(["setup", "join", "invites", "tokens", "progress-bars", "saved"], ("unknown",))
    ids |= {"characters": sorted(game.characters), "skills": sorted(game.skills), "sources": sorted(game.sources)}
    ids |= {"projects": sorted(game.projects)}
    for route in routes():
        found = PARAMETER.finditer(route)
        choices = [each[1].split("|") if each[1] else ids[route[: each.start()].split("/")[-2]] for each in found]
        yield from (PARAMETER.sub("{}", route).format(*values) for values in product(*choices))
    yield from questions(group, game)


def questions(group, game):
    """What pages ask in the background, and filters, which no link leads to."""
    for name, records in (("character", game.characters), ("skill", game.skills)):
        yield from (f"{group.url}history/?{urlencode({name: each.name})}" for each in records.values())
    yield from (f"{group.url}odds/check/?pending={id}" for id in game.pending)
    yield from (f"{group.url}planner/choices/?who={id}&first=1&last=52" for id in sorted(game.characters))
    first = game.party()[0]
    for skill in game.skills.values():
        about = urlencode({"character": first.name, "skill": skill.name})
        yield f"/api/v1/campaigns/{group.id}/forecast?{about}&weeks=2"
        yield f"{group.url}characters/{first.id}/forecast/?skill={skill.id}"


def readable(reply):
    body = b"".join(reply.streaming_content) if reply.streaming else reply.content
    if body.startswith(b"PK"):
        with ZipFile(BytesIO(body)) as archive:
            # A workbook's properties say when it was made.
            body = b"".join(archive.read(name) for name in archive.namelist() if name != "docProps/core.xml")
    headers = "".join(f"{name}: {value}\n" for name, value in reply.items() if name != "Content-Length")
    text = CSRF_TOKEN.sub(r"\1", body.decode(errors="replace"))
    return f"{reply.status_code}\n{headers}\n{text}"


class Crawler:
    def __init__(self, user):
        self.client = Client(headers=bearer(user))
        self.client.force_login(user)

    def crawl(self, start, follow=lambda address: True):
        """Each reply, by its address."""
        waiting, seen, shapes = list(dict.fromkeys(start)), {}, Counter()
        queued = set(waiting)
        for address in waiting:
            reply = self.client.get(address)
            seen[address] = readable(reply)
            for link in self.links_in(reply, address):
                parts = urlsplit(link)
                shape = (parts.path, *(name for name, _ in parse_qsl(parts.query)))
                if link not in queued and shapes[shape] < QUERIES_OF_ONE_SHAPE and follow(link):
                    shapes[shape] += 1
                    queued.add(link)
                    waiting.append(link)
        return seen

    def links_in(self, reply, address):
        links = [reply["Location"]] if "Location" in reply else []
        if reply.get("Content-Type", "").startswith("text/html"):
            page = Markup(reply.text)
            links += page.links
            for form in (form for form in page.forms if not form.posts):
                path = form.address.partition("?")[0]
                links += [f"{path}?{urlencode(form.fields | dict([offer]))}" for offer in form.offers]
        links = (urljoin(address, link).partition("#")[0] for link in links)
        return [link for link in links if link.startswith("/") and not link.startswith("/static/")]
