"""What a game calls things."""

from typing import NamedTuple, Self

from rules.basics.wording import capital, plural, with_article


class Words(NamedTuple):
    skill: str = "skill"
    skills: str = "skills"
    level: str = "level"
    attribute: str = "attribute"
    check: str = "check"
    # What a check can earn.
    gain: str = "XP"
    # One step of the clock. The code always says "week"; the table may say "season".
    week: str = "week"
    weeks: str = "weeks"
    a_week: str = "a week"
    Week: str = "Week"
    Weeks: str = "Weeks"
    A_week: str = "A week"

    @property
    def during(self) -> str:
        """The word before a numbered turn: "in week 7", but "on day 7"."""
        if self.week.lower() in ("day", "night"):
            return "on"
        return "in"

    def during_week(self, number: int) -> str:
        return f"{self.during} {self.week} {number}"

    def calling_a_week(self, name: str) -> Self:
        return self._replace(
            week=name,
            weeks=plural(name),
            a_week=with_article(name),
            Week=capital(name),
            Weeks=capital(plural(name)),
            A_week=capital(with_article(name)),
        )

    def fill(self, text: str) -> str:
        """Fill in a constant of ours, such as "Each {week}". Never pass users' text."""
        return text.format_map(self._asdict())


USUAL_WORDS = Words()
