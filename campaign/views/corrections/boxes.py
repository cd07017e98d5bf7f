"""Any recorded action as boxes to type in, and what is typed put back into it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from rules.basics.extra_dice import written
from rules.basics.refusals import Refusal
from rules.basics.wording import capital, spoken
from rules.calendars.choosing import OWN, OWN_LABELS, OWN_TITLE, OwnCalendar
from rules.catalogue import write_action
from rules.checks.which_dice import extra_dice_choices
from rules.downtime.projects import project_called
from rules.engine.actions import (
    Action,
    Answer,
    AskedTask,
    Check,
    ClosingDice,
    Opponent,
    PartyAward,
    Place,
    ProjectAward,
    ProjectCheck,
    ProjectSource,
    Push,
    SecondTry,
    WeekDice,
)
from rules.engine.actions.sheets import Fee, Sheet
from rules.engine.ruleset import ruleset_of
from rules.engine.stale_edits import as_typed
from rules.state.game import Game, NamedRecord
from rules.state.records import Character, Skill

Path = tuple[str | int, ...]
# These say what the action is or what it answers. Changing one makes another action.
FIXED = frozenset({"kind", "pending", "action", "governs"})
YES_OR_NO = {"true": "Yes", "false": "No"}
LABELS = {
    "npc": "NPC",
    "known": "Known to the players",
    "stop_early": "Stop when a plan ends",
    "faces": "Dice",
    "what": "Of",
    "characters": "Who, one to a line",
    "present": "Has it",
    "low": "Lowest",
    "high": "Highest",
    "rollable": "Can be rolled",
    "hidden": "Hidden from the players",
    "to": "Becomes",
    "needed": "It takes",
    "standing": "Fills unscheduled time",
}
# These hold a list of names.
ONE_TO_A_LINE = ("wait", "displace", "characters", "conditions", "skills")
# The parts of an action that have boxes of their own, and how their labels begin.
NESTED: dict[type[BaseModel], str] = {
    Fee: "fee: ",
    ProjectCheck: "roll: ",
    ProjectAward: "award: ",
    ProjectSource: "source: ",
    AskedTask: "",
}
# The fields that hold one of those.
NESTED_FIELDS = ("fee", "check", "award", "source", "plan")
ROLLS_A_PAGE = 60
SCHEDULES_SHOWN = 60
# Any other field of a roll is something that was declared for it.
USUAL_IN_A_ROLL = WeekDice.model_fields | ClosingDice.model_fields


@dataclass
class Box:
    path: Path
    label: str
    value: str
    choices: Mapping[str, str] = field(default_factory=dict)
    # The action did not give this, so it waits under "More".
    spare: bool = False

    @property
    def name(self) -> str:
        """Return the box's name, which is also what a refusal calls it."""
        return ":".join(map(str, self.path))

    @property
    def several_lines(self) -> bool:
        if self.name == "options:calendar:periods":
            return True
        # A key of a dictionary can have the same name as a field.
        is_a_field = len(self.path) != 2
        return is_a_field and self.path[-1] in ("notes", *ONE_TO_A_LINE)


@dataclass
class Part:
    title: str
    boxes: list[Box]


def parts_of(game: Game, action: Action, page: int) -> list[Part]:
    """Return the action's own fields, each check or award, then a page of rolls."""
    parts = [Part("", list(_boxes(game, action, ())))]
    checks: list[Check] = getattr(action, "checks", [])
    for index, check in enumerate(checks):
        boxes = list(_boxes(game, check, ("checks", index)))
        parts.append(Part(check.character, boxes))
    for index, award in enumerate(getattr(action, "awards", [])):
        boxes = list(_boxes(game, award, ("awards", index)))
        parts.append(Part("Award for the party", boxes))
    schedules = getattr(action, "schedules", [])[:SCHEDULES_SHOWN]
    for index, line in enumerate(schedules):
        boxes = list(_boxes(game, line, ("schedules", index)))
        parts.append(Part(line.character, boxes))
    first = (page - 1) * ROLLS_A_PAGE
    rolls = enumerate(_rolls(action)[first : first + ROLLS_A_PAGE], first)
    for title, run in groupby(rolls, lambda pair: _heading(game, pair[1])):
        boxes = []
        for index, roll in run:
            boxes.extend(_roll_boxes(game, roll, ("dice", index)))
        parts.append(Part(title, boxes))
    return [part for part in parts if part.boxes]


