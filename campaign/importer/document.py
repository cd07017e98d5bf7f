"""An exported campaign, checked from end to end and then saved as a new one."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from io import BytesIO
from itertools import starmap
from operator import attrgetter
from tempfile import TemporaryFile
from typing import IO, Any

from django.db import transaction
from django.utils.crypto import salted_hmac
from pydantic import TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError, to_json

from campaign import ledger, past
from campaign.exports.document import FORMAT, PLAYERS, VERSION
from campaign.hosting.bodies import holds_nul
from campaign.ids import new_id
from campaign.importer import shapes
from campaign.importer.cells import quoted
from campaign.importer.pieces import NOT_A_DOCUMENT, pieces
from campaign.importer.unwinding import Step, unwind
from campaign.models import Action, Campaign, Membership, Role, User
from campaign.upgrades.version2 import HistoryUpgrade, Lifetime
from rules.catalogue import read_action, write_action
from rules.entries import Entry
from rules.fields import read
from rules.game import Game
from rules.gauges import UNWATCHED, Gauge
from rules.history import UNCORRECTABLE
from rules.house_rules import read_options
from rules.patches import FIELD_NAMES, Fields, Patch
from rules.refusals import Refusal
from rules.services import BEGIN
from rules.sheets import RECORDS, Calendar, Change, Character, Record, Skill
from rules.soundness import record_problem, refuse_unsound
from rules.systems import RULESETS

HEAD = ("format", "version", "campaign")
LINES_AT_A_TIME = 5_000
CHECKING, SAVING = "Step 1 of 2: checking the history", "Step 2 of 2: saving it"
_entry_values = attrgetter(*past.ENTRY_FIELDS)


def import_campaign(*, user: User, content: bytes, key: str = "", gauge: Gauge = UNWATCHED) -> Membership:
    """The user is the copy's GM. A `key` that they have used before gets the first copy again."""
    id = salted_hmac("import", f"{user.pk} {key} {len(content)}").hexdigest()[:16] if key else new_id()
    if seat := Membership.objects.filter(user=user, campaign_id=id, campaign__deleted=None).first():
        return seat
    gauge.show(CHECKING, 0, len(content))
    version, head = _head(content)
    game = _game(head)
    upgrade = HistoryUpgrade() if version == 1 else None
    # Checking is the slow part, so it is all done before any lock is taken, and what passes waits on disk.
    with TemporaryFile() as waiting:
        steps = _check_history(content, game, upgrade, waiting, gauge)
        if upgrade:
            game.put(replace(game.calendar, scenario=upgrade.scenario))
        unwind(game.records(), steps, partial(_patched, game))
        waiting.seek(0)
        with transaction.atomic():
            last = max(step.place for step in steps)
            campaign, made = Campaign.objects.get_or_create(
                pk=id, defaults={"name": head.name, "ruleset": head.ruleset, "revision": last - 1}
            )
            if not made:
                raise Refusal("That campaign has been brought in already. Reload the page to make another copy.")
            ledger.write_state(
                campaign, (Change(each.table, each.id, None, each) for each in game.records()), public=True
            )
            _write_history(campaign, steps, waiting, gauge)
            return Membership.objects.create(campaign=campaign, user=user, role=Role.GM)


