"""A campaign whose turn is a season never reads "week"."""

import ast
import re
from html.parser import HTMLParser
from pathlib import Path
from random import Random

import pytest

import rules
from rules.basics.refusals import Refusal
from rules.systems import RULESETS
from tests.campaign.live.crawler import Crawler, addresses
from tests.factories import Group
from tests.rules.whims import Whims, set_the_scene

STRAY = re.compile(r".{0,40}(?<![\w{])(?:week|wk)(?:s|ly)?(?![\w}]).{0,40}", re.IGNORECASE)
READ_ALOUD = ("aria-label", "aria-description", "title", "placeholder", "alt", "data-key-label")


class Prose(HTMLParser):
    """All that a page shows or reads aloud."""

    def __init__(self, html):
        super().__init__()
        self.parts = []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.parts += [value for name, value in attributes if name in READ_ALOUD and value]

    def handle_data(self, data):
        self.parts.append(data)


def prose_of(reply):
    headers, _, body = reply.partition("\n\n")
    if "text/html" in headers:
        return "\n".join(Prose(body).parts)
    return body if "text/csv" in headers or "markdown" in headers else ""


def play_at_random(group, steps):
    """Returns the words of each refusal."""
    random, refusals = Random(16), []
    for kind in [*dict.fromkeys(Whims.KINDS), *random.choices(Whims.KINDS, k=steps)]:
        values = Whims(group.game, random).action(kind)
        try:
            group.do(values.pop("kind"), **values)
        except Refusal as refusal:
            refusals += [*(refusal.errors.values() or [refusal.message]), *(each.label for each in refusal.remedies)]
    return refusals


@pytest.mark.parametrize("ruleset", RULESETS)
def test_no_page_file_or_refusal_says_week_when_a_turn_is_a_season(db, ruleset):
    group = Group(ruleset, turn="season", calendar="seasons", start_day={"year": 1220, "day": 1})
    set_the_scene(group)
    player = group.seat(group.game.party()[0].name)
    said = {"a refusal": "\n".join(play_at_random(group, 60))}
    start = ["/", *(address for address in addresses(group) if address.startswith(group.url))]
    for user in (group.gm, player):
        replies = Crawler(user).crawl(start, follow=lambda link: link.startswith(group.url) and "as=" not in link)
        assert [address for address, reply in replies.items() if reply.startswith("5")] == []
        said |= {f"{user}: {address}": prose_of(reply) for address, reply in replies.items()}
    assert f"Season {group.game.week}" in said[f"{player}: {group.url}history/"]
    strays = {found.strip(): where for where, text in said.items() for found in STRAY.findall(text)}
    assert not strays, "\n".join(f"{where}: {found}" for found, where in strays.items())


def sentences_in(file):
    """Each string with a space in it, but for docstrings and what the API's reference says."""
    tree = ast.parse(file.read_text())
    notes = [
        node.value for node in ast.walk(tree) if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    ]
    notes += [node.value for node in ast.walk(tree) if isinstance(node, ast.keyword) and node.arg == "description"]
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and " " in node.value and node not in notes:
            yield node.value


def test_no_sentence_in_the_rules_has_the_word_written_in():
    # The first two hold the usual words, and the invariants speak of a damaged file's fields.
    apart = ("words.py", "marking.py", "invariants.py")
    files = [file for file in Path(rules.__file__).parent.rglob("*.py") if not file.name.endswith(apart)]
    assert [(file.name, text) for file in files for text in sentences_in(file) if STRAY.search(text)] == []


def test_a_turns_name_stays_text_and_a_users_week_stays_as_typed(db, client):
    group = Group("kore", turn="<i>{0}*watch", turn_days=1)
    group.add("Week Weekes", skills={"Weekly wash": 3})
    group.do("pass_time", weeks=2)
    client.force_login(group.gm)
    for page in ("", "history/", "rules/", "recap/", "lab/", "planner/", "progress/"):
        text = client.get(group.url + page).text
        assert "&lt;i&gt;{0}*watch" in text
        assert "<i>{0}" not in text
    history = client.get(f"{group.url}history/").text
    assert "&lt;i&gt;{0}*watches 1–2 pass" in history
    assert "Week Weekes" in history
