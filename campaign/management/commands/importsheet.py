from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from campaign.importer import limits
from campaign.importer.sheets.blocks import LONG, SIDEWAYS, WIDE
from campaign.importer.sheets.preview import Preview, preview, save
from campaign.ledger.state import load_game
from campaign.management.progress_bars import TerminalProgressBar
from campaign.models import Membership, Role
from rules.basics.refusals import Refusal
from rules.basics.wording import key
from rules.editing.imports import NOTHING_NEW


class Command(BaseCommand):
    help = (
        "Import characters, teachers and sources from a CSV, TSV, XLSX or ODS file, "
        "or a Foundry actor."
    )
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "campaign_id", help="the part of the campaign's address after /c/"
        )
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--dry-run",
            action="store_true",
            help="say what would happen, and save nothing",
        )
        parser.add_argument(
            "--layout",
            choices=[WIDE, SIDEWAYS, LONG],
            help="when the file does not make it clear",
        )
        for option, metavar, words in (
            ("--skip", "HEADING", "leave this column out"),
            ("--attribute", "HEADING", "take this column for an attribute"),
            ("--counter", "HEADING", "take this column for a counter"),
            ("--governs", "SKILL=ATTRIBUTE", "the attribute that governs a new skill"),
        ):
            parser.add_argument(
                option,
                action="append",
                default=[],
                metavar=metavar,
                help=f"{words}; may be repeated",
            )

    def handle(
        self, *, campaign_id: str, file: Path, dry_run: bool, **options: Any
    ) -> None:
        seats = Membership.objects.select_related("campaign", "user")
        seats = seats.filter(campaign_id=campaign_id, campaign__deleted=None)
        seat = seats.filter(role=Role.GM).first()
        if seat is None:
            raise CommandError(
                f"There is no campaign “{campaign_id}”. "
                "Its id is the part of its address after /c/."
            )
        try:
            with file.open("rb") as opened:
                content = opened.read(limits.SHEET_BYTES + 1)
            with TerminalProgressBar() as progress_bar:
                game = load_game(seat.campaign)
                seen = preview(game, content, _choices(options), progress_bar)
                if seen.problems:
                    raise Refusal("\n".join(seen.problems))
                if not dry_run:
                    save(seat=seat, seen=seen, progress_bar=progress_bar)
        except OSError as error:
            raise CommandError(f"{file} could not be read: {error.strerror}.") from None
        except Refusal as refusal:
            raise CommandError(f"Nothing was imported.\n{refusal.message}") from None
        self._report(seen, dry_run)

    def _report(self, seen: Preview, dry_run: bool) -> None:
        lines = []
        for name, sheet in seen.added:
            lines.append(f"Add {name}: {sheet}")
        for name, change in seen.changed:
            lines.append(f"Change {name}: {change}" if name else f"Change {change}")
        for skill in seen.new_skills:
            if skill.attribute:
                verb = "is assumed to be" if skill.assumed else "is"
                lines.append(f"{skill.name} {verb} governed by {skill.attribute}.")
        for skipped in seen.skipped:
            lines.append(f"Skipped: {skipped}")
        if not seen.digest:
            lines.append(NOTHING_NEW)
        elif dry_run:
            lines.append(
                f"Dry run, so nothing was saved. It would import: {seen.summary}."
            )
        else:
            lines.append(f"Imported: {seen.summary}.")
        self.stdout.write("\n".join(lines))


def _choices(options: dict[str, Any]) -> dict[str, str]:
    """Return the options as the choices that the preview's form would send."""
    choices = {}
    for role in ("skip", "attribute", "counter"):
        for heading in options[role]:
            choices[f"heading:{key(heading)}"] = role
    for pair in options["governs"]:
        skill, _, attribute = pair.rpartition("=")
        if not (skill and attribute):
            raise CommandError(f"Write --governs as SKILL=ATTRIBUTE, not “{pair}”.")
        choices[f"governs:{key(skill)}"] = attribute
    return choices | {"layout": options["layout"] or ""}
