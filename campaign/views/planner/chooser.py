"""The chooser that opens for the planner's selected cells."""

from django.http import HttpResponse

from campaign.views.planner.choices import Menu
from campaign.views.planner.edits import Edits, has_standing_work
from campaign.views.planner.page import ROWS_A_PAGE, SPANS
from campaign.views.play.page import Visit, table_page
from rules.basics import limits
from rules.basics.wording import runs_of
from rules.downtime import running_plans
from rules.state.records import Character, Plan


@table_page(acts=False)
def choices(visit: Visit) -> HttpResponse:
    """The query has `who` for each character, and the `first` and `last` week."""
    game = visit.view.game
    query = visit.request.GET
    people = _selected_people(visit)
    if not people:
        return HttpResponse()
    selected = _selected_weeks(visit)
    taking_turns: list[Plan] = []
    if len(people) == 1:
        plans = running_plans.in_order(game, game.plans_of(people[0].id))
        taking_turns = [plan for plan in plans if plan.turns > 1]

    weeks = list(selected)
    waiting = None
    for plan in taking_turns:
        if plan.skill == query.get("waiting"):
            waiting = plan
            one_round = range(game.week, game.week + plan.turns)
            weeks = [week for week in one_round if not plan.runs_in(week)]
    edits = Edits(game, [person.id for person in people], weeks)
    menu = Menu(visit.view.viewer, edits, waiting)
    subjects, other_skills = menu.subjects(query.get("skill", ""))
    bookings = [game.booking(person, week) for person, week in edits.current]
    return visit.render(
        "planner/chooser.html",
        people=people,
        names=[person.name for person in people],
        selected=selected,
        when=runs_of(game.words.week, selected),
        runs_of=runs_of,
        edits=edits,
        asked=query.get("skill"),
        subjects=subjects,
        other_skills=other_skills,
        projects=menu.projects(),
        all_away=all(booking and booking.away for booking in bookings),
        any_scheduled=any(bookings),
        any_standing=any(has_standing_work(game, person.id) for person in people),
        taking_turns=taking_turns,
        waiting=waiting,
    )


def _selected_people(visit: Visit) -> list[Character]:
    ids = list(dict.fromkeys(visit.request.GET.getlist("who")))
    return [visit.own_character(id) for id in ids[:ROWS_A_PAGE]]


def _selected_weeks(visit: Visit) -> range:
    """Return the weeks that were asked for, leaving out any that have since passed."""
    now = visit.view.game.week
    furthest = now + limits.WEEKS_AHEAD - 1
    first = max(now, visit.number("first", now, furthest))
    last = visit.number("last", first, min(furthest, first + SPANS[-1] - 1))
    return range(first, max(first, last) + 1)
