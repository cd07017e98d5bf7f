"""One character's pages: the sheet, a skill's history, and spending points."""

from itertools import takewhile

from django.http import Http404, HttpResponse

from campaign import selectors
from campaign.views.table import sheets
from campaign.views.table.page import Visit, table_page
from rules.catalogue import catalogue
from rules.entries import Entry

LINES_READ = 40
LINES_SHOWN = 10
WEEKS_A_LEVEL_IS_NEWS = 8


@table_page()
def character(visit: Visit, id: str) -> HttpResponse:
    game, character = visit.table.game, visit.character(id)
    story = selectors.story_of(visit.table, id, size=LINES_READ).items
    lines = sheets.lines_of(game, character)
    if long := len(lines) > sheets.SHORT_SHEET:
        recent = sheets.recently_used(story)[id]
        lines.sort(key=lambda line: not (line.near or line.skill.id in recent))
    return visit.render(
        "table/character.html",
        character=character,
        own=visit.table.viewer.plays(character),
        lines=lines,
        long=long,
        plans=sheets.plans_by_character(game)[id],
        lately=[entry for entry in story if entry.kind != "request"][:LINES_SHOWN],
        just_rolled=_just_rolled(story, game.week),
        risen=next((entry for entry in story if character.active and _is_news(visit, entry)), None),
        questions=sheets.open_questions(visit, character),
    )


def _just_rolled(story: list[Entry], week: int) -> list[Entry]:
    """The latest check with what followed from it, or a scenario's closing rolls, until anything else happens."""
    rolls: list[Entry] = []
    for entry in takewhile(lambda entry: entry.dice and entry.week == week, story[:LINES_SHOWN]):
        if rolls and (entry.kind == "trial") != (rolls[-1].kind == "trial"):
            break
        rolls.append(entry)
        if entry.kind not in ("flash", "trial"):
            break
    return rolls


def _is_news(visit: Visit, entry: Entry) -> bool:
    game = visit.table.game
    earned = entry.kind not in ("edit", "import") and (entry.level_after or 0) > (entry.level_before or 0)
    still_so = earned and game.pool(entry.character, entry.skill).level == entry.level_after
    return still_so and game.week - entry.week <= WEEKS_A_LEVEL_IS_NEWS


@table_page()
def skill_history(visit: Visit, id: str, skill_id: str) -> HttpResponse:
    game, character = visit.table.game, visit.character(id)
    if skill_id not in game.skills:
        raise Http404
    page, pool = visit.number("page", 1), game.pool(id, skill_id)
    return visit.render(
        "table/skill_history.html",
        character=character,
        line=sheets.Line(game.skills[skill_id], pool, game.rules.close_to_rising(pool)),
        story=selectors.story_of(visit.table, id, skill_id, page=page),
        page=page,
    )


@table_page()
def spend(visit: Visit, id: str) -> HttpResponse:
    game, character = visit.table.game, visit.own_character(id)
    if "spend" not in catalogue(game.ruleset):
        raise Http404
    lines = sheets.lines_of(game, character)
    return visit.render("table/spend.html", character=character, lines=lines, skills=sheets.skill_names(game))
