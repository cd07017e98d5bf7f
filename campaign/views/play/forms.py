"""A posted form, read into the values of an action.

A field is named by its path, as in `opponent:score`, `skills:Pastry Chef` or
`dice:0:faces`. Empty fields are left out. The action's model validates the values.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from django.http import QueryDict

from campaign.pins import read_pins
from campaign.views.play import downtime_fields
from campaign.views.play.award_fields import read_award
from rules.basics import limits
from rules.basics.refusals import BadInput
from rules.basics.wording import key
from rules.engine.names import Ids
from rules.state.records import Skill

# These hold a list of objects. In any other field, what follows a colon is a key.
NUMBERED = ("checks", "dice", "awards")
# These hold a list of strings.
REPEATED = ("wait", "drop")
NAMES_A_SKILL = re.compile(
    r"((opponent|check|award|source|plan|awards:\w+):)?skill|rows:(?![ac])\w+:name"
)
ROLLS = ("check", "group_check", "request_roll")
# The column for a new row's number, by the row's first letter. Any other is a skill.
ROW_COLUMNS = {"a": "attributes", "c": "counters"}
UNREADABLE = "The form could not be read. Reload the page."
TARGET_WOULD_SHOW = (
    "A roll that you make shows the players its target. "
    "Press Ask the player, or tick Secret."
)

# Fields by row, then by column.
Rows = dict[str, dict[str, str]]


@dataclass
class Form:
    flat: dict[str, Any]
    # Where a field of the action is in the form, when it goes by another name there.
    box_names: dict[str, str] = field(default_factory=dict)
    # The skills that were typed, by field, except those that are said to be new.
    skills: dict[str, str] = field(default_factory=dict)
    # The ids behind the names that the page supplied.
    pins: Ids = field(default_factory=dict)

    @classmethod
    def posted(cls, data: QueryDict) -> "Form":
        flat: dict[str, Any] = {}
        for name in data:
            if name in REPEATED:
                flat[name] = data.getlist(name)
            elif name not in ("csrfmiddlewaretoken", "pins"):
                flat[name] = data[name]
        try:
            form = cls(flat, pins=read_pins(data.getlist("pins")))
        except ValueError:
            raise BadInput({"": UNREADABLE}) from None
        form._keep_what_changed()
        form._note_the_skills()
        form._name_the_new_rows()
        form._spread_over_the_group()
        form._leave_the_rest_to_roll()
        form._number_the_dice()
        form._read_the_awards()
        form._list_the_placings()
        form._read_the_downtime()
        form._unpack_the_whole()
        return form

    @property
    def values(self) -> dict[str, Any]:
        return _nested(self.flat)

    @property
    def rolls(self) -> bool:
        return self.flat.get("kind") in ROLLS or "check:skill" in self.flat

    def take(self, prefix: str) -> Rows:
        """Remove the fields named `prefix:row:column`, and return them by row."""
        start = f"{prefix}:"
        rows: Rows = {}
        for name in list(self.flat):
            if name.startswith(start):
                row, _, column = name.removeprefix(start).partition(":")
                rows.setdefault(row, {})[column] = self.flat.pop(name)
        return rows

    def _keep_what_changed(self) -> None:
        """Drop empty fields, and those that an edit form's `was` shows unchanged."""
        try:
            was = dict(json.loads(self.flat.pop("was", "{}")))
        except (TypeError, ValueError, RecursionError):
            raise BadInput({"": UNREADABLE}) from None
        kept: dict[str, Any] = {}
        started_from = {}
        for name, typed in self.flat.items():
            if isinstance(typed, str):
                typed = typed.replace("\r\n", "\n").strip()
            if name not in was:
                if typed:
                    kept[name] = typed
            elif typed != was[name]:
                started_from[name] = was[name]
                # An emptied box clears its field, but notes are always text.
                if typed or name == "notes":
                    kept[name] = typed
                else:
                    kept[name] = None
        if started_from:
            kept["was"] = started_from
        downtime_fields.read_the_fee(kept, was)
        self.flat = kept

    def _note_the_skills(self) -> None:
        """Fill `skills`. A form's `skill_field` names one more field that holds one."""
        skill_field = self.flat.pop("skill_field", None)
        for name, typed in list(self.flat.items()):
            if name == skill_field or NAMES_A_SKILL.fullmatch(name):
                said_to_be_new = self.flat.pop(f"new:{name}", None)
                if not isinstance(typed, str) or said_to_be_new:
                    continue
                if (Skill.record_type, key(typed)) not in self.pins:
                    self.skills[name] = typed[: limits.NAME_LENGTH]

    def _name_the_new_rows(self) -> None:
        """Turn `rows:4:name=Sword` and `rows:4:skills=3` into `skills:Sword=3`."""
        for row, columns in self.take("rows").items():
            name = columns.pop("name", None)
            if name:
                self._name_a_row(row, name, columns)
            elif any(value.lstrip("+-−").isdigit() for value in columns.values()):
                raise BadInput({f"rows:{row}:name": "Say what this number is for."})

    def _name_a_row(self, row: str, name: str, columns: dict[str, str]) -> None:
        if columns.keys().isdisjoint(("skills", *ROW_COLUMNS.values())):
            column = ROW_COLUMNS.get(row[:1], "skills")
            raise BadInput({f"rows:{row}:{column}": f"Give a number for {name}."})
        for column, value in columns.items():
            path = f"{column}:{name}"
            if path in self.flat:
                raise BadInput({f"rows:{row}:name": f"{name} is given twice."})
            self.flat[path] = value
            self.box_names[path] = f"rows:{row}:{column}"

    def _spread_over_the_group(self) -> None:
        """Give a group check or a request one check for each character.

        The same form makes these and single checks.
        """
        group = self.take("group")
        if self.flat.get("kind") not in ("check", "request_roll"):
            return
        asking = self.flat["kind"] == "request_roll"
        secret = self.flat.get("secret") == "true"
        hidden_target = self.flat.pop("hidden_target", "false")
        if hidden_target == "true" and not asking and not secret:
            raise BadInput({"hidden_target": TARGET_WOULD_SHOW})
        for_everyone = self.flat.pop("for_everyone", None)
        if for_everyone and not group:
            raise BadInput({"character": "Tick at least one character."})
        if not group and not asking:
            return

        shared = self.flat
        del shared["kind"]
        _refuse_stray_dice(group, shared)
        if asking:
            self.flat = {"kind": "request_roll", "hidden_target": hidden_target}
        else:
            self.flat = {"kind": "group_check"}
        if not group:
            self._add_check(0, shared, "", {})
        for index, (row, own) in enumerate(group.items()):
            self._add_check(index, shared, row, own)

    def _add_check(
        self, index: int, shared: dict[str, Any], row: str, own: dict[str, str]
    ) -> None:
        """Add one character's check: the shared fields, and those of their own row."""
        for name, value in (shared | own).items():
            self.flat[f"checks:{index}:{name}"] = value
        for name in (*shared, "skill", "opponent:dice", "dice"):
            self.box_names[f"checks:{index}:{name}"] = name
        if row:
            for name in (*own, "dice"):
                self.box_names[f"checks:{index}:{name}"] = f"group:{row}:{name}"

    def _leave_the_rest_to_roll(self) -> None:
        """Let each player roll at a scenario's end, unless the GM typed their dice."""
        characters = self.flat.pop("wait_unless_typed", "").splitlines()
        if not characters:
            return
        typed_for = set()
        for name in self.flat:
            if name.endswith(":faces"):
                row = name.removesuffix(":faces")
                typed_for.add(self.flat.get(f"{row}:character"))
        waiting = list(self.flat.get("wait", ()))
        for character in characters:
            if character not in typed_for:
                waiting.append(character)
        self.flat["wait"] = waiting

    def _number_the_dice(self) -> None:
        """Number the rows of dice.

        The page names each for what it rolls, so that typing stays in its row when
        another row arrives.
        """
        for index, (row, columns) in enumerate(self.take("dice").items()):
            for name, value in columns.items():
                self.flat[f"dice:{index}:{name}"] = value
            for name in (*columns, "faces"):
                self.box_names[f"dice:{index}:{name}"] = f"dice:{row}:{name}"

    def _read_the_awards(self) -> None:
        """Read an award for the party, or the awards that end a scenario."""
        alone = self.flat.get("kind") == "award_party"
        for index, (row, columns) in enumerate(self.take("awards").items()):
            path = "" if alone else f"awards:{index}:"
            boxes = f"awards:{row}:"
            for name, value in read_award(columns, boxes).items():
                self.flat[path + name] = value
            for name in ("skill", "attribute", "counter", "amount", "dice", "reason"):
                self.box_names[path + name] = boxes + name
            self.box_names[f"{path}what"] = f"{boxes}of"

    def _read_the_downtime(self) -> None:
        kind = self.flat.get("kind")
        if kind == "start_project":
            downtime_fields.read_the_project(self.flat)
            self.box_names["award:what"] = "award:of"
        elif kind == "while_waiting":
            downtime_fields.read_what_fills_the_wait(self.flat)

    def _list_the_placings(self) -> None:
        """Turn `place:Sword=2` into a list of skills with Sword in it twice."""
        if self.flat.get("kind") != "place":
            return
        skills = []
        for name in list(self.flat):
            if name.startswith("place:"):
                times = self.flat.pop(name)
                if not re.fullmatch("[0-9]{1,2}", str(times)):
                    raise BadInput({"": UNREADABLE})
                skills += [name.removeprefix("place:")] * int(times)
        self.flat["skills"] = skills

    def _unpack_the_whole(self) -> None:
        """Read `whole`, in which a button carries all of an action's fields as JSON."""
        if "whole" not in self.flat:
            return
        try:
            fields = json.loads(self.flat.pop("whole"))
        except (TypeError, ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict):
            raise BadInput({"": UNREADABLE})
        self.flat = fields | self.flat


