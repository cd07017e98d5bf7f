"""Sheets laid out for a page: which skills come first, and what a field suggests."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.core.paginator import Page, Paginator

from campaign.views.play.page import Visit
from rules.basics.wording import alphabetical, key
from rules.checks.sides import rolled_like_skills
from rules.downtime.running_plans import in_order, lapses
from rules.engine.describe_downtime import plan_in_words
from rules.engine.entries import Entry
from rules.state.game import Game, by_name
from rules.state.records import HELD, Character, Pending, Plan, Pool, Skill, Source

CARDS_A_PAGE = 24
# A sheet this short is shown whole and in one order, so that each skill stays put.
SHORT_SHEET = 20
LINES_OF_A_LONG_SHEET = 12
QUESTIONS_SHOWN = 30


class SheetRow(NamedTuple):
    skill: Skill
    pool: Pool
    near: str


class PlanRow(NamedTuple):
    skill: str
    how: str
    plan: Plan


class Card(NamedTuple):
    character: Character
    lines: list[SheetRow]
    # All of the sheet's skills, with the likeliest to be rolled first.
    likely: list[str]
    plans: list[PlanRow]


def recently_used(entries: Iterable[Entry]) -> dict[str, list[str]]:
    """Return skill ids by character, from entries that run newest first."""
    recent: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        rolled = entry.kind in ("check", "roll")
        if rolled and entry.skill not in recent[entry.character]:
            recent[entry.character].append(entry.skill)
    return recent


def lines_of(game: Game, character: Character) -> list[SheetRow]:
    """Return a character's skills in alphabetical order, without the retired ones."""
    skills = game.skills
    close_to_rising = game.rules.close_to_rising
    lines = []
    for id, pool in game.sheet(character.id).items():
        skill = skills[id]
        if not skill.retired:
            lines.append(SheetRow(skill, pool, close_to_rising(pool)))
    lines.sort(key=lambda line: alphabetical(line.skill.name))
    return lines


def likeliest_first(lines: list[SheetRow], recent: list[str]) -> list[SheetRow]:
    """Sort by the most recently rolled, then those close to rising, then the best."""
    recency = {id: index for index, id in enumerate(recent)}
    never = len(recency)

    def order(line: SheetRow) -> tuple[int, bool, int]:
        return recency.get(line.skill.id, never), not line.near, -line.pool.level

    return sorted(lines, key=order)


def plans_by_character(game: Game) -> dict[str, list[PlanRow]]:
    """Return the plans as they will be when the next week begins.

    One that has run out has neither a teacher nor a source.
    """
    plans: dict[str, list[PlanRow]] = defaultdict(list)
    lapsed = lapses(game, game.plans.values())
    for plan in in_order(game, game.plans.values()):
        lapse = lapsed.get(plan.id)
        if lapse is None:
            how = plan_in_words(game, plan)
        elif lapse.plan:
            plan = lapse.plan
            how = plan_in_words(game, plan)
        else:
            plan = Plan(plan.character, plan.skill)
            how = f"run out. {lapse.why.removesuffix('.')}"
        plans[plan.character].append(PlanRow(game.skills[plan.skill].name, how, plan))
    return plans


def party_page(
    visit: Visit, entries: Iterable[Entry]
) -> tuple[Page[Character], list[Card]]:
    """Return the page of the party that was asked for, and a card for each member."""
    game = visit.view.game
    page = Paginator(visit.readable_party(), CARDS_A_PAGE).get_page(visit.page_number())
    recent = recently_used(entries)
    plans = plans_by_character(game)
    cards = []
    for character in page:
        lines = lines_of(game, character)
        likely = likeliest_first(lines, recent[character.id])
        if len(lines) > SHORT_SHEET:
            lines = likely[:LINES_OF_A_LONG_SHEET]
        names = [line.skill.name for line in likely]
        cards.append(Card(character, lines, names, plans[character.id]))
    return page, cards


def names_of(records: Iterable[Character | Skill | Source]) -> list[str]:
    return [record.name for record in records]


def skill_names(game: Game) -> list[str]:
    """Return the skills in use, with any standard ones that have yet to be."""
    skills = list(game.skills.values())
    for standard in game.rules.standard_skills:
        if not game.named(Skill, standard.name):
            skills.append(standard)
    return [skill.name for skill in by_name(skills) if not skill.retired]


def names_to_roll(game: Game) -> list[str]:
    """Return what a check suggests after the character's own skills."""
    return rolled_like_skills(game) + skill_names(game)


def character_names(game: Game) -> list[str]:
    """Return the names of those in play, the party first."""
    characters = by_name(game.characters.values())
    characters.sort(key=lambda character: character.npc)
    return [character.name for character in characters if character.active]


def open_questions(visit: Visit, character: Character | None = None) -> list[Pending]:
    """Return what this person can answer or is waiting on.

    Whatever holds up the clocks comes first.
    """
    game = visit.view.game
    viewer = visit.view.viewer
    questions = []
    for question in game.pending.values():
        if question.kind == HELD:
            continue
        about = game.characters[question.character]
        if viewer.plays(about) and character in (None, about):
            questions.append(question)

    def order(question: Pending) -> tuple[bool, int, str, str]:
        name = key(game.characters[question.character].name)
        return not question.blocks, question.week, name, question.id

    return sorted(questions, key=order)[:QUESTIONS_SHOWN]
