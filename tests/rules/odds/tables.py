"""A game in memory, played through the real rules."""

from itertools import count
from random import Random

from rules.basics.recording_dice import RecordingDice
from rules.catalogue import read_action
from rules.downtime import week
from rules.engine.ruleset import ruleset_of
from rules.odds.branching import every_way
from rules.odds.chances import advance
from rules.odds.checks import check_odds
from rules.odds.forecast import levels_after
from rules.services import begin, play
from rules.state.game import Game
from rules.state.records import Character, Skill
from rules.systems import RULESETS


class Table:
    """The character is Ann and the skill is Lore, unless a call says otherwise."""

    def __init__(self, ruleset, **options):
        self.game, _ = begin(RULESETS[ruleset], options, id="begin")
        self.random, self.ids = Random(4), count()

    def do(self, kind, **fields):
        action = read_action(ruleset_of(self.game), {"kind": kind, **fields})
        return play(self.game, action, RecordingDice(self.random), id=str(next(self.ids)))

    def ann(self, level=None, **fields):
        self.do("add_skill", name="Lore")
        self.do("add_character", name="Ann", skills={} if level is None else {"Lore": level}, **fields)
        return self

    def teacher(self, name, level, teaching=0, **fields):
        skills = {"Lore": level} | (
            {self.game.rules.teaching_skill: teaching} if teaching and self.game.rules.teaching_skill else {}
        )
        self.do("add_character", name=name, skills=skills, **{"npc": True} | fields)
        return self

    def book(self, name, low=None, high=None, obscurity=None):
        self.do("add_source", name=name, skill="Lore", min_level=low, max_level=high, obscurity=obscurity)
        return self

    def plan(self, **fields):
        self.do("plan", character="Ann", skill="Lore", **fields)
        return self

    @property
    def subject(self):
        return self.game, self.game.named(Character, "Ann"), self.game.named(Skill, "Lore")

    @property
    def pool(self):
        game, ann, lore = self.subject
        return game.pool(ann.id, lore.id)

    @property
    def planned(self):
        return self.game.plans.get(self.pool.id)

    def odds(self, **fields):
        check = read_action(ruleset_of(self.game), {"kind": "check", "character": "Ann", "skill": "Lore", **fields})
        return check_odds(self.game, check)

    def forecast(self, weeks):
        levels, estimated = levels_after(*self.subject, weeks)
        assert not estimated
        return levels

    def pass_weeks(self, weeks):
        """By the real tick, with every tie that waits ruled a success."""
        last = self.game.week + weeks
        while self.game.week < last:
            self.do("pass_time", weeks=last - self.game.week, stop_early=False)
            for id in list(self.game.pending):
                self.do("decide", pending=id, choice="succeed")


def every_ending(game, weeks):
    """Each game that the whole campaign can come to, with its chance."""
    games = {}

    def remembered(game):
        name = str(sorted(map(str, game.records())))
        games.setdefault(name, Game(game.rules, game.records()))
        return name

    def one_week(context):
        week.pass_week(context)
        return remembered(context.game)

    now = {remembered(game): 1.0}
    for _ in range(weeks):
        now = advance(now, lambda name: every_way(games[name], one_week).chances)
    return {games[name]: chance for name, chance in now.items()}
