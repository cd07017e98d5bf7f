"""A posted form, read into the values of an action. The action's model does all of the validation.

A field is named by its path, as in `opponent:score`, `skills:Pastry Chef` or `dice:0:faces`. Empty fields are left out.
"""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from django.http import QueryDict

from rules.basics import limits
from rules.basics.refusals import BadInput

# These hold a list of objects, and these a list of strings; anything else after a colon is a key.
NUMBERED = ("checks", "dice")
REPEATED = ("wait", "drop")
NAMES_A_SKILL = re.compile(r"(opponent:)?skill|rows:(?!a)\w+:name")


@dataclass
class Form:
    flat: dict[str, Any]
    # Where a field of the action is in the form, when it goes by another name there.
    box_names: dict[str, str] = field(default_factory=dict)
    # The skills that were typed, by field, but for those that are said to be new.
    skills: dict[str, str] = field(default_factory=dict)

    @classmethod
    def posted(cls, data: QueryDict) -> "Form":
        form = cls(
            {
                name: data.getlist(name) if name in REPEATED else data[name]
                for name in data
            }
        )
        form.flat.pop("csrfmiddlewaretoken", None)
        form._keep_what_changed()
        form._note_the_skills()
        form._name_the_new_rows()
        form._spread_over_the_group()
        form._leave_the_rest_to_roll()
        form._number_the_dice()
        return form

    @property
    def values(self) -> dict[str, Any]:
        return _nested(self.flat)

    def take(self, prefix: str) -> dict[str, dict[str, str]]:
        """Remove the fields named `prefix:row:column`, and return them by row."""
        rows: dict[str, dict[str, str]] = {}
        for name in [name for name in self.flat if name.startswith(f"{prefix}:")]:
            row, _, column = name.removeprefix(f"{prefix}:").partition(":")
            rows.setdefault(row, {})[column] = self.flat.pop(name)
        return rows

    def _keep_what_changed(self) -> None:
        """An edit form says in `was` what it started from. Only what differs is sent on, so nothing else is touched."""
        try:
            was = dict(json.loads(self.flat.pop("was", "{}")))
        except (TypeError, ValueError, RecursionError):
            raise BadInput(
                {"": "The form could not be read. Reload the page."}
            ) from None
        kept: dict[str, Any] = {}
        for name, value in self.flat.items():
            typed = (
                value.replace("\r\n", "\n").strip() if isinstance(value, str) else value
            )
            if name in was and typed != was[name]:
                kept[name] = typed or ("" if name == "notes" else None)
            elif name not in was and typed:
                kept[name] = typed
        seen = {name: was[name] for name in kept if name in was}
        self.flat = kept | ({"was": seen} if seen else {})

    def _note_the_skills(self) -> None:
        buying = self.flat.get("on") == "skill"
        for name, typed in list(self.flat.items()):
            names_a_skill = NAMES_A_SKILL.fullmatch(name) or (buying and name == "name")
            if names_a_skill and not self.flat.pop(f"new:{name}", None) and typed:
                self.skills[name] = typed[: limits.NAME_LENGTH]

    def _name_the_new_rows(self) -> None:
        """`rows:4:name` = Sword with `rows:4:skills` = 3 becomes `skills:Sword` = 3."""
        for row, columns in self.take("rows").items():
            name = columns.pop("name", None)
            numbers = [
                column for column in ("skills", "attributes") if column in columns
            ]
            if name and not numbers:
                column = "attributes" if row.startswith("a") else "skills"
                raise BadInput({f"rows:{row}:{column}": f"Give a number for {name}."})
            if not name and any(
                value.lstrip("+-−").isdigit() for value in columns.values()
            ):
                raise BadInput({f"rows:{row}:name": "Say what this number is for."})
            for column, value in columns.items() if name else ():
                if f"{column}:{name}" in self.flat:
                    raise BadInput({f"rows:{row}:name": f"{name} is given twice."})
                self.flat[f"{column}:{name}"] = value
                self.box_names[f"{column}:{name}"] = f"rows:{row}:{column}"

    def _spread_over_the_group(self) -> None:
        """The one check form also makes group checks and requests, which carry a check for each character."""
        group = self.take("group")
        if self.flat.get("kind") not in ("check", "request_roll"):
            return
        asking, hidden_target = (
            self.flat["kind"] == "request_roll",
            self.flat.pop("hidden_target", "false"),
        )
        if hidden_target == "true" and not asking and self.flat.get("secret") != "true":
            why = "A roll that you make shows the players its target. Press Ask the player, or tick Secret."
            raise BadInput({"hidden_target": why})
        if self.flat.pop("for_everyone", None) and not group:
            raise BadInput({"character": "Tick at least one character."})
        if not (group or asking):
            return
        shared = {name: value for name, value in self.flat.items() if name != "kind"}
        if group and "dice" in shared:
            raise BadInput(
                {"dice": "For a group, type each character’s dice beside their name."}
            )
        for row, own in group.items():
            if "character" not in own:
                raise BadInput(
                    {f"group:{row}:dice": "Tick this character, or empty their dice."}
                )
        rows = group or {"": {}}
        self.flat = (
            {"kind": "request_roll", "hidden_target": hidden_target}
            if asking
            else {"kind": "group_check"}
        )
        for index, (row, own) in enumerate(rows.items()):
            self.flat |= {
                f"checks:{index}:{name}": value
                for name, value in (shared | own).items()
            }
            self.box_names |= {
                f"checks:{index}:{name}": name
                for name in (*shared, "skill", "opponent:dice", "dice")
            }
            if row:
                self.box_names |= {
                    f"checks:{index}:{name}": f"group:{row}:{name}"
                    for name in (*own, "dice")
                }

    def _leave_the_rest_to_roll(self) -> None:
        """Ending a scenario so that each player rolls their own must not lose the dice that the GM has typed."""
        if names := self.flat.pop("wait_unless_typed", "").splitlines():
            typed = {
                self.flat.get(f"{name.removesuffix('faces')}character")
                for name in self.flat
                if name.endswith(":faces")
            }
            self.flat["wait"] = [
                *self.flat.get("wait", ()),
                *(name for name in names if name not in typed),
            ]

    def _number_the_dice(self) -> None:
        """Rows of dice are named for what they roll, so that typing stays in its row when another row arrives."""
        for index, (row, columns) in enumerate(self.take("dice").items()):
            self.flat |= {
                f"dice:{index}:{name}": value for name, value in columns.items()
            }
            self.box_names |= {
                f"dice:{index}:{name}": f"dice:{row}:{name}"
                for name in (*columns, "faces")
            }


def _nested(flat: dict[str, Any], lists: tuple[str, ...] = NUMBERED) -> dict[str, Any]:
    values: dict[str, Any] = {}
    parts: dict[str, dict[str, Any]] = {}
    for name, value in flat.items():
        head, colon, rest = name.partition(":")
        if colon:
            parts.setdefault(head, {})[rest] = value
        else:
            values[name] = value
    for head, inner in parts.items():
        values[head] = _numbered(inner) if head in lists else inner
    return values


def _numbered(flat: dict[str, Any]) -> list[dict[str, Any]]:
    items: dict[str, dict[str, Any]] = {}
    for name, value in flat.items():
        index, _, rest = name.partition(":")
        items.setdefault(index, {})[rest] = value
    return [_nested(item, lists=()) for item in items.values()]
