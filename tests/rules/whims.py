"""Actions of every kind, made up on the spot from a game as it stands. Most are legal, and some are not."""

from contextlib import suppress
from random import Random

from rules.basics.refusals import Refusal
from rules.state.records import HELD, OWED, PLACING, REQUEST
from tests.rules.tabletop import Tabletop

PEOPLE, SUBJECTS = ["Ann", "Bo", "Cy", "Sage", "Spy"], ["Law", "Sword", "Teaching"]
OPTIONS = {
    "ties": ["ask", "slow", "fail", "succeed", "ask"],
    "weekly_cap": [1, 2],
    "teaching_earns_xp": [True, False],
    "flash": ["standard", "twice", "twice_then_beat", "off"],
    "trial": ["standard", "gated", "off"],
    "ike_cap": [True, False],
    "weeks_per_month": [1, 4],
    "bonus_cap": [None, 2],
    "preset": ["d100", "d100_int", "d20"],
    "criticals_teach": [True, False],
    "study_weeks": [1, 3],
    "party_sheets": [True, False],
}


def set_the_scene(table):
    rules = table.game.rules
    low, high = (40, 90) if rules.largest_die == 100 else (2, 9)
    own = {"level": 3, "points": 4} if rules.character_tallies else {}
    for name in PEOPLE[:3]:
        attributes = {"IKE": 1} | dict.fromkeys(["STR"] * bool(rules.rolled_level(1)), 11)
        table.add(name, skills={"Law": low, "Sword": low + 1}, attributes=attributes, counters={"Luck": 60}, **own)
    for name in PEOPLE[3:]:
        table.add(name, npc=True, skills=dict.fromkeys([*SUBJECTS, "Teach"], high))
    if rules.has_sources:
        table.do("add_source", name="Book", skill="Law", min_level=1, max_level=5, obscurity=12)
    if rules.has_teachers:
        table.do("plan", character="Ann", skill="Law", teacher="Sage", source="Book" if rules.has_sources else None)