def boxes_in(parts: list[Part]) -> Iterator[Box]:
    for part in parts:
        yield from part.boxes


def pages_of(game: Game, action: Action) -> dict[int, str]:
    """Return a label for each page of rolls. A long run has too many for one form."""
    labels = {}
    for page, first_roll in enumerate(_rolls(action)[::ROLLS_A_PAGE], 1):
        labels[page] = f"{_heading(game, first_roll)} onwards"
    return labels


def typed_into(
    action: Action, parts: list[Part], posted: Mapping[str, Any]
) -> dict[str, Any]:
    """Return the action's values, with what was retyped put in.

    Nothing else is touched, because to an edit a field left out differs from one given.
    """
    values = write_action(action)
    for box in boxes_in(parts):
        typed = posted.get(box.name, box.value).replace("\r\n", "\n").strip()
        if typed != box.value:
            _put(values, box.path, typed)
    for check in (values, *values.get("checks", ())):
        opponent = check.get("opponent") or {}
        if not any(as_typed(value) for value in opponent.values()):
            check.pop("opponent", None)
    _drop_what_is_emptied(values)
    return values


def _drop_what_is_emptied(values: dict[str, Any]) -> None:
    """Take away a fee, an award, a task or the like whose boxes are all empty."""
    for name in NESTED_FIELDS:
        part = values.get(name)
        if isinstance(part, dict) and not any(map(as_typed, part.values())):
            values[name] = None
    for line in (values, *values.get("schedules", ())):
        if tasks := line.get("plans"):
            line["plans"] = [task for task in tasks if any(task.values())]


def _put(values: dict[str, Any], path: Path, typed: str) -> None:
    """Set the field at `path`, or remove it if nothing is typed."""
    holder: Any = values
    for step in path[:-1]:
        if isinstance(step, str) and not holder.get(step):
            holder[step] = {}
        holder = holder[step]
    if typed:
        holder[path[-1]] = typed
    else:
        holder.pop(path[-1], None)


def check_values(game: Game, check: Action) -> dict[str, Any]:
    """Return a check's values as the dashboard's check form takes them."""
    values = write_action(check)
    opponent = values.pop("opponent", None) or {}
    for name, value in opponent.items():
        values[f"opponent:{name}"] = value
    for name, value in values.items():
        if isinstance(value, list):
            values[name] = _a_checks_dice(game, value)
    return values


def _a_checks_dice(game: Game, faces: list[int]) -> str:
    """Return a check's dice as they were drawn, with any tens dice as 00 to 90."""
    rules = ruleset_of(game)
    if not rules.most_extra_dice:
        return as_typed(faces)
    return " ".join(written(rules.largest_die, faces))


def _boxes(game: Game, model: BaseModel, path: Path, whose: str = "") -> Iterator[Box]:
    """Yield boxes for a model's fields, the required ones first."""
    fields = type(model).model_fields
    for name in sorted(fields, key=lambda name: not fields[name].is_required()):
        value = getattr(model, name)
        if name in FIXED or fields[name].exclude:
            continue
        if whose and name == "die" and value is None:
            continue
        if _has_no_part(game, model, name):
            continue
        here = (*path, name)
        types = list(_types(fields[name].annotation))
        if Opponent in types:
            for box in _boxes(game, value or Opponent(), here, "opponent’s "):
                yield replace(box, spare=box.spare or not value)
        elif nested := next((kind for kind in NESTED if kind in types), None):
            yield from _nested_boxes(game, nested, value, here)
        elif dict in types:
            for key, item in (value or {}).items():
                if name == "options":
                    yield from _option_boxes(game, (*here, key), item)
                else:
                    yield _entry_box(game, name, here, key, item)
        elif not any(map(_is_a_model, types)):
            yield _field_box(game, model, here, whose)


