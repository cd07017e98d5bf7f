"""Making files as people save them, and importing them as a GM would."""

import io
import zipfile
from random import Random
from xml.sax.saxutils import escape

from django.test import Client
from openpyxl import Workbook

from campaign.importer.document.bring_in import import_campaign
from campaign.importer.sheets.preview import preview
from rules.basics.recording_dice import RecordingDice
from rules.catalogue import read_action
from rules.engine.ruleset import ruleset_of
from rules.services import begin, play
from rules.systems import RULESETS
from tests.factories import Group, UserFactory


def new_game(ruleset="pools", **options):
    return begin(RULESETS[ruleset], options, id="0")[0]


def look(content, game=None, **choices):
    return preview(game or new_game(), content.encode() if isinstance(content, str) else content, choices)


def imported(content, game=None, **choices):
    game = game or new_game()
    seen = look(content, game, **choices)
    assert seen.problems == []
    play(game, read_action(ruleset_of(game), seen.action), RecordingDice(None), id=str(game.savepoint()))
    return game


def party(game):
    """Each character's numbers by name. A skill with progress is a pair."""
    found = {}
    for character in game.characters.values():
        found[character.name] = character.attributes | character.tallies
        for pool in game.sheet(character.id).values():
            progress = {tally.name: pool[tally.name] for tally in game.rules.pool_tallies if pool[tally.name]}
            found[character.name][game.skills[pool.skill].name] = (pool.level, progress) if progress else pool.level
    return found


def xlsx(**sheets):
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "Hidden" else "visible"
        for row in rows:
            sheet.append(row)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def ods(rows, more=""):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'
        number = "" if value is None else f' office:value-type="float" office:value="{value}"'
        return f"<table:table-cell{number}/>"

    # LibreOffice pads a sheet out to its edges with repeated empty cells.
    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}{padding}</table:table-row>" for row in rows)
    body += f'<table:table-row table:number-rows-repeated="1048000">{padding}</table:table-row>{more}'
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    table = f'<office:spreadsheet><table:table table:name="Party">{body}</table:table></office:spreadsheet>'
    table = f"<office:body>{table}</office:body>"
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": '<manifest:manifest xmlns:manifest="urn:manifest"/>',
            "content.xml": f"<office:document-content {spaces}>{table}</office:document-content>",
        }
    )


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def download(group, name, user=None):
    reply = browser_of(user or group.gm).get(f"{group.url}files/{name}")
    assert reply.status_code == 200
    return reply.getvalue()


def bring_in(content, user=None, **more):
    """An exported campaign's copy, as a `Group`."""
    return group_at(import_campaign(user=user or UserFactory(), file=io.BytesIO(content), **more))


def group_at(seat):
    """A `Group` for a campaign that exists already."""
    group = Group.__new__(Group)
    group.gm, group.campaign, group.id = seat.user, seat.campaign, seat.campaign_id
    group.url, group.random = f"/c/{group.id}/", Random(7)
    return group
