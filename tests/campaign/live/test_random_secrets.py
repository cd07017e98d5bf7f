"""Random histories in which the GM makes, regrades, fixes and partly reveals secret checks, as one player sees them."""

from contextlib import suppress
from itertools import count
from random import Random

import pytest

from campaign.ledger import read
from campaign.models import Campaign
from rules.basics.refusals import Refusal
from rules.catalogue import write_action
from rules.checks.secret import held_results
from rules.systems import RULESETS
from tests.campaign.live.crawler import Crawler, readable
from tests.campaign.live.secret_table import MARKER
from tests.factories import Group
from tests.rules.whims import Whims, set_the_scene

pytestmark = [pytest.mark.django_db, pytest.mark.once]

STEPS = 45
OPEN_KINDS = ["check", "request_roll", "plan", "pass_time", "end_scenario", "award", "set_options"]
SHADOW = f"{MARKER}Shadow"


class Evening(Group):
    """Ann's player watches. Each of the GM's moves says whether the player is meant to notice it."""

    def __init__(self, ruleset, seed, **options):
        super().__init__(ruleset, **options)
        set_the_scene(self)
        self.shadow = self.add(SHADOW, npc=True, skills={"Sword": 6})
        self.player, self.whim = self.seat("Ann"), Random(seed)
        self.crawler, self.numbers = Crawler(self.player), count()
        self.fields = self.game.rules.Check.model_fields
        # The skills of secret rows that the player has no right to know of yet.
        self.unrevealed = set()

    def as_the_player_sees_it(self):
        api = f"/api/v1/campaigns/{self.id}"
        pages = [self.url + path for path in ("party/", "history/", "files/campaign.json", "progress/", "recap/")]
        return {
            at: readable(self.crawler.client.get(at)) for at in (self.page_of("Ann"), *pages, api, f"{api}/actions")
        }

    def stream(self):
        return Campaign.objects.get(pk=self.id).public_revision

    def a_check(self, who, skill, **fields):
        target = {"target": self.whim.randint(8, 18)} if "target" in self.fields and "opponent" not in fields else {}
        return {"character": who, "skill": skill} | target | fields

    def secret_row(self, who):
        skill = f"{MARKER}{next(self.numbers)}x"
        self.unrevealed.add(skill)
        return self.a_check(who, skill, secret=True)

    def held(self):
        game = self.game
        rows = [(each.hidden["action"], game.characters[each.character].name, each) for each in held_results(game)]
        if not rows:
            raise Refusal("Nothing is held.")
        return self.whim.choice(rows)

    # The player must notice none of these.

    def check_in_secret(self):
        self.do("check", **self.secret_row(self.whim.choice(["Ann", "Bo"])))

    def check_the_group_in_secret(self):
        self.do("group_check", checks=[self.secret_row(who) for who in ("Ann", "Bo", "Cy")])

    def regrade_a_held_row(self):
        action, who, _ = self.held()
        self.do("regrade", action=action, character=who, outcome=self.whim.choice(self.game.rules.outcomes))

    def fix_a_held_row(self):
        action, who, _ = self.held()
        replacement = write_action(read.as_rolled(self.campaign, self.game, action))
        rows = [row for row in replacement.get("checks", [replacement]) if row.get("character") == who]
        if not rows:
            raise Refusal("That is an answer, whose dice the player has seen.")
        rows[0]["modifier"] = self.whim.choice([-9, 9])
        self.do("correct", action=action, replacement=replacement)

    def discard_a_held_row(self):
        action, who, _ = self.held()
        self.do("discard", action=action, character=who)

    def fix_the_hidden_opponent(self):
        sheet = {"name": SHADOW, "npc": True, "skills": {"Sword": self.whim.choice([1, 10])}}
        self.do("correct", action=self.shadow.id, replacement={"kind": "add_character"} | sheet)

    SECRET_MOVES = [
        check_in_secret,
        check_the_group_in_secret,
        regrade_a_held_row,
        fix_a_held_row,
        discard_a_held_row,
        fix_the_hidden_opponent,
    ]

    # The player may notice these, and must be told to look if there is anything to see.

    def reveal_a_held_row(self):
        action, who, held = self.held()
        self.do("reveal", action=action, character=who)
        self.unrevealed.discard(self.game.skills[held.skill].name)

    def regrade_what_was_revealed(self):
        revealed = self.campaign.actions.filter(kind="reveal", fate="standing").order_by("position").last()
        if revealed:
            who = revealed.entries.first().who
            self.do("regrade", action=revealed.ref, character=who, outcome=self.whim.choice(self.game.rules.outcomes))

    def roll_against_a_hidden_target(self):
        self.do("request_roll", checks=[self.a_check("Ann", "Law")], hidden_target=True)
        request = next(each for each in self.view(self.player).game.pending.values() if each.facts.get("hidden_target"))
        self.do("answer", by=self.player, pending=request.id)

    def fight_the_hidden_opponent(self):
        if "opponent" in self.fields:
            self.do("check", **self.a_check("Ann", "Sword", opponent={"character": SHADOW}))

    def play_on(self):
        game = self.game
        whims = Whims(game, self.whim)
        whims.who, whims.people = self.whim.choice(["Ann", "Bo"]), ["Ann", "Bo", "Cy"]
        blocked = any(each.blocks for each in game.pending.values())
        values = whims.action("settle" if blocked else self.whim.choice(OPEN_KINDS))
        if self.do(values.pop("kind"), **values).kind in ("pass_time", "end_scenario"):
            # What was still held has been learned, and may now be on a sheet.
            self.unrevealed -= {game.skills[each.skill].name for each in held_results(game)}

    OPEN_MOVES = [
        reveal_a_held_row,
        regrade_what_was_revealed,
        roll_against_a_hidden_target,
        fight_the_hidden_opponent,
        play_on,
        play_on,
    ]