def _nested_boxes(
    game: Game, kind: type[BaseModel], value: Any, path: Path
) -> Iterator[Box]:
    """Yield boxes for a part of an action, or for each of a list of them."""
    whose = NESTED[kind]
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _boxes(game, item, (*path, index), whose)
    elif value is not None:
        yield from _boxes(game, value, path, whose)
        for name, extra in (value.model_extra or {}).items():
            label = capital(whose + _label(game, name))
            yield Box((*path, name), label, as_typed(extra))
    elif kind in (Fee, ProjectAward):
        nothing: dict[str, Any] = dict.fromkeys(kind.model_fields)
        blank = kind.model_construct(**nothing)
        for box in _boxes(game, blank, path, whose):
            yield replace(box, spare=True)


def _field_box(game: Game, model: BaseModel, path: Path, whose: str) -> Box:
    name = str(path[-1])
    value = getattr(model, name)
    label = whose + _label(game, name)
    if isinstance(model, Place) and name == "skills":
        label = f"{game.rules.words.skills}, one to a line for each point"
    types = list(_types(type(model).model_fields[name].annotation))
    box = Box(path, label[0].upper() + label[1:], as_typed(value))
    box.choices = _choices(game, name, types)
    if box.choices and box.value not in box.choices:
        # It was given under other rules.
        box.choices = {box.value: box.value, **box.choices}
    if name == "dice" and isinstance(model, Check | Opponent | Answer | Push):
        box.value = _a_checks_dice(game, value)
    usual = name in ("dice", "weeks") or (name == "amount" and bool(value))
    box.spare = name not in model.model_fields_set and not usual
    return box


def _has_no_part(game: Game, model: BaseModel, name: str) -> bool:
    """Return whether a field could only be refused, or would make another action."""
    rules = ruleset_of(game)
    if isinstance(model, SecondTry) and name == "character":
        return True
    if getattr(model, name):
        return False
    if name in ("condition", "conditions"):
        return not rules.conditions
    if name == "extra_dice":
        return not rules.most_extra_dice
    if name == "fee" and isinstance(model, Sheet):
        return not rules.has_teachers
    if name == "dice" and isinstance(model, PartyAward):
        return not model.counter
    return False


def _is_a_model(kind: Any) -> bool:
    return isinstance(kind, type) and issubclass(kind, BaseModel)


def _types(annotation: Any) -> Iterator[Any]:
    """Yield every type and literal value that an annotation mentions."""
    origin = get_origin(annotation)
    if origin is not Literal:
        yield origin or annotation
    for argument in get_args(annotation):
        yield from _types(argument)


def _choices(game: Game, name: str, types: list[Any]) -> dict[str, str]:
    """Return a field's choices with their labels, or none if it is typed freely."""
    rules = ruleset_of(game)
    if bool in types:
        choices = dict(YES_OR_NO)
    elif name == "extra_dice":
        labels = extra_dice_choices(rules)
        choices = {str(extra): label for extra, label in labels.items()}
    elif int in types:
        choices = {}
    elif name == "outcome":
        names = map(rules.outcome_name, rules.outcomes)
        choices = dict(zip(rules.outcomes, map(str.capitalize, names), strict=True))
    elif name == "condition":
        choices = {condition: condition for condition in rules.conditions}
    elif name == "what":
        choices = _awardable(game)
    else:
        choices = _labelled(word for word in types if isinstance(word, str))
    if choices and type(None) in types:
        return {"": "Not given", **choices}
    return choices


def _awardable(game: Game) -> dict[str, str]:
    rules = game.rules
    choices = {"level": rules.words.level}
    for tally in (*rules.pool_tallies, *rules.character_tallies):
        choices[tally.name] = tally.nouns[1] if tally.nouns else tally.label
    return choices


