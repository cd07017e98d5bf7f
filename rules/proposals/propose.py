"""Proposing a schedule, and saying what it would bring beside the present plans."""

from functools import partial
from typing import Any, NamedTuple

from rules.basics.fields import read
from rules.basics.refusals import Refusal
from rules.downtime.agenda import agenda_of
from rules.downtime.schedule import schedule_many
from rules.engine.actions import ScheduleMany
from rules.engine.context import ActionContext
from rules.odds.branching import BranchingDice
from rules.odds.chances import Effort, TooLarge
from rules.proposals import booking
from rules.proposals.chains import chain_for
from rules.proposals.choices import Chooser
from rules.proposals.exact import CLOSE_ENOUGH, ExactSearch
from rules.proposals.figures import Figures, Forecast, exactly, roughly
from rules.proposals.goals import Goal, Wishes, read_goals, usual_goals
from rules.proposals.improve import Improver, Schedule
from rules.proposals.rivals import Rivals, groups_of, rivals_among
from rules.proposals.room import Room
from rules.proposals.tracks import Track
from rules.proposals.waste import without_waste
from rules.state.game import Game, by_name
from rules.state.records import Source, Task
from rules.state.visibility import Viewer

# Allowances for one proposal. The first three are in plays of a week, and the rest in
# steps of arithmetic. The two searches share theirs among the groups of rivals.
PLAYS = 12_000
FORECASTING = 9_000
TRIMMING = 4_000
LOOKING_AHEAD = 600_000
IMPROVING = 300_000
PROVING = 300_000


class Prospects(NamedTuple):
    goal: Goal
    proposed: Figures
    present: Figures
    # Whether anything at all is to be had for it in these weeks.
    has_means: bool


class Proposal(NamedTuple):
    weeks: range
    goals: list[Prospects]
    # The fields of the action that accepts it. None if the present plans are as good.
    action: dict[str, Any] | None
    # The game as it would then be.
    game: Game
    # Whether no other schedule is better. If not, it is only a good one.
    best: bool
    # The hidden sources that accepting it shows to the players.
    reveals: list[Source]
    # Whether a hidden teacher or source was passed over.
    more_hidden: bool

    @property
    def weeks_short(self) -> float:
        return sum(each.proposed.weeks_short for each in self.goals)

    @property
    def weeks_short_now(self) -> float:
        return sum(each.present.weeks_short for each in self.goals)


def propose(game: Game, viewer: Viewer, wishes: Wishes) -> Proposal:
    """`game` is as the viewer may see it, and is left as it was."""
    context = ActionContext(game, BranchingDice(), viewer=viewer)
    if wishes.goals is None:
        goals = usual_goals(game, viewer, wishes.weeks)
    else:
        goals = read_goals(context, wishes.goals)
    weeks = range(game.week, game.week + wishes.weeks)
    room = Room(game, {goal.character for goal in goals}, weeks)
    chooser = Chooser(context, room, weeks, use_hidden=wishes.use_hidden)
    choices = {goal: chooser.choices_for(goal) for goal in goals}
    tasks = {goal: each.tasks for goal, each in choices.items()}
    tracks = _tracks(game, tasks, room, weeks)
    schedule, proved = _search(tracks, room)
    booked = booking.weeks_of(game, schedule, room, weeks)
    draft = _accepted(game, viewer, booking.action_for(game, booked))
    action = booking.action_for(game, without_waste(draft, booked, weeks, TRIMMING))
    after = _accepted(game, viewer, action)
    prospects = _prospects(game, after, schedule, weeks)

    shortlisted = any(each.shortlisted for each in choices.values())
    proposal = Proposal(
        weeks,
        prospects,
        action,
        after,
        best=proved and not shortlisted and not _are_entangled(game, goals),
        reveals=_newly_known(game, after),
        more_hidden=any(each.more_hidden for each in choices.values()),
    )
    if _is_a_gain(game, proposal):
        return proposal
    prospects = [each._replace(proposed=each.present) for each in prospects]
    return proposal._replace(goals=prospects, action=None, game=game, reveals=[])


