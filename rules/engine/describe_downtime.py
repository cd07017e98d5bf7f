"""Plans, scheduled weeks, projects and fees in words."""

from rules.basics.wording import count, listing, signed
from rules.state.game import Game
from rules.state.records import Character, Plan, Project, Source, Task


def plan_in_words(game: Game, plan: Plan) -> str:
    text = _means_in_words(game, plan.teacher, plan.source)
    if plan.until is not None:
        text += f" until {game.rules.words.level} {plan.until}"
    if plan.then_teacher or plan.then_source:
        text += f", then {_means_in_words(game, plan.then_teacher, plan.then_source)}"
    if plan.turns > 1:
        text += f", one {game.words.week} in {plan.turns}"
    for task in plan.tasks:
        text += f", and otherwise {task_in_words(game, task, plan.skill)}"
    return text


def _means_in_words(game: Game, teacher: str, source: str) -> str:
    parts = []
    if teacher:
        parts.append(f"lessons with {game.characters[teacher].name}")
    if source:
        parts.append(f"studying {game.sources[source].name}")
    return listing(parts)


def task_in_words(game: Game, task: Task, understood: str = "") -> str:
    """`understood` is the id of a skill that needs no naming."""
    if task.project:
        return f"working on {game.projects[task.project].name}"
    text = plan_in_words(game, task.as_plan_of(""))
    if task.skill != understood:
        text += f" ({game.skills[task.skill].name})"
    return text


def week_in_words(game: Game, tasks: list[Task], *, away: bool = False) -> str:
    if away:
        return "away"
    return "; ".join(sorted(task_in_words(game, task) for task in tasks)) or "nothing"


def fee_in_words(game: Game, record: Character | Source | Project) -> str:
    """Empty if there is no fee, or none that players may know of."""
    counter = game.counters.get(record.fee_counter)
    if counter is None or counter.hidden:
        return ""
    return f"{record.fee:,} {counter.name} {game.words.a_week}"


def project_in_words(game: Game, project: Project) -> str:
    """What it takes and what it brings, leaving out any hidden counter."""
    if project.weekly_check:
        rolled = project.weekly_check["skill"]
        if project.skill:
            rolled = game.skills[project.skill].name
        successes = "success" if project.needed == 1 else "successes"
        text = f"It takes {project.needed:,} {successes} in {rolled}, at a roll"
        text += f" {game.words.a_week}"
    elif project.per_week == 1:
        text = f"It takes {count(project.needed, game.words.week)}"
    else:
        text = f"It takes {count(project.needed, 'point')}"
        text += f", at {project.per_week:,} {game.words.a_week}"
    if fee := fee_in_words(game, project):
        text += f", and costs {fee}"
    if brings := _brings(game, project):
        text += f". It brings {listing(brings)}"
    return f"{text}."


def _brings(game: Game, project: Project) -> list[str]:
    reward = project.reward
    brings = []
    counter = game.counters.get(reward.counter)
    if counter and not counter.hidden:
        brings.append(f"{signed(reward.amount)} {counter.name}")
    if reward.what:
        rules = game.rules
        tallies = rules.pool_tallies if reward.skill else rules.character_tallies
        labels = {tally.name: tally.label for tally in tallies}
        text = f"{signed(reward.amount)} {labels.get(reward.what, rules.words.level)}"
        if reward.skill:
            text += f" in {game.skills[reward.skill].name}"
        brings.append(text)
    if project.source:
        brings.append(f"a source on {game.skills[project.source['skill']].name}")
    return brings
