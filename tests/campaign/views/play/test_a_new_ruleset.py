"""A ruleset that is none of ours plays through the pages and the API, whether it is a module or is made from data."""

import re
from dataclasses import dataclass

import pytest
from django.template import engines
from jinja2 import ChoiceLoader, DictLoader

from rules.basics.dice import Roll
from rules.engine.actions import Check
from rules.engine.ruleset import Rule, Ruleset
from rules.state.options import Options
from rules.state.records import Tally
from rules.state.words import Words
from rules.systems import RULESETS
from tests.factories import Group, bearer
from tests.support.site import ROOT

pytestmark = [pytest.mark.django_db, pytest.mark.once]


def from_the_manual(language):
    manual = (ROOT / "docs/adding-a-ruleset.md").read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", manual, re.DOTALL)[1]


def pages_of(group, client):
    client.force_login(group.gm)
    sheet = group.page_of("Ann")
    paths = [group.url + path for path in ("", "party/", "history/", "rules/", "progress/", "recap/", "lab/")]
    replies = [client.get(path) for path in (*paths, sheet, f"{sheet}edit/", f"{sheet}print/")]
    assert {reply.status_code for reply in replies} == {200}
    return " ".join(reply.text for reply in replies)


@pytest.mark.parametrize(("template", "drawn"), [(None, "1 knocks"), ("systems/knocks.html", "1 of 3 knocks")])
def test_the_manuals_example_plays(client, monkeypatch, template, drawn):
    module = {"__name__": __name__}
    exec(from_the_manual("python"), module)
    knocks = module["Knocks"]()
    monkeypatch.setitem(RULESETS, "knocks", knocks)
    if template:
        knocks.template, jinja = template, engines.all()[0].env
        monkeypatch.setattr(
            jinja, "loader", ChoiceLoader([DictLoader({template: from_the_manual("jinja")}), jinja.loader])
        )
    group = Group("knocks")
    group.add("Ann", skills={"Climb": 2})
    first, *_ = (group.do("check", character="Ann", skill="Climb", dice=[6]) for _ in range(5))
    group.do("regrade", action=first.id, outcome="success")
    assert (group.pool("Ann", "Climb").level, group.pool("Ann", "Climb")["knocks"]) == (3, 1)
    assert drawn in pages_of(group, client)
    group.assert_verified()


@dataclass(frozen=True)
class OneOutcomeForEachFace(Roll):
    names: tuple[str, ...]

    @property
    def sides(self):
        return (len(self.names),)

    def outcome(self, faces):
        return self.names[faces[0] - 1]


class FromData(Ruleset):
    Options, Check = Options, Check

    def __init__(self, name, outcomes, earns, words):
        super().__init__()
        self.name, self.title, self.blurb = name, name.title(), ""
        self.outcomes, self.successes = outcomes, frozenset(outcomes[-1:])
        self.pool_tallies, self.words = (Tally(earns, earns),), Words(**words, gain=earns)

    @property
    def largest_die(self):
        return len(self.outcomes)

    def how_it_plays(self):
        return [Rule("Checks", f"A {self.outcomes[0]} earns {self.words.gain}.")]

    def dice_for(self, check):
        return (self.largest_die,)

    def roll(self, context, check, side, rival):
        throw = context.dice.throw(side.label, OneOutcomeForEachFace(self.outcomes))
        return [side.result(throw.outcome, throw.dice, str(throw.face))]

    def learn(self, context, result, character, skill):
        pool, tally = context.game.pool(character.id, skill.id), self.words.gain
        context.game.put(pool.but(**{tally: pool[tally] + (result.outcome == self.outcomes[0])}))
        return "Noted."


def test_two_rulesets_of_one_class_keep_their_own_outcomes_tallies_and_words(client, monkeypatch):
    games = [
        ("duel", ("miss", "graze", "hit"), "scars", {"skill": "stance", "skills": "stances"}),
        ("heist", ("caught", "noticed", "shaky", "clean"), "nerve", {"skill": "trick", "skills": "tricks"}),
    ]
    for name, outcomes, earns, words in games:
        monkeypatch.setitem(RULESETS, name, FromData(name, outcomes, earns, words))
    for name, outcomes, earns, words in games:
        group = Group(name)
        group.add("Ann", skills={"Feint": 1}, **{earns: {"Feint": 2}})
        assert group.do("check", character="Ann", skill="Feint", dice=[1]).outcome == outcomes[0]
        pages = pages_of(group, client)
        assert f"3 {earns}" in pages
        assert words["skills"].title() in pages
        odds = client.post(
            f"/api/v1/campaigns/{group.id}/odds",
            {"kind": "check", "character": "Ann", "skill": "Feint"},
            content_type="application/json",
            headers=bearer(group.gm),
        )
        assert odds.json()["outcomes"] == pytest.approx(dict.fromkeys(outcomes, 1 / len(outcomes)))
