"""Whatever is played, each summary equals the real difference between the sheets.

The judge compares whole games: those that the database held, and those that undo would bring back.
"""

import re
from contextlib import suppress
from html import unescape
from random import Random

import pytest
from django.test import Client

from campaign.exports.recap import recap
from campaign.ledger import read
from campaign.views.odds.climbs import Climbs
from campaign.views.play.report import LINES_A_REPORT
from rules.basics.refusals import Refusal
from rules.history.undo import CORRECTIONS, take_back
from rules.systems import RULESETS
from tests.factories import Group
from tests.rules.whims import Whims, set_the_scene

pytestmark = pytest.mark.django_db
STEPS = 70
# The seed whose story is half about counters.
COUNTING = 2
BY_HAND = ("add_character", "edit_character", "import")


class Story:
    """A campaign that is played at random, and a player of the first three characters."""

    def __init__(self, ruleset, seed):
        self.group, self.random = Group(ruleset), Random(seed)
        set_the_scene(self.group)
        self.clients = {}
        self.player = self.group.seat("Ann", "Bo", "Cy")

    def page(self, path, user):
        if user not in self.clients:
            self.clients[user] = Client()
            self.clients[user].force_login(user)
        return unescape(self.clients[user].get(path).text)

    def attempt(self, values):
        with suppress(Refusal):
            return self.group.do(values.pop("kind"), **values)
        return None

    def whim(self):
        return Whims(self.group.game, self.random).action(self.random.choice(Whims.EVERYTHING))

    def count(self):
        """What moves, sets, hides or shows a counter, which the whims alone would seldom do."""
        whims, pick = Whims(self.group.game, self.random), self.random.choice
        sheet = {"counters": {pick(["Luck", "gold"]): pick([7, 30])}, "skills": {"Law": pick([3, 4])}}
        edit = {"kind": "edit_character", "character": whims.who, "reason": "Why"} | sheet
        ending = {"kind": "end_scenario", "awards": [{"counter": "gold", "amount": "1d6"}, whims.award_party()]}
        hiding = {"kind": "edit_counter", "counter": pick(["Luck", "gold"]), "hidden": pick([True, False, False])}
        return pick([whims.action("adjust"), edit, ending, hiding])

    def mend(self):
        ids = list(read.standing(self.group.campaign).values_list("ref", flat=True))
        instead = self.whim() if self.random.random() < 0.6 else None
        correction = {"kind": "correct", "action": self.random.choice(ids[-8:]), "replacement": instead, "drop": ids}
        self.attempt(self.random.choice([correction, correction, {"kind": "undo"}]))

    def steps(self):
        """Each action with the game before and after it, found as undo would find them."""
        rows = list(read.standing(self.group.campaign).exclude(kind__in=CORRECTIONS))[1:]
        after, steps = self.group.game, []
        for played in reversed(read.as_played(rows)):
            before = type(after)(after.rules, after.records())
            take_back(before, [played])
            steps.append((played.kind, before, after))
            after = before
        return steps[::-1]


def rises(before, after):
    found = set()
    for pool in after.pools.values():
        if pool.level > before.pool(pool.character, pool.skill).level:
            found.add((after.characters[pool.character].name, after.skills[pool.skill].name, pool.level))
    return found


def announced(report):
    return {
        (who, skill, int(level)) for who, skill, level in re.findall(r"<li>(\w+)’s (\w+) rises to <b>(\d+)", report)
    }


def counts(before, after):
    found = set()
    for id, character in after.characters.items():
        for counter, value in after.counters_of(character):
            if value != (was := before.characters[id].counters.get(counter.id, 0)):
                found.add((character.name, counter.name, was, value))
    return found


def counted(report):
    lines = re.findall(r"<li>(\w+)’s (\w+): (-?\d+) → <b>(-?\d+)", report.replace("−", "-"))
    return {(who, counter, int(start), int(end)) for who, counter, start, end in lines}


def counter_moves(steps, character, counter):
    """Its values, without the moves that were made while it was hidden. One that play adds starts from 0."""
    values = []
    for kind, before, after in steps:
        if character not in before.characters or counter not in after.counters or after.counters[counter].hidden:
            continue
        was, now = (game.characters[character].counters.get(counter) for game in (before, after))
        if was is None and now is not None:
            was = now if kind in BY_HAND else 0
        elif was == now:
            continue
        values += [was, now]
    return values


def level_at_first(steps, character, skill):
    """Where a skill stood as the steps began, or where it was first written down, or the base that it rose from."""
    for kind, before, after in steps:
        if skill in before.sheet(character):
            return before.pool(character, skill).level
        if skill in after.sheet(character):
            return (after if kind in BY_HAND else before).pool(character, skill).level
    return None


def numbers_at_first(steps, character):
    games = (game for _, before, after in steps for game in (before, after))
    return next(game.characters[character] for game in games if character in game.characters)


def always_open(steps, character):
    records = (game.characters.get(character) for _, before, after in steps for game in (before, after))
    return all(each.known for each in records if each)


def check_the_report(story, told, before):
    after = story.group.game
    report = f"{story.group.url}history/{told.id}/"
    gms, players = story.page(report, story.group.gm), story.page(report, story.player)
    assert announced(gms) == rises(before, after)
    readable = {after.characters[id].name for id in story.group.view(story.player).readable}
    theirs = {rise for rise in rises(before, after) if rise[0] in readable}
    assert announced(players) == theirs
    moved = counts(before, after)
    assert counted(gms) == moved
    hidden = {counter.name for counter in after.counters.values() if counter.hidden}
    assert counted(players) == {move for move in moved if move[0] in readable and move[1] not in hidden}


