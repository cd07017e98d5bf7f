"""Sheets laid out for a page: which skills come first, and the names that a field suggests."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from django.core.paginator import Page, Paginator

from campaign.views.play.page import Visit
from rules.basics.wording import alphabetical, key
from rules.downtime.running_plans import in_order, lapses
from rules.engine.describe_changes import plan_in_words
from rules.engine.entries import Entry
from rules.state.game import Game, by_name
from rules.state.records import HELD, Character, Pending, Plan, Pool, Skill

CARDS_A_PAGE = 24
# A sheet this short is shown whole and in one fixed order, so that the hand learns where each skill is.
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
    """Skill ids by character, from entries that run newest first."""
    recent: dict[str, list[str]] = defaultdict(list)
    for entry in entries:
        if (
            entry.kind in ("check", "roll")
            and entry.skill not in recent[entry.character]
        ):
            recent[entry.character].append(entry.skill)
    return recent


def lines_of(game: Game, character: Character) -> list[SheetRow]:
    near, skills = game.rules.close_to_rising, game.skills
    lines = [
        SheetRow(skills[id], pool, near(pool))
        for id, pool in game.sheet(character.id).items()
    ]
    return sorted(
        (line for line in lines if not line.skill.retired),
        key=lambda line: alphabetical(line.skill.name),
    )


def likeliest_first(lines: list[SheetRow], recent: list[str]) -> list[SheetRow]:
    order = {id: index for index, id in enumerate(recent)}
    return sorted(
        lines,
        key=lambda line: (
            order.get(line.skill.id, len(order)),
            not line.near,
            -line.pool.level,
        ),
    )


def plans_by_character(game: Game) -> dict[str, list[PlanRow]]:
    """As they will be when the next week begins. One that has run out has neither a teacher nor a source."""
    plans: dict[str, list[PlanRow]] = defaultdict(list)
    lapsed = lapses(game, game.plans.values())
    for plan in in_order(game, game.plans.values()):
        how = plan_in_words(game, plan)
        if lapse := lapsed.get(plan.id):
            plan = lapse.plan or Plan(plan.character, plan.skill)
            how = (
                plan_in_words(game, plan)
                if lapse.plan
                else f"run out. {lapse.why.removesuffix('.')}"
            )
        plans[plan.character].append(PlanRow(game.skills[plan.skill].name, how, plan))
    return plans


def party_page(
    visit: Visit, entries: Iterable[Entry]
) -> tuple[Page[Character], list[Card]]:
    game = visit.view.game
    party = [each for each in game.party() if each.id in visit.view.readable]
    page = Paginator(party, CARDS_A_PAGE).get_page(visit.number("page", 1))
    recent, plans, cards = recently_used(entries), plans_by_character(game), []
    for character in page:
        lines = lines_of(game, character)
        likely = likeliest_first(lines, recent[character.id])
        shown = lines if len(lines) <= SHORT_SHEET else likely[:LINES_OF_A_LONG_SHEET]
        cards.append(
            Card(
                character,
                shown,
                [line.skill.name for line in likely],
                plans[character.id],
            )
        )
    return page, cards


def skill_names(game: Game) -> list[str]:
    return [skill.name for skill in by_name(game.skills.values()) if not skill.retired]


def character_names(game: Game) -> list[str]:
    """Those in play, the party first."""
    return [
        each.name
        for each in sorted(by_name(game.characters.values()), key=lambda each: each.npc)
        if each.active
    ]


def open_questions(visit: Visit, character: Character | None = None) -> list[Pending]:
    """What this person can answer or is waiting on, with whatever holds up the clocks first."""
    game, viewer = visit.view.game, visit.view.viewer
    questions = [
        each
        for each in game.pending.values()
        if each.kind != HELD
        and viewer.plays(about := game.characters[each.character])
        and character in (None, about)
    ]

    def order(each: Pending) -> tuple[bool, int, str, str]:
        return (
            not each.blocks,
            each.week,
            key(game.characters[each.character].name),
            each.id,
        )

    return sorted(questions, key=order)[:QUESTIONS_SHOWN]
