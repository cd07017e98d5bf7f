"""One character's pages: the sheet, a skill's history, and spending points."""

from django.http import Http404, HttpResponse

from campaign import selectors, spans
from campaign.access import CampaignView
from campaign.models.ledger import MOVED_A_LEVEL
from campaign.views.play import sheets, standard_skills
from campaign.views.play.page import Visit, system_macros, table_page
from campaign.views.successors import vacancies
from rules.engine.ruleset import ruleset_of
from rules.history.spans import Move

LINES_READ = 40
LINES_SHOWN = 10
WEEKS_A_LEVEL_IS_NEWS = 8


@table_page()
def character(visit: Visit, id: str) -> HttpResponse:
    view = visit.view
    character = visit.character(id)
    story, since, latest = selectors.lately(view, id, LINES_READ)
    lines = sheets.lines_of(view.game, character)
    lately = [entry for entry in story if entry.kind != "request"]
    just_rolled = []
    if any(entry.dice or entry.kind == "check" for entry in latest):
        just_rolled = latest
    rises = []
    if character.active:
        rises = _latest_rises(view, id, since)
    return visit.render(
        "play/character.html",
        character=character,
        own=view.viewer.plays(character),
        lines=lines,
        long=len(lines) > sheets.SHORT_SHEET,
        recent=sheets.recently_used(story)[id],
        untrained=standard_skills.untrained(view.game, character),
        plans=sheets.plans_by_character(view.game)[id],
        lately=lately[:LINES_SHOWN],
        just_rolled=just_rolled,
        rises=rises,
        vacancies=vacancies(view, [character]),
        questions=sheets.open_questions(visit, character),
    )


def _latest_rises(view: CampaignView, character: str, since: int) -> list[Move]:
    """Return the levels earned by the latest action that earned any, newest first.

    Only levels that are recent and still stand count.
    """
    # A span keeps only standing actions. Joining them here too can mislead PostgreSQL.
    entries = selectors.open_entries(view, character)
    changes = entries.filter(MOVED_A_LEVEL, campaign=view.campaign, position__gte=since)
    rises = []
    for level in spans.behind(view, changes).levels():
        move = level.moves[-1]
        if move.earned and move.by > 0 and _still_stands(view, move):
            rises.append(move)
    if not rises:
        return []
    rises.sort(key=_when, reverse=True)
    newest = rises[0]
    if view.game.week - newest.steps[-1].week > WEEKS_A_LEVEL_IS_NEWS:
        return []
    return [move for move in rises if move.deed.position == newest.deed.position]


def _when(rise: Move) -> tuple[int, int]:
    return rise.deed.position, rise.deed.lines.index(rise.steps[-1])


def _still_stands(view: CampaignView, rise: Move) -> bool:
    if not rise.steps:
        return False
    step = rise.steps[-1]
    if step.skill not in view.game.skills:
        return False
    return view.game.pool(step.character, step.skill).level == rise.after


@table_page()
def skill_history(visit: Visit, id: str, skill_id: str) -> HttpResponse:
    game = visit.view.game
    character = visit.character(id)
    if skill_id not in game.skills:
        raise Http404
    page = visit.page_number()
    pool = game.pool(id, skill_id)
    near = game.rules.close_to_rising(pool)
    return visit.render(
        "play/skill_history.html",
        character=character,
        line=sheets.SheetRow(game.skills[skill_id], pool, near),
        story=selectors.story_of(visit.view, id, skill_id, page=page),
        page=page,
    )


@table_page()
def spend(visit: Visit, id: str) -> HttpResponse:
    game = visit.view.game
    character = visit.own_character(id)
    if not hasattr(system_macros(ruleset_of(game)), "spending"):
        raise Http404
    return visit.render(
        "play/spend.html",
        character=character,
        lines=sheets.lines_of(game, character),
        skills=sheets.skill_names(game),
    )
