"""Any recorded action as boxes to type in, and what is typed put back into it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from rules.basics.wording import spoken
from rules.catalogue import write_action
from rules.engine.actions import Action, Check, ClosingDice, Opponent, WeekDice
from rules.engine.stale_edits import as_typed
from rules.state.game import Game
from rules.state.records import Character, Skill

Path = tuple[str | int, ...]
# These say what the action is or what it answers, so changing one would make it another action.
FIXED = frozenset({"kind", "pending", "action", "governs"})
YES_OR_NO = {"true": "Yes", "false": "No"}
LABELS = {
    "npc": "NPC",
    "known": "Known to the players",
    "stop_early": "Stop when a plan ends",
    "faces": "Dice",
}
ROLLS_A_PAGE = 60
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
        """As a refusal names it."""
        return ":".join(map(str, self.path))

    @property
    def several_lines(self) -> bool:
        return self.path[-1] in ("notes", "wait", "displace")


@dataclass
class Part:
    title: str
    boxes: list[Box]


def parts_of(game: Game, action: Action, page: int) -> list[Part]:
    """The action's own fields, then each check of a group, then one page of its rolls."""
    parts = [Part("", list(_boxes(game, action, ())))]
    checks: list[Check] = getattr(action, "checks", [])
    parts += [
        Part(check.character, list(_boxes(game, check, ("checks", n))))
        for n, check in enumerate(checks)
    ]
    rolls = list(enumerate(_rolls(action)))[
        (page - 1) * ROLLS_A_PAGE : page * ROLLS_A_PAGE
    ]
    for title, run in groupby(rolls, lambda pair: _heading(game, pair[1])):
        parts.append(
            Part(
                title,
                [
                    box
                    for n, roll in run
                    for box in _roll_boxes(game, roll, ("dice", n))
                ],
            )
        )
    return [part for part in parts if part.boxes]


def pages_of(game: Game, action: Action) -> dict[int, str]:
    """A long run has more rolls than one form can hold."""
    firsts = _rolls(action)[::ROLLS_A_PAGE]
    return {
        page: f"{_heading(game, roll)} onwards" for page, roll in enumerate(firsts, 1)
    }


def typed_into(
    action: Action, parts: list[Part], posted: Mapping[str, Any]
) -> dict[str, Any]:
    """Only what was changed is touched, because to an edit a field left out differs from one given."""
    values = write_action(action)
    for box in (box for part in parts for box in part.boxes):
        typed = posted.get(box.name, box.value).replace("\r\n", "\n").strip()
        if typed != box.value:
            holder: Any = values
            for step in box.path[:-1]:
                if isinstance(step, str) and not holder.get(step):
                    holder[step] = {}
                holder = holder[step]
            holder[box.path[-1]] = typed
            if not typed:
                del holder[box.path[-1]]
    for check in (values, *values.get("checks", ())):
        if "opponent" in check and not any(
            as_typed(each) for each in (check["opponent"] or {}).values()
        ):
            del check["opponent"]
    return values


def check_values(check: Action) -> dict[str, Any]:
    """As the dashboard's check form takes them."""
    values = write_action(check)
    values |= {
        f"opponent:{name}": value
        for name, value in (values.pop("opponent", None) or {}).items()
    }
    return {
        name: as_typed(value) if isinstance(value, list) else value
        for name, value in values.items()
    }


def _boxes(game: Game, model: BaseModel, path: Path, whose: str = "") -> Iterator[Box]:
    for name, info in sorted(
        type(model).model_fields.items(), key=lambda pair: not pair[1].is_required()
    ):
        value, here, types = (
            getattr(model, name),
            (*path, name),
            list(_types(info.annotation)),
        )
        if name in FIXED or info.exclude or (whose and name == "die" and value is None):
            continue
        if Opponent in types:
            opposing = _boxes(game, value or Opponent(), here, "opponent’s ")
            yield from (replace(box, spare=box.spare or not value) for box in opposing)
        elif dict in types:
            yield from (
                _entry_box(game, name, here, *pair) for pair in (value or {}).items()
            )
        elif not any(
            isinstance(each, type) and issubclass(each, BaseModel) for each in types
        ):
            label = whose + _label(game, name)
            spare = name not in model.model_fields_set and name not in ("dice", "weeks")
            yield Box(
                here,
                label[0].upper() + label[1:],
                as_typed(value),
                _choices(game, name, types),
                spare,
            )


def _types(annotation: Any) -> Iterator[Any]:
    """Every type and literal value that an annotation mentions."""
    origin = get_origin(annotation)
    if origin is not Literal:
        yield origin or annotation
    for argument in get_args(annotation):
        yield from _types(argument)


def _choices(game: Game, name: str, types: list[Any]) -> dict[str, str]:
    words = (
        game.rules.outcomes
        if name == "outcome"
        else [each for each in types if isinstance(each, str)]
    )
    choices = (
        YES_OR_NO
        if bool in types
        else {}
        if int in types
        else {w: spoken(w).capitalize() for w in words}
    )
    return (
        {"": "Not given", **choices}
        if choices and type(None) in types
        else dict(choices)
    )


def _label(game: Game, name: str) -> str:
    rules = game.rules
    tallies = {
        each.name: each.label
        for each in (
            *rules.pool_tallies,
            *rules.character_tallies,
            *rules.skill_tallies,
        )
    }
    own = {
        "skill": rules.words.skill,
        "skills": rules.words.level,
        "attribute": rules.words.attribute,
    }
    return (LABELS | tallies | own).get(name, spoken(name))


def _entry_box(game: Game, name: str, path: Path, key: str, value: object) -> Box:
    box = Box(
        (*path, key), key, as_typed(value), YES_OR_NO if isinstance(value, bool) else {}
    )
    if name == "options":
        about = game.rules.Options.about()[key]
        box.label, box.choices = about.title, about.choices or box.choices
    elif name != "attributes":
        box.label = f"{key}: {_label(game, name)}"
    return box


def _rolls(action: Action) -> list[WeekDice | ClosingDice]:
    return [
        each
        for each in getattr(action, "dice", [])
        if isinstance(each, WeekDice | ClosingDice)
    ]


def _spelt(game: Game, kind: type[Character] | type[Skill], name: str) -> str:
    """A die's label keeps names in lower case."""
    found: Character | Skill | None = game.named(kind, name)  # type: ignore[type-var]
    return found.name if found else name


def _heading(game: Game, roll: WeekDice | ClosingDice) -> str:
    return (
        f"Week {roll.week}"
        if isinstance(roll, WeekDice)
        else _spelt(game, Character, roll.character)
    )


def _roll_boxes(game: Game, roll: WeekDice | ClosingDice, path: Path) -> Iterator[Box]:
    label = _spelt(game, Skill, roll.skill) if roll.skill else "Dice"
    if isinstance(roll, WeekDice):
        label = f"{_spelt(game, Character, roll.character)}: {label}, {roll.roll}"
    yield Box((*path, "faces"), label, as_typed(roll.faces))
    for declared in _boxes(game, roll, path, f"{label}: " if roll.skill else ""):
        if declared.path[-1] not in USUAL_IN_A_ROLL and not declared.spare:
            yield declared