def _tracks(
    game: Game, tasks: dict[Goal, list[Task]], room: Room, weeks: range
) -> list[Track]:
    plays = Effort(PLAYS)
    looking_ahead = Effort(LOOKING_AHEAD)
    tracks = []
    for goal, own in tasks.items():
        try:
            track = Track(goal, chain_for(game, goal, own, plays), own, room, weeks)
            track.look_ahead(looking_ahead)
        except TooLarge:
            fewer = f"fewer {game.words.weeks}, fewer goals or nearer ones"
            message = f"That can go too many ways to work out. Ask for {fewer}."
            raise Refusal(message, "weeks") from None
        tracks.append(track)
    return tracks


def _search(tracks: list[Track], room: Room) -> tuple[Schedule, bool]:
    """Return a schedule, which holds its room, and whether it is known to be best."""
    rivals = rivals_among(tracks, room)
    schedule: Schedule = {}
    best = True
    for group in groups_of(rivals):
        found, proved = _search_group(group, rivals, room, len(group) / len(tracks))
        schedule |= found
        best = best and proved
    return {track: schedule[track] for track in tracks}, best


def _search_group(
    group: list[Track], rivals: Rivals, room: Room, share: float
) -> tuple[Schedule, bool]:
    improver = Improver(group, rivals, room)
    empty = dict(improver.schedule)
    improver.fill()
    improver.improve(IMPROVING * share)
    good = dict(improver.schedule)

    search = ExactSearch(group, room, improver.cost)
    improver.adopt(empty)
    proved = search.run(PROVING * share)
    improver.adopt(search.better or good)
    if search.better:
        # The exact search leaves ties unbroken.
        improver.improve(IMPROVING * share / 4)
    return improver.schedule, proved


def _are_entangled(game: Game, goals: list[Goal]) -> bool:
    """Whether a project and another goal bear on each other, which the search ignores.

    A project's check may roll a skill that is being learned, and its award may bring
    XP or money.
    """
    for goal in goals:
        for project in game.projects_of(goal.character):
            if project.done or project.id == goal.project:
                continue
            if project.award or (goal.skill and project.skill == goal.skill):
                return True
    return False


def _accepted(game: Game, viewer: Viewer, action: dict[str, Any] | None) -> Game:
    """Return a copy of the game in which the real action has been played."""
    after = game.with_only(game.records())
    if action:
        context = ActionContext(after, BranchingDice(), viewer=viewer)
        schedule_many(context, read(ScheduleMany, action))
    return after


def _prospects(
    game: Game, after: Game, schedule: Schedule, weeks: range
) -> list[Prospects]:
    prospects = []
    for track, choices in schedule.items():
        allowance = FORECASTING // len(schedule)
        follow = partial(exactly, allowance=allowance, can_fall=track.chain.can_fall)
        proposed = follow(Forecast.of(after, track.goal, weeks))
        if proposed is None:
            # Every fee is sure to be paid, so the search's own chances hold.
            proposed = Figures(track.chances_of_reaching(choices), weeks.start)
        as_it_stands = Forecast.of(game, track.goal, weeks)
        present = follow(as_it_stands) or roughly(as_it_stands)
        has_means = any(len(needs) > 1 for needs in track.needs)
        prospects.append(Prospects(track.goal, proposed, present, has_means))
    return prospects


def _newly_known(game: Game, after: Game) -> list[Source]:
    sources = []
    for source in game.sources.values():
        if after.sources[source.id].known != source.known:
            sources.append(source)
    return by_name(sources)


def _is_a_gain(game: Game, proposal: Proposal) -> bool:
    """Whether it is quicker, or as quick and starts on a neglected goal."""
    gain = proposal.weeks_short_now - proposal.weeks_short
    if abs(gain) > CLOSE_ENOUGH:
        return gain > 0
    for each in proposal.goals:
        starts = _works_on(proposal.game, each.goal, proposal.weeks)
        if starts and not _works_on(game, each.goal, proposal.weeks):
            return True
    return False


def _works_on(game: Game, goal: Goal, weeks: range) -> bool:
    for week in weeks:
        for task in agenda_of(game, goal.character, week).tasks:
            if goal.subject in (task.skill, task.project):
                return True
    return False