def _labelled(words: Iterable[str]) -> dict[str, str]:
    return {word: spoken(word).capitalize() for word in words}


def _label(game: Game, name: str) -> str:
    rules = game.rules
    labels = dict(LABELS)
    for tally in (*rules.pool_tallies, *rules.character_tallies, *rules.skill_tallies):
        labels[tally.name] = tally.label
    if name == "weeks":
        return rules.words.weeks
    if name.endswith("_week"):
        return f"{spoken(name.removesuffix('_week'))} {rules.words.week}"
    labels["skill"] = rules.words.skill
    labels["skills"] = rules.words.level
    labels["attribute"] = rules.words.attribute
    return labels.get(name, spoken(name))


def _entry_box(game: Game, name: str, path: Path, key: str, value: object) -> Box:
    """Return the box for one key of the dictionary in the field `name`."""
    box = Box((*path, key), key, as_typed(value))
    if isinstance(value, bool):
        box.choices = YES_OR_NO
    if name not in ("attributes", "counters"):
        box.label = f"{key}: {_label(game, name)}"
    return box


def _option_boxes(game: Game, path: Path, value: Any) -> Iterator[Box]:
    """Yield an option's box, or one for each part of a calendar or a start."""
    name = str(path[-1])
    part = name.removeprefix("calendar:")
    about = game.rules.about_options.get(name)
    if name == "earlier_turns":
        return
    if name == "calendar" and isinstance(value, dict):
        for part, typed in OwnCalendar.model_validate(value).as_typed().items():
            yield Box((*path, part), OWN_LABELS[part], typed)
    elif about and isinstance(value, dict):
        for part, number in value.items():
            yield Box((*path, part), f"{about.title}: {part}", as_typed(number))
    elif about:
        box = Box(path, about.title, as_typed(value), about.choices or {})
        if isinstance(value, bool):
            box.choices = YES_OR_NO
        if name == "calendar" and value == OWN:
            box.choices = {**box.choices, OWN: OWN_TITLE}
        yield box
    else:
        yield Box(path, OWN_LABELS.get(part, part), as_typed(value))


def _rolls(action: Action) -> list[WeekDice | ClosingDice]:
    dice = getattr(action, "dice", [])
    return [roll for roll in dice if isinstance(roll, WeekDice | ClosingDice)]


def _spelt(game: Game, kind: type[Character] | type[Skill], name: str) -> str:
    """Return a name as its record spells it. A die's label has it in lower case."""
    found: NamedRecord | None = game.named(kind, name)  # type: ignore[type-var]
    if found is None and kind is Skill:
        # A scenario's end can roll for a counter too.
        found = game.counter(name)
    if found is None:
        return name
    return found.name


def _project_spelt(game: Game, roll: WeekDice) -> str:
    if character := game.named(Character, roll.character):
        with suppress(Refusal):
            return project_called(game, character, roll.skill, "skill").name
    return roll.skill


def _heading(game: Game, roll: WeekDice | ClosingDice) -> str:
    if isinstance(roll, WeekDice):
        return f"{game.words.Week} {roll.week}"
    return _spelt(game, Character, roll.character)


def _roll_boxes(game: Game, roll: WeekDice | ClosingDice, path: Path) -> Iterator[Box]:
    """Yield a box for the dice, and one for each thing declared for the roll."""
    label = "Dice"
    if roll.skill:
        label = _spelt(game, Skill, roll.skill)
    if isinstance(roll, WeekDice) and roll.roll == "project":
        label = _project_spelt(game, roll)
    if isinstance(roll, WeekDice):
        label = f"{_spelt(game, Character, roll.character)}: {label}, {roll.roll}"
    yield Box((*path, "faces"), label, as_typed(roll.faces))
    whose = f"{label}: " if roll.skill else ""
    for declared in _boxes(game, roll, path, whose):
        if declared.path[-1] not in USUAL_IN_A_ROLL and not declared.spare:
            yield declared
