"""What the group is about to roll, found by playing it and taking it back."""

from functools import lru_cache
from itertools import product
from random import Random
from typing import Any, NamedTuple

from rules.basics.dice import Label, Roll, Throw
from rules.basics.recording_dice import RecordingDice
from rules.basics.wording import key
from rules.checks.secret import release_quietly
from rules.downtime.projects import PROJECT, check_of, project_called
from rules.downtime.week import pass_week
from rules.engine.context import ActionContext
from rules.engine.entries import Entry
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import Character, Project, Skill

# Kinds of entry that only follow from the week's work.
NOT_WORK = ("counter", "award")


class LoadedDice(RecordingDice):
    """Dice that always show their lowest face, or always their highest.

    Faces that were typed with a held check are still used first.
    """

    def __init__(self, *, high: bool) -> None:
        super().__init__(Random())
        self.high = high
        self.asked: dict[Label, Roll] = {}

    def throw(self, label: Label, roll: Roll) -> Throw:
        self.asked.setdefault(label, roll)
        faces = list(roll.sides)
        if not self.high:
            faces = [1] * len(roll.sides)
        self.give(label, faces, largest=max(roll.sides), field="")
        return super().throw(label, roll)


class WeeksRoll(NamedTuple):
    student: Character
    subject: Skill | Project
    purpose: str
    # The name of the teacher or the source, or of what a project rolls.
    means: str
    # Whether a lesson is tried before this roll.
    second_chance: bool
    roll: Roll
    # The totals of the dice that succeed, from the lowest. Empty if none does, and
    # None if it is not the total that counts.
    succeeds_on: list[int] | None


class ComingWeek(NamedTuple):
    rolls: list[WeeksRoll]
    # What becomes of each plan or project that needs no dice, in the rules' own words.
    without_dice: list[Entry]


def coming_week(game: Game) -> ComingWeek:
    """Every roll that the week can call for, however the dice go."""
    low_rolls, low_entries = _try_a_week(game, high=False)
    high_rolls, high_entries = _try_a_week(game, high=True)
    rolls = _describe(game, low_rolls | high_rolls, low_entries + high_entries)

    rolling = {(roll.student.id, roll.subject.id) for roll in rolls}
    without_dice = []
    for entry in high_entries:
        subject = entry.skill or entry.facts.get("project")
        on_the_agenda = entry.character and entry.kind not in NOT_WORK
        if on_the_agenda and (entry.character, subject) not in rolling:
            without_dice.append(entry)
    return ComingWeek(rolls, without_dice)


def any_project_rolls(game: Game) -> bool:
    """Whether a project that is still to be finished has a check."""
    projects = game.projects.values()
    return any(project.weekly_check and not project.done for project in projects)


def _try_a_week(game: Game, *, high: bool) -> tuple[dict[Label, Roll], list[Entry]]:
    """Pass a week with loaded dice and take it back. Returns its rolls and entries."""
    savepoint = game.savepoint()
    dice = LoadedDice(high=high)
    context = ActionContext(game, dice)
    release_quietly(context)
    context.entries.clear()
    pass_week(context)
    game.rewind(savepoint)
    return dice.asked, context.entries


def _describe(
    game: Game, asked: dict[Label, Roll], entries: list[Entry]
) -> list[WeeksRoll]:
    means = {}
    for entry in entries:
        label = Label(entry.week, key(entry.who), key(entry.subject), entry.kind)
        means[label] = entry.means
    rolls = []
    for label, roll in sorted(asked.items()):
        student = game.named(Character, label.character)
        if student and label.purpose == PROJECT:
            rolls.append(_for_a_project(game, student, label.skill, roll))
            continue
        skill = game.named(Skill, label.skill)
        if not (student and skill):
            continue
        has_a_lesson = label._replace(purpose="lesson") in asked
        described = WeeksRoll(
            student=student,
            subject=skill,
            purpose=label.purpose,
            means=means[label],
            second_chance=label.purpose == "study" and has_a_lesson,
            roll=roll,
            succeeds_on=_successes(roll),
        )
        rolls.append(described)
    return rolls


def _for_a_project(game: Game, student: Character, name: str, roll: Roll) -> WeeksRoll:
    project = project_called(game, student, name, "project")
    check = check_of(game, project)
    succeeds_on = None
    if not check.extra_dice:
        succeeds_on = _successes(roll, tuple(game.rules.successes))
    return WeeksRoll(student, project, PROJECT, check.skill, False, roll, succeeds_on)


@lru_cache(maxsize=1024)
def _successes(roll: Roll, successes: tuple[str, ...] = ()) -> list[int]:
    """`successes` are outcomes that count, beside those that the roll knows of."""
    each_die = [range(1, sides + 1) for sides in roll.sides]
    totals = set()
    for faces in product(*each_die):
        outcome = roll.outcome(faces)
        if outcome in successes or roll.succeeds(outcome):
            totals.add(sum(faces))
    return sorted(totals)


def owed_at_the_end(game: Game) -> dict[str, dict[str, Any]]:
    """What each character would roll for if the scenario ended now, by their id.

    Held learning is left applied to `game`.
    """
    context = ActionContext(game, LoadedDice(high=False))
    release_quietly(context)
    savepoint = game.savepoint()
    owed = {}
    for character in game.party():
        rolls = ruleset_of(game).set_aside(context, character)
        if rolls is not None:
            owed[character.id] = rolls
    game.rewind(savepoint)
    return owed
