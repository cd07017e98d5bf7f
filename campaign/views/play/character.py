"""One character's pages: the sheet, a skill's history, and spending points."""

from django.http import Http404, HttpResponse

from campaign import selectors, spans
from campaign.access import CampaignView
from campaign.views.play import sheets
from campaign.views.play.page import Visit, system_macros, table_page
from rules.engine.ruleset import ruleset_of
from rules.history.spans import Move

LINES_READ = 40
LINES_SHOWN = 10
WEEKS_A_LEVEL_IS_NEWS = 8


@table_page()
def character(visit: Visit, id: str) -> HttpResponse:
    game, character = visit.view.game, visit.character(id)
    story, since, latest = selectors.lately(visit.view, id, LINES_READ)
    lines = sheets.lines_of(game, character)
    if long := len(lines) > sheets.SHORT_SHEET:
        recent = sheets.recently_used(story)[id]
        lines.sort(key=lambda line: not (line.near or line.skill.id in recent))
    return visit.render(
        "play/character.html",
        character=character,
        own=visit.view.viewer.plays(character),
        lines=lines,
        long=long,
        plans=sheets.plans_by_character(game)[id],
        lately=[entry for entry in story if entry.kind != "request"][:LINES_SHOWN],
        just_rolled=latest if any(entry.dice for entry in latest) else [],
        rises=_latest_rises(visit.view, id, since) if character.active else [],
        questions=sheets.open_questions(visit, character),
    )


def _latest_rises(view: CampaignView, character: str, since: int) -> list[Move]:
    """The levels that one action earned, newest first: the latest action with any that are recent and still stand."""
    span = spans.behind(
        view, selectors.changes_of_level(view, character).filter(position__gte=since)
    )
    last_moves = [level.moves[-1] for level in span.levels()]
    rises = [
        move
        for move in last_moves
        if move.earned and move.by > 0 and _still_stands(view, move)
    ]
    rises.sort(
        key=lambda move: (move.deed.position, move.deed.lines.index(move.steps[-1])),
        reverse=True,
    )
    if not rises or view.game.week - rises[0].steps[-1].week > WEEKS_A_LEVEL_IS_NEWS:
        return []
    return [move for move in rises if move.deed.position == rises[0].deed.position]


def _still_stands(view: CampaignView, rise: Move) -> bool:
    return any(
        view.game.pool(step.character, step.skill).level == rise.after
        for step in rise.steps[-1:]
    )


@table_page()
def skill_history(visit: Visit, id: str, skill_id: str) -> HttpResponse:
    game, character = visit.view.game, visit.character(id)
    if skill_id not in game.skills:
        raise Http404
    page, pool = visit.number("page", 1), game.pool(id, skill_id)
    return visit.render(
        "play/skill_history.html",
        character=character,
        line=sheets.SheetRow(
            game.skills[skill_id], pool, game.rules.close_to_rising(pool)
        ),
        story=selectors.story_of(visit.view, id, skill_id, page=page),
        page=page,
    )


@table_page()
def spend(visit: Visit, id: str) -> HttpResponse:
    game, character = visit.view.game, visit.own_character(id)
    if not hasattr(system_macros(ruleset_of(game)), "spending"):
        raise Http404
    lines = sheets.lines_of(game, character)
    return visit.render(
        "play/spend.html",
        character=character,
        lines=lines,
        skills=sheets.skill_names(game),
    )
