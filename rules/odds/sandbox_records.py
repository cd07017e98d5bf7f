"""The records that a sandbox needs, without whatever could not alter its weeks."""

from collections.abc import Iterator
from dataclasses import replace

from rules.basics import limits
from rules.downtime.fees import Charged
from rules.odds.links import Links, Thread
from rules.odds.states import Stage, cycle_began, still_counting
from rules.state.game import Game
from rules.state.records import (
    Calendar,
    Character,
    ChosenOptions,
    Plan,
    Pool,
    Project,
    Record,
)


def records_for(game: Game, links: Links) -> list[Record]:
    """Of two records with one id, the later stands: a student may be a teacher too."""
    records: list[Record] = [Calendar(1), ChosenOptions(game.options)]
    counters = sorted({purse.counter for purse in links.purses})
    records += [game.counters[id] for id in counters]
    for plan in [*links.plans, *links.bystanders]:
        records += _surroundings(game, plan, counters)
    for plan in links.bystanders:
        bystander = _bare(game.characters[plan.character], counters)
        records.append(replace(bystander, npc=True))
        records.append(Plan(plan.character, plan.skill, *Stage.of(plan)))
        records.append(game.pool(plan.character, plan.skill))
    for thread in links.threads:
        records.append(game.skills[thread.skill])
        records.append(_bare(game.characters[thread.character], counters))
    records += [_project(links, project, counters) for project in links.projects]
    return records


def _surroundings(game: Game, plan: Plan, counters: list[str]) -> Iterator[Record]:
    """The skills, teachers and sources that one plan needs."""
    skills = {plan.skill: game.skills[plan.skill]}
    if teaching := game.teaching_skill():
        skills[teaching.id] = teaching
    yield from skills.values()
    since = cycle_began(game)
    stage = Stage.of(plan)
    for id in stage.teachers:
        teacher = game.characters[id]
        tallies = dict(still_counting(teacher.tallies, since, since - 1))
        # As NPCs, teachers stay as they are now.
        yield replace(_bare(teacher, counters), npc=True, tallies=tallies)
        for skill_id in skills:
            yield Pool(id, skill_id, game.pool(id, skill_id).level)
    for id in stage.sources:
        yield _free_unless_in(counters, replace(game.sources[id], notes=""))


def _bare(character: Character, counters: list[str]) -> Character:
    """A state brings their tallies, and any purse of theirs that could run short."""
    plenty = dict.fromkeys(counters, limits.COUNTER_VALUE)
    character = replace(character, notes="", tallies={}, counters=plenty)
    return _free_unless_in(counters, character)


def _project(links: Links, project: Project, counters: list[str]) -> Project:
    reward = project.reward
    award = project.award
    if reward.counter and reward.counter not in counters:
        award = {}
    if reward.skill and Thread(project.character, reward.skill) not in links.threads:
        award = {}
    project = replace(project, progress=0, award=award, source={})
    return _free_unless_in(counters, project)


def _free_unless_in(counters: list[str], record: Charged) -> Charged:
    if record.fee and record.fee_counter not in counters:
        return replace(record, fee=0, fee_counter="")
    return record