def check_the_cards(story, told, before):
    """A rise that was just earned is on its card, and a card never tells of a level that is not on the sheet."""
    after = story.group.game
    for character in after.party():
        sheet = story.page(f"{story.group.url}characters/{character.id}/", story.group.gm)
        card = sheet.partition('id="risen-')[2].partition("</section>")[0]
        said = re.findall(r"<h2>(\w+) rises to (-?\d+)", card) + re.findall(r"Also (\w+), to (\d+)", card)
        shown = {(character.name, skill, int(level)) for skill, level in said}
        on_sheet = after.sheet(character.id).values()
        assert shown <= {(character.name, after.skills[pool.skill].name, pool.level) for pool in on_sheet}
        earned = {rise for rise in rises(before, after) if rise[0] == character.name}
        if earned and told.kind not in BY_HAND and after.week - before.week <= 8:
            assert shown == earned


def lines_by_character(text):
    return dict(re.findall(r"^\*\*(\w+)\*\*\n((?:- .*\n)+)", text, re.MULTILINE))


def those_that_differ(numbers):
    return sorted((name.lower(), int(start), int(end)) for name, start, end in numbers if start != end)


def check_the_recap(story, steps, first, last):
    table, now = story.group.view(story.player), story.group.game
    text = recap(table, first, last)
    told, end, anything = lines_by_character(text), steps[-1][2], False
    for id in table.readable:
        if now.characters[id].npc or id not in end.characters or not always_open(steps, id):
            continue
        lines, was, is_now = told.get(now.characters[id].name, ""), numbers_at_first(steps, id), end.characters[id]
        real = [(tally.label, was[tally.name], is_now[tally.name]) for tally in now.rules.character_tallies]
        real += [(name, was.attributes.get(name, 0), value) for name, value in is_now.attributes.items()]
        for skill, pool in end.sheet(id).items():
            real.append((now.skills[skill].name, level_at_first(steps, id, skill), pool.level))
        for counter in table.game.counters.values():
            if values := counter_moves(steps, id, counter.id):
                real.append((counter.name, values[0], values[-1]))
        arrows = re.findall(r"^- ([\w ]+) (-?\d+) → \*\*(-?\d+)", lines.replace("−", "-"), re.MULTILINE)
        assert those_that_differ(arrows) == those_that_differ(real), text
        assert ("Has died" in lines) == (is_now.status == "dead" != was.status), text
        anything |= bool(those_that_differ(real)) | check_the_tallies(steps, id, lines, now)
    assert not [each.name for each in now.counters.values() if each.hidden and f"- {each.name} " in text]
    assert not (anything and "Nobody learned" in text)
    assert ("The rules change" in text) == (steps[0][1].options != end.options)


def check_the_tallies(steps, character, lines, now):
    """Of the skills that were on the sheet at both ends. True if any differs."""
    start, end, anything = steps[0][1], steps[-1][2], False
    for skill in start.sheet(character).keys() & end.sheet(character).keys():
        was, is_now = start.pool(character, skill), end.pool(character, skill)
        line = "".join(re.findall(rf"^- {now.skills[skill].name}\b.*", lines, re.MULTILINE))
        for tally in now.rules.pool_tallies:
            differs = was[tally.name] != is_now[tally.name]
            assert (tally.label in line) == differs, lines
            if differs and not tally.tick:
                assert f"{tally.label} {was[tally.name]} → {is_now[tally.name]}" in line
            anything |= differs
    return anything


def check_progress(story, steps, since):
    table, end = story.group.view(story.player), steps[-1][2]
    shown = [each.id for each in end.party() if each.id in table.readable and always_open(steps, each.id)]
    climbs = Climbs(table, shown, since)
    for id, by_skill in climbs.in_skills().items():
        real = {skill: (level_at_first(steps, id, skill), pool.level) for skill, pool in end.sheet(id).items()}
        assert {skill: (climb.start, climb.now) for skill, climb in by_skill.items()} == real
    for id, climb in climbs.in_own_level().items():
        assert (climb.start, climb.now) == (numbers_at_first(steps, id)["level"], end.characters[id]["level"])


def play_a_long_run(story):
    """Enough students, with a teacher whom they do not outgrow, to fill more than one page."""
    group = story.group
    top = min(group.game.rules.levels[-1], 99)
    group.add("Master", npc=True, students=20, skills={"Lore": top, "Teach": top, "Teaching": top})
    for number in range(20):
        group.add(f"Pupil{number}", skills={"Lore": 1})
        story.attempt({"kind": "plan", "character": f"Pupil{number}", "skill": "Lore", "teacher": "Master"})
    before = group.game
    told = group.do("pass_time", weeks=60, stop_early=False)
    assert len(told.entries) > LINES_A_REPORT
    check_the_report(story, told, before)


@pytest.mark.parametrize("seed", [0, 1, COUNTING])
@pytest.mark.parametrize("ruleset", RULESETS)
def test_each_summary_equals_the_real_difference_between_the_sheets(ruleset, seed):
    story = Story(ruleset, seed)
    if story.group.game.rules.has_teachers and not seed:
        play_a_long_run(story)
    for step in range(STEPS):
        if story.random.random() < 0.12:
            story.mend()
        before = story.group.game
        if not (told := story.attempt(story.count() if seed == COUNTING and step % 2 else story.whim())):
            continue
        if told.kind in ("pass_time", "end_scenario", "roll_owed"):
            check_the_report(story, told, before)
        if rises(before, story.group.game):
            check_the_cards(story, told, before)
    steps, this_week = story.steps(), story.group.game.week
    weeks = sorted({before.week for _, before, _ in steps})
    for first in weeks:
        later = [step for step in steps if step[1].week >= first]
        check_progress(story, later, first - 1)
        check_the_recap(story, later, first, this_week)
        if earlier := [step for step in steps if step[1].week < first]:
            check_the_recap(story, earlier, 1, first - 1)