def _refuse_stray_dice(group: Rows, shared: dict[str, Any]) -> None:
    """Refuse dice that belong to none of the group's ticked characters."""
    if group and "dice" in shared:
        why = "For a group, type each character’s dice beside their name."
        raise BadInput({"dice": why})
    for row, own in group.items():
        if "character" not in own:
            why = "Tick this character, or empty their dice."
            raise BadInput({f"group:{row}:dice": why})


def _nested(flat: dict[str, Any], lists: tuple[str, ...] = NUMBERED) -> dict[str, Any]:
    """Turn `{"opponent:score": 9}` into `{"opponent": {"score": 9}}`."""
    values: dict[str, Any] = {}
    parts: dict[str, dict[str, Any]] = {}
    for name, value in flat.items():
        head, colon, rest = name.partition(":")
        if colon:
            parts.setdefault(head, {})[rest] = value
        else:
            values[name] = value
    for head, inner in parts.items():
        if head in lists:
            values[head] = _numbered(inner)
        else:
            values[head] = inner
    return values


def _numbered(flat: dict[str, Any]) -> list[dict[str, Any]]:
    """Turn `{"0:faces": "7"}` into `[{"faces": "7"}]`."""
    items: dict[str, dict[str, Any]] = {}
    for name, value in flat.items():
        index, _, rest = name.partition(":")
        items.setdefault(index, {})[rest] = value
    return [_nested(item, lists=()) for item in items.values()]
