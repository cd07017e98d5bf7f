"""An import action being put together, which remembers where each value came from."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from campaign.importer.sheets.cells import shown
from rules.basics import limits
from rules.basics.progress_bars import ProgressBar
from rules.basics.refusals import Refusal
from rules.basics.wording import key, tidy
from rules.editing.imports import IMPORT

PROBLEMS_SHOWN = 20
MOST_VALUES = 8 * limits.LISTED_SKILLS
MOST = {
    "characters": limits.CHARACTERS,
    "sources": limits.SOURCES,
    "skills": limits.SKILLS,
    "counters": limits.COUNTERS,
}


class Origin(NamedTuple):
    """Where in the file a value came from."""

    cell: str
    heading: str = ""


@dataclass
class DraftRecord:
    """One character, source, skill or counter."""

    name: str
    origin: Origin
    values: dict[str, Any] = field(default_factory=dict)
    # By field, and by the key of the skill or attribute within it.
    given: dict[tuple[str, str], tuple[Any, Origin]] = field(default_factory=dict)

    def set(self, column: str, subject: str, value: Any, origin: Origin) -> None:
        earlier, where = self.given.setdefault((column, key(subject)), (value, origin))
        if earlier != value:
            raise Refusal(f"This is given twice, and differently in {where.cell}.")
        if where is not origin:
            return
        if subject:
            self.values.setdefault(column, {})[subject] = value
        else:
            self.values[column] = value

    def has(self, column: str, subject: str = "") -> bool:
        return (column, key(subject)) in self.given

    def blame(self, origin: Origin, why: str) -> str:
        """Return a problem with its cell, as in "B4 (Ann, Sword): why"."""
        names = dict.fromkeys((self.name, origin.heading))
        about = ", ".join(shown(name) for name in names if name)
        return f"{origin.cell} ({about}): {why}"

    def origin_of(self, column: str, subject: str) -> Origin:
        """Return where a value came from, or failing that its skill or this record."""
        for name in (column, "skills"):
            if self.has(name, subject):
                _, origin = self.given[name, key(subject)]
                return origin
        return self.origin


@dataclass
class Draft:
    progress_bar: ProgressBar
    # By kind, and then by the key of the record's name.
    records: dict[str, dict[str, DraftRecord]] = field(
        default_factory=lambda: {kind: {} for kind in MOST}
    )
    skipped: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    values: int = 0
    levels: int = 0

    @property
    def hopeless(self) -> bool:
        return len(self.problems) >= PROBLEMS_SHOWN

    def count(self, *, level: bool) -> None:
        """Count a value, so that too large a file is refused before it is all read."""
        self.values += 1
        if level:
            self.levels += 1
        if self.levels > limits.LISTED_SKILLS or self.values > MOST_VALUES:
            raise Refusal(
                "That file has more than a campaign can hold: "
                f"{limits.LISTED_SKILLS:,} skills on all its sheets."
            )

    def record(self, kind: str, name: str, origin: Origin) -> DraftRecord:
        """Return the record of this kind and name, starting it if it is new."""
        records = self.records[kind]
        name = tidy(name)
        if key(name) not in records:
            if len(records) == MOST[kind]:
                raise Refusal(
                    f"That file has more than {MOST[kind]:,} {kind}, "
                    "which is the limit for a campaign."
                )
            records[key(name)] = DraftRecord(name, origin)
        return records[key(name)]

    def object_to(self, problem: str) -> None:
        if not self.hopeless:
            self.problems.append(problem)

    def action(self) -> dict[str, Any]:
        """Return the values of the import action."""
        action: dict[str, Any] = {"kind": IMPORT}
        for kind, records in self.records.items():
            name_field = "skill" if kind == "skills" else "name"
            action[kind] = []
            for record in records.values():
                action[kind].append({name_field: record.name} | record.values)
        return action

    def explain(self, refusal: Refusal) -> None:
        """Turn the rules' refusal into problems that name the cells at fault."""
        errors = refusal.errors or {"": refusal.message}
        for path, why in errors.items():
            # A path is such as `characters:1:xp:Sword`, or the start of one.
            parts = [*path.split(":", 3), "", "", ""]
            kind, index, column, subject = parts[:4]
            if kind not in self.records or not index.isdecimal():
                self.object_to(why)
                continue
            record = list(self.records[kind].values())[int(index)]
            origin = record.origin_of(column, subject)
            self.object_to(record.blame(origin, why.removeprefix(f"{subject}: ")))