class Whims:
    KINDS = [
        *("check", "group_check", "request_roll", "settle", "plan", "pass_time") * 2,
        *("check", "settle", "settle", "end_scenario", "end_plan", "award", "spend", "set_options", "add_character"),
        *("edit_character", "add_skill", "edit_skill", "add_source", "edit_source", "rename"),
        *("adjust", "edit_counter", "award_party", "second_chance", "second_chance", "import_sheets", "rename_skill"),
        *("schedule", "schedule", "take_turns", "while_waiting", "start_project", "edit_project", "set_fee"),
    ]
    # Those, and what else writes on a sheet or fills a long report.
    EVERYTHING = [*KINDS, "import_sheets", "award_own", "edit_sheet", "edit_sheet", "rebase", "voyage"]

    def __init__(self, game, random):
        self.game, self.rules, self.random, self.pick = game, game.rules, random, random.choice
        self.people = sorted(each.name for each in game.characters.values()) or PEOPLE
        self.who, self.skill = self.pick(self.people), self.pick(SUBJECTS)

    def action(self, kind):
        return {"kind": kind} | getattr(self, kind)()

    def maybe(self, chance, **fields):
        return fields if self.random.random() < chance else {}

    def _asked(self, who):
        fields = self.rules.Check.model_fields
        check = {"character": who, "skill": self.skill} | self.maybe(0.2, modifier=self.pick([-2, 3]))
        check |= self.maybe(0.1, skill=self.pick(["STR", "Luck"])) if self.rules.counters else {}
        check |= self.maybe(0.2, extra_dice=self.pick([-1, 1])) if self.rules.most_extra_dice else {}
        if "opponent" in fields and self.random.random() < 0.3:
            return check | {"opponent": self.pick([{"score": 5}, {"character": self.pick(self.people)}])}
        return check | ({"target": self.random.randint(8, 20)} if "target" in fields else {})

    def check(self, who=None):
        top, faces = min(10, self.rules.largest_die), 2 if self.rules.largest_die == 10 else 1
        check = self._asked(who or self.who) | self.maybe(0.25, secret=True)
        check |= self.maybe(0.1, outcome=self.pick(self.rules.outcomes))
        check |= self.maybe(0.4, dice=[self.pick([1, 4, top]), self.random.randint(1, top)][:faces])
        return check | self.maybe(0.4, **dict.fromkeys(self.rules.declared, 1))

    def group_check(self):
        return {"checks": [self.check(who) for who in self.people[:2]]}

    def request_roll(self):
        return {"checks": [self._asked(self.who)]} | self.maybe(0.5, hidden_target=True)

    def settle(self):
        waiting = sorted(self.game.pending.values(), key=self._in_a_fixed_order)
        if not waiting:
            return self.action("check")
        pending = waiting[0] if waiting[0].blocks else self.pick(waiting)
        if pending.kind == HELD:
            return {"kind": self.pick(["reveal", "reveal", "discard"]), "action": pending.hidden["action"]}
        if pending.blocks:
            return {"kind": "decide", "pending": pending.id, "choice": self.pick(self.rules.choices(pending)).choice}
        if pending.kind == PLACING:
            return {"kind": "place", "pending": pending.id, "skills": [self.skill], "give_up_the_rest": True}
        kind = self.pick([{REQUEST: "answer", OWED: "roll_owed"}[pending.kind]] * 3 + ["dismiss"])
        declared = self.maybe(0.4, **dict.fromkeys(self.rules.declared, 1)) if kind == "answer" else {}
        return {"kind": kind, "pending": pending.id} | declared

    def _in_a_fixed_order(self, pending):
        """Ids differ from run to run, so they would make a seed mean something else each time."""
        who = self.game.characters[pending.character].name
        return not pending.blocks, pending.kind, pending.week, who, pending.skill, pending.hidden.get("order", 0)

    def plan(self):
        plan = {"character": self.who, "skill": self.skill, "teacher": self.pick(["Sage", "Spy", "Bo"])}
        plan |= self.maybe(0.3, source="Book") | self.maybe(0.3, displace=self.people)
        return plan | self.maybe(0.2, until=4, then_teacher="Spy") | self.maybe(0.2, add_place=True)

    def end_plan(self):
        return {"character": self.who, "skill": self.skill}

    def _task(self):
        lessons = {"skill": self.skill, "teacher": self.pick(["Sage", "Spy", "Bo"])}
        return self.pick([lessons, lessons, {"skill": "Law", "source": "Book"}, {"project": "Blade"}])

    def schedule(self):
        weeks = self.random.sample(range(self.game.week, self.game.week + 5), self.pick([1, 3]))
        plans = self.pick([[self._task()], [self._task()], [self._task(), self._task()], [], None])
        return {"character": self.who, "weeks": weeks, "plans": plans} | self.maybe(0.3, displace=self.people)

    def take_turns(self):
        means = self.pick([{"teacher": "Sage"}, {"source": "Book"}])
        return {"kind": "plan", "character": self.who, "skill": "Law", "take_turns": "Ann"} | means

    def while_waiting(self):
        return {"character": self.pick(["Ann", self.who]), "skill": "Law", "plan": self._task()}

    def _fee(self):
        return {"counter": self.pick(["Luck", "Luck", "gold"]), "amount": self.pick([5, 25])}

    def start_project(self):
        project = {"character": self.who, "name": "Blade", "needed": self.pick([1, 2, 4])}
        check = {"skill": self.skill} | ({"target": 12} if "target" in self.rules.Check.model_fields else {})
        project |= self.maybe(0.4, check=check) | self.maybe(0.4, fee=self._fee()) | self.maybe(0.3, standing=False)
        award = self.pick([{"counter": "Luck", "amount": 9}, {"what": "level", "skill": self.pick(SUBJECTS)}])
        source = {"skill": self.skill, "min_level": 1, "obscurity": 12}
        return project | self.maybe(0.5, award=award) | self.maybe(0.2 * self.rules.has_sources, source=source)

    def edit_project(self):
        edits = [{"standing": True}, {"standing": False}, {"progress": 2}, {"kind": "end_project"}]
        return {"character": self.who, "project": "Blade"} | self.pick(edits)

    def set_fee(self):
        teacher = {"kind": "edit_character", "character": self.pick(["Sage", "Spy"])}
        charging = self.pick([teacher, teacher, {"kind": "edit_source", "source": "Book"}])
        return charging | {"fee": self.pick([self._fee(), self._fee(), None])}

    def pass_time(self):
        return {"weeks": self.pick([1, 2, 6]), "stop_early": self.pick([True, False])}

    def end_scenario(self):
        return self.maybe(0.4, wait=[self.who]) | self.maybe(0.25, awards=[self.award_party()])

    def second_chance(self):
        chances = sorted(self.game.second_chances.values(), key=lambda each: (each.number, each.subject, each.cost))
        if not chances:
            return self.action("check")
        chance = self.pick(chances)
        meant = {"action": chance.told_in, "character": self.game.characters[chance.character].name}
        if chance.cost and self.random.random() < 0.6:
            return {"kind": "spend_luck"} | meant
        return {"kind": "push", "condition": self.pick([*self.rules.conditions] or [None])} | meant

    def adjust(self):
        return {"character": self.who, "counter": self.pick(["Luck", "gold"]), "amount": self.pick([5, "-1d6", "2d4"])}

    def edit_counter(self):
        edits = [{"hidden": True}, {"hidden": False}, {"rollable": True}, {"high": 70}, {"name": "coin"}]
        return {"counter": self.pick(["Luck", "gold"])} | self.pick(edits)

    def award_party(self):
        what = self.pick(["level", *(tally.name for tally in self.rules.pool_tallies[:1])])
        return self.pick([{"counter": "gold", "amount": "1d6"}, {"what": what}, {"what": what, "skill": self.skill}])

    def rename_skill(self):
        return {
            "kind": "edit_skill",
            "skill": self.pick(["Swim", "Ride", "Sword"]),
            "name": self.pick(["Oars", "Sword"]),
        }

    def award(self):
        what = self.pick(["level", *(tally.name for tally in self.rules.pool_tallies)])
        return {"character": self.who, "skill": self.skill, "what": what, "amount": self.pick([1, -1]), "reason": "Why"}

    def spend(self):
        return {"character": self.who, "on": self.pick(["skill", "attribute", "level"]), "name": self.skill}

    def set_options(self):
        name = self.pick([name for name in OPTIONS if name in self.rules.Options.model_fields])
        return {"options": {name: self.pick(OPTIONS[name])}}

    def add_character(self):
        return {"name": self.pick([*PEOPLE, "Di", "Ed"]), "skills": {self.skill: 3}} | self.maybe(0.3, npc=True)

    def edit_character(self):
        edits = [{"status": "dead"}, {"status": "active"}, {"npc": True}, {"npc": False}, {"known": False}]
        edits += [{"skills": {self.skill: level}} for level in (None, 6)]
        return {"character": self.who, "reason": "Why"} | self.pick(edits)

    def add_skill(self):
        return {"name": self.pick(["Swim", "Ride"])}

    def edit_skill(self):
        return {"skill": self.skill, "retired": self.pick([True, False, False])}

    def add_source(self):
        return {"name": self.pick(["Book", "Scroll"]), "skill": self.skill, "min_level": 2, "obscurity": 14}

    def edit_source(self):
        return {"source": "Book"} | self.pick([{"retired": True}, {"retired": False}, {"skill": self.skill}])

    def rename(self):
        return {"kind": "edit_character", "character": self.who, "name": self.pick([*PEOPLE, "Flo", "Gus"])}

    def _sheet(self):
        level = self.pick([0, 2, 5, 8]) * (5 if self.rules.largest_die == 100 else 1)
        sheet = {"skills": {self.pick([*SUBJECTS, "Swim"]): level}} | self.maybe(0.2, attributes={"IKE": level % 3})
        for tally in self.rules.pool_tallies:
            sheet |= self.maybe(0.3, **{tally.name: dict.fromkeys(sheet["skills"], tally.tick or 1)})
        for tally in self.rules.character_tallies:
            sheet |= self.maybe(0.2, **{tally.name: self.pick([1, 2, 5])})
        return sheet

    def import_sheets(self):
        names = self.random.sample([*PEOPLE, "Di", "Ed"], 2)
        return {"kind": "import", "characters": [{"name": name} | self._sheet() for name in names]}

    def edit_sheet(self):
        return {"kind": "edit_character", "character": self.who, "reason": "Why"} | self._sheet()

    def award_own(self):
        if not self.rules.character_tallies:
            return self.action("award")
        what = self.pick(self.rules.character_tallies).name
        return {"kind": "award", "character": self.who, "what": what, "amount": self.pick([2, -1]), "reason": "Why"}

    def rebase(self):
        if not self.rules.skill_tallies:
            return self.action("edit_skill")
        return {"kind": "edit_skill", "skill": self.skill, "base": self.pick([0, 10, 25])}

    def voyage(self):
        return {"kind": "pass_time", "weeks": self.pick([20, 60]), "stop_early": False}


def ramble(ruleset, seed, steps, kinds=Whims.KINDS, roller=None):
    """Yields the table after each action that was accepted."""
    table, random = Tabletop(ruleset), Random(seed)
    set_the_scene(table)
    for _ in range(steps):
        values = Whims(table.game, random).action(random.choice(kinds))
        table.random = roller(f"a{table.played}") if roller else table.random
        with suppress(Refusal):
            table.do(values.pop("kind"), **values)
            yield table
