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
}


class Origin(NamedTuple):
    cell: str
    heading: str = ""


@dataclass
class DraftRecord:
    """One character, source or skill."""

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
        about = ", ".join(
            shown(each) for each in dict.fromkeys((self.name, origin.heading)) if each
        )
        return f"{origin.cell} ({about}): {why}"


@dataclass
class Draft:
    progress_bar: ProgressBar
    lines: dict[str, dict[str, DraftRecord]] = field(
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
        """The rules would refuse this much too, but only once all of it had been read."""
        self.values, self.levels = self.values + 1, self.levels + level
        if self.levels > limits.LISTED_SKILLS or self.values > MOST_VALUES:
            raise Refusal(
                f"That file has more than a campaign can hold: {limits.LISTED_SKILLS:,} skills on all its sheets."
            )

    def line(self, kind: str, name: str, origin: Origin) -> DraftRecord:
        lines, name = self.lines[kind], tidy(name)
        if key(name) not in lines:
            if len(lines) == MOST[kind]:
                raise Refusal(
                    f"That file has more than {MOST[kind]:,} {kind}, which is the limit for a campaign."
                )
            lines[key(name)] = DraftRecord(name, origin)
        return lines[key(name)]

    def object_to(self, problem: str) -> None:
        if not self.hopeless:
            self.problems.append(problem)

    def action(self) -> dict[str, Any]:
        return {"kind": IMPORT} | {
            kind: [
                {"skill" if kind == "skills" else "name": line.name} | line.values
                for line in lines.values()
            ]
            for kind, lines in self.lines.items()
        }

    def explain(self, refusal: Refusal) -> None:
        """The rules name a field, as in `characters:1:xp:Sword`; the GM is told its cell."""
        for path, why in (refusal.errors or {"": refusal.message}).items():
            kind, index, column, subject = [*path.split(":", 3), "", "", ""][:4]
            if kind not in self.lines or not index.isdecimal():
                self.object_to(why)
                continue
            line = list(self.lines[kind].values())[int(index)]
            found = line.given.get((column, key(subject))) or line.given.get(
                ("skills", key(subject))
            )
            self.object_to(
                line.blame(
                    found[1] if found else line.origin, why.removeprefix(f"{subject}: ")
                )
            )