@pytest.mark.parametrize(
    ("ruleset", "seed", "options"),
    [*((name, seed, {}) for seed, name in enumerate(RULESETS)), ("pools", 9, {"party_sheets": False, "ties": "ask"})],
)
def test_a_player_sees_nothing_of_a_secret_and_hears_of_everything_else(ruleset, seed, options):
    table = Evening(ruleset, seed, **options)
    before, heard = table.as_the_player_sees_it(), table.stream()
    made = set()

    def look(move, *, secret):
        nonlocal before, heard
        now = table.as_the_player_sees_it()
        for address, text in now.items():
            assert not [skill for skill in {SHADOW, *table.unrevealed} if skill in text], (move, address)
            if secret:
                assert text == before[address], (move, address)
        if secret or now != before:
            assert (table.stream() != heard) == (now != before), move
        before, heard = now, table.stream()

    for _ in range(STEPS):
        move = table.whim.choice(Evening.SECRET_MOVES + Evening.OPEN_MOVES)
        secret, revision = move in Evening.SECRET_MOVES, table.view().campaign.revision
        with suppress(Refusal):
            move(table)
        look(move.__name__, secret=secret)
        if table.view().campaign.revision > revision:
            made.add(move.__name__)
            for kind in ("undo", "redo") if table.whim.random() < 0.2 else ():
                table.do(kind)
                look(f"{kind} of {move.__name__}", secret=secret)
    assert {"regrade_a_held_row", "reveal_a_held_row", "fix_the_hidden_opponent"} <= made
    table.assert_verified()


class Voyage(Evening):
    """Between the party's own schedules, projects and fees, the GM arranges what NPCs do."""

    def __init__(self, ruleset, seed):
        super().__init__(ruleset, seed)
        self.do("edit_character", character="Sage", known=True)
        self.do("add_counter", name=f"{MARKER}Souls", hidden=True)
        self.add("Hermit", npc=True, known=True, skills={"Sword": 1})
        self.fee = {"counter": f"{MARKER}Souls", "amount": 1}

    def as_the_player_sees_it(self):
        pages = [self.page_of("Hermit"), self.page_of("Ann") + "print/"]
        if self.game.rules.has_teachers:
            pages += [self.page_of("Ann") + "plan/", f"{self.url}teachers/", f"{self.url}planner/"]
        return super().as_the_player_sees_it() | {at: readable(self.crawler.client.get(at)) for at in pages}

    def arrange_in_secret(self):
        who, plot = self.whim.choice([SHADOW, "Hermit"]), f"{MARKER}Plot"
        weeks = [self.game.week, self.game.week + 2]
        begin = {"name": plot, "needed": 3, "fee": self.fee, "award": self.fee, "standing": False}
        kind, fields = self.whim.choice(
            [
                ("start_project", begin),
                ("start_project", begin),
                ("edit_project", {"project": plot, "progress": self.whim.randint(1, 3)}),
                ("end_project", {"project": plot}),
                ("schedule", {"weeks": weeks, "plans": [{"project": plot}]}),
                ("schedule", {"weeks": weeks, "plans": [{"skill": "Sword", "teacher": "Sage"}]}),
                ("schedule", {"character": SHADOW, "weeks": weeks, "plans": []}),
                ("edit_character", {"fee": self.fee | {"amount": self.whim.randint(1, 9)}}),
            ]
        )
        self.do(kind, **{"character": who} | fields)
        return kind

    def play_in_the_open(self):
        whims = Whims(self.game, self.whim)
        whims.who, whims.people = self.whim.choice(["Ann", "Bo"]), ["Ann", "Bo", "Cy"]
        kinds = ["schedule", "take_turns", "start_project", "edit_project", "set_fee", "pass_time"]
        blocked = any(each.blocks for each in self.game.pending.values())
        values = whims.action("settle" if blocked else self.whim.choice(kinds))
        self.do(values.pop("kind"), **values)


@pytest.mark.parametrize(("seed", "ruleset"), list(enumerate(RULESETS)))
def test_a_player_sees_nothing_of_what_npcs_do_or_secretly_charge(ruleset, seed):
    table, arranged = Voyage(ruleset, seed), set()
    for _ in range(12):
        for _ in range(2):
            with suppress(Refusal):
                table.play_in_the_open()
        before, heard = table.as_the_player_sees_it(), table.stream()
        for _ in range(3):
            with suppress(Refusal):
                arranged.add(table.arrange_in_secret())
        now = table.as_the_player_sees_it()
        for address, text in now.items():
            assert MARKER not in text, address
            assert text == before[address], address
        assert table.stream() == heard
    assert arranged >= {"start_project", "schedule", "edit_character"}
    table.assert_verified()