@contextmanager
def _within(where: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(f"That document is not sound. In {where}: {refusal.message}") from None
    except ValidationError as failure:
        error = failure.errors()[0]
        field = ":".join(map(str, error["loc"]))
        raise Refusal(f"That document is not sound. In {where}: {quoted(field)}: {error['msg']}.") from None


def _refuse_unstorable(piece: Any) -> None:
    try:
        written = to_json(piece)
    except PydanticSerializationError:
        raise Refusal("It holds broken text, or is nested too deeply.") from None
    if holds_nul(written):
        raise Refusal("It holds a NUL character.")


def _head(content: bytes) -> tuple[int, shapes.Head]:
    found: dict[str, Any] = {}
    for name, value in pieces(BytesIO(content), "history"):
        found |= {name: value} if name in HEAD else {}
        if len(found) == len(HEAD):
            break
    if found.get("format") != FORMAT or "campaign" not in found:
        raise Refusal(f"{NOT_A_DOCUMENT}. Sheets and Foundry actors are imported from inside a campaign.")
    if type(found.get("version")) is not int or not 1 <= found["version"] <= VERSION:
        raise Refusal(f"This Sennight reads documents up to version {VERSION}. For a later one, upgrade it first.")
    if isinstance(found["campaign"], dict) and found["campaign"].get("view") == PLAYERS:
        raise Refusal("That is a player’s export, which leaves too much out to be played on. Ask the GM for theirs.")
    with _within("the campaign"):
        _refuse_unstorable(found["campaign"])
        return found["version"], read(shapes.Head, found["campaign"])


def _game(head: shapes.Head) -> Game:
    with _within("the campaign"):
        if head.ruleset not in RULESETS:
            raise Refusal(f"There is no ruleset called {quoted(head.ruleset)} here.")
        ruleset = RULESETS[head.ruleset]
        game = Game(ruleset, [Calendar(head.week, read_options(ruleset, head.options), head.scenario)])
        stored = [(table, each) for table in RECORDS for each in getattr(head, table, None) or ()]
        records = [_sound(game, table, each) for table, each in stored]
        game = Game(ruleset, [game.calendar, *records])
        if len(records) + 1 != sum(1 for _ in game.records()):
            raise Refusal("Two records have one id.")
        refuse_unsound(game)
    return game


@cache
def _reader(table: str) -> TypeAdapter[Record]:
    return TypeAdapter(RECORDS[table])


def _sound(game: Game, table: str, fields: Fields) -> Record:
    record = _reader(table).validate_python(fields)
    if problem := record_problem(game, record):
        raise Refusal(problem)
    return record


def _patched(game: Game, patch: Patch, record: Record | None) -> Record | None:
    if patch.after is None:
        return None
    with _within("the history"):
        fields = {name: getattr(record, name) for name in FIELD_NAMES[patch.table]} if record else {}
        after = _sound(game, patch.table, fields | patch.after)
        if after.id != patch.id or not patch.reversed().fits(after):
            raise Refusal("A change is filed under another id, or is not as the rules would write it.")
    return after


def _check_history(
    content: bytes, game: Game, upgrade: HistoryUpgrade | None, waiting: IO[bytes], gauge: Gauge
) -> list[Step]:
    steps: list[Step] = []
    file = BytesIO(content)
    for name, piece in pieces(file, "history"):
        if name != "history":
            continue
        gauge.show(CHECKING, file.tell(), len(content))
        with _within(f"action {len(steps) + 1:,} of the history"):
            _refuse_unstorable(piece)
            told = read(shapes.Told, piece)
            _refuse_foreign_outcomes(told, game)
            request, changes = _request(told, game), _changes(told, game, upgrade)
        # Plain values only, which are several times quicker to put down and pick up than the rules' own.
        pickle.dump((told.columns() | {"request": request}, list(map(_entry_values, told.entries))), waiting)
        about = {
            (table, id)
            for line in told.entries
            for table, id in ((Character.table, line.character), (Skill.table, line.skill))
        }
        mentions = frozenset(each for each in about if each[1])
        steps.append(Step(told.id, told.kind, told.place, told.struck_by, told.born_of, changes, mentions))
    if not steps:
        raise Refusal("That document has no history, so nothing accounts for its sheets.")
    return steps


def _refuse_foreign_outcomes(told: shapes.Told, game: Game) -> None:
    outcomes = {"", *game.rules.outcomes}
    lines_fit = all(
        line.outcome.isdecimal() if line.kind == "stop" else line.outcome in outcomes for line in told.entries
    )
    if not lines_fit or any(outcome not in outcomes for _, (_, outcome) in told.tape):
        raise Refusal(f"It has an outcome that {game.rules.title} does not have.")


def _request(told: shapes.Told, game: Game) -> dict[str, Any]:
    if told.request.get("kind") != told.kind:
        raise Refusal("Its request is of another kind.")
    request = told.request if told.kind == BEGIN else write_action(read_action(game.ruleset, told.request))
    if told.kind in UNCORRECTABLE and told.tape:
        raise Refusal("It has dice, and rolled none.")
    return request


def _changes(told: shapes.Told, game: Game, upgrade: HistoryUpgrade | None) -> list[Patch]:
    stored: list[Any] = told.changes
    if upgrade:
        stored = upgrade.changes(told.kind, Lifetime(told.place, told.born_of, told.struck_by), stored)
    patches = past.read_changes(stored)
    addresses = {(patch.table, patch.id) for patch in patches}
    if len(addresses) < len(patches) or any(table not in RECORDS for table, _ in addresses):
        raise Refusal("It changes a record twice, or a kind of record that does not exist.")
    for table, _, before, after in patches:
        sides = [side for side in (before, after) if side is not None]
        if before == after or sides[0].keys() != sides[-1].keys() or not sides[0].keys() <= set(FIELD_NAMES[table]):
            raise Refusal("One of its changes changes nothing, or names a field that the record does not have.")
        for side in sides:
            if "options" in side:
                # An option that came later than the document takes its default.
                side["options"] = read_options(game.ruleset, side["options"])
    return patches


def _write_history(campaign: Campaign, steps: list[Step], waiting: IO[bytes], gauge: Gauge) -> None:
    batch, lines = [], 0
    for step in gauge.through(SAVING, steps, len(steps)):
        columns, entries = pickle.load(waiting)
        batch.append((Action(campaign=campaign, changes=step.changes, **columns), list(starmap(Entry, entries))))
        lines += len(entries)
        if lines >= LINES_AT_A_TIME or step is steps[-1]:
            ledger.write_history(batch)
            batch, lines = [], 0
