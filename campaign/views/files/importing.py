"""Bringing in sheets, with a preview first, and whole campaigns."""

import base64
import binascii
from contextlib import suppress
from hashlib import sha256

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from campaign.importer import limits
from campaign.importer.document import bring_in
from campaign.importer.sheets.blocks import LAYOUTS
from campaign.importer.sheets.preview import preview, save
from campaign.jinja import url
from campaign.views.play.page import Visit, table_page
from campaign.views.progress_bars import progress_bar_for
from campaign.views.refusals import refused
from campaign.views.repeats import key_of
from campaign.views.visitors import go_to, signed_in
from rules.basics.progress_bars import ProgressBar
from rules.basics.refusals import BadInput, Refusal
from rules.basics.wording import key
from rules.editing.imports import NOTHING_NEW

# Past these, a preview says how many more there are. They also keep its form within
# the limit on fields.
LINES_SHOWN = 200
CHOICES_SHOWN = 1_000
ARRIVED = "The campaign is here, with its history. Invite the players again from Seats."


@table_page()
def files(visit: Visit) -> HttpResponse:
    return _page(visit)


def _page(visit: Visit, **shown: object) -> HttpResponse:
    context = {"seen": None, "saved": "", "pasted": ""} | shown
    largest = limits.SHEET_BYTES // limits.MB
    return visit.render("files/files.html", largest=largest, **context)


@table_page(gm_only=True, acts=False)
def import_sheets(visit: Visit) -> HttpResponse:
    """Preview or save sheets.

    The preview's form sends the file or the paste again, so the server keeps nothing.
    """
    if visit.request.method != "POST":
        return visit.go("files")
    with progress_bar_for(visit.request) as progress_bar:
        return _preview_or_save(visit, progress_bar)


def _preview_or_save(visit: Visit, progress_bar: ProgressBar) -> HttpResponse:
    request = visit.request
    content, field = _sent(request)
    fingerprint = sha256(content).hexdigest()[:12]
    choices = _choices(request, fingerprint)
    try:
        seen = preview(visit.view.game, content, choices, progress_bar)
    except Refusal as refusal:
        raise Refusal(refusal.message, field) from None
    pressed = "save" in request.POST and not seen.problems
    if pressed and not seen.digest:
        return _page(visit, saved=NOTHING_NEW)
    if pressed and seen.digest == request.POST["save"]:
        receipt = save(
            seat=visit.view.seat,
            seen=seen,
            key=request.headers.get("Idempotency-Key", ""),
            progress_bar=progress_bar,
        )
        assert receipt
        visit.view = receipt.view
        visit.done = receipt.told
        return _page(visit, saved=f"Imported: {seen.summary}.")
    if field == "pasted":
        sent_back = {"content": "", "pasted": request.POST["pasted"]}
    else:
        sent_back = {"content": base64.b64encode(content).decode(), "pasted": ""}
    return _page(
        visit,
        seen=seen,
        outdated=pressed,
        choices=choices,
        **sent_back,
        fingerprint=fingerprint,
        layouts=LAYOUTS,
        key=key,
        lines_shown=LINES_SHOWN,
        choices_shown=CHOICES_SHOWN,
    )


def _choices(request: HttpRequest, fingerprint: str) -> dict[str, str]:
    """Return what the GM has chosen in the preview."""
    # A column is chosen by its index, which means nothing in other cells.
    if request.POST.get("fingerprint", fingerprint) != fingerprint:
        return {}
    posted = request.POST.dict()
    choices = {}
    for name, value in posted.items():
        # An attribute that the GM has left alone stays the file's, or assumed.
        if value != posted.get(f"was:{name}"):
            choices[name] = value
    return choices


def _sent(request: HttpRequest) -> tuple[bytes, str]:
    """Return the file, and the field that a complaint about it belongs beside."""
    pasted = request.POST.get("pasted", "")
    if upload := request.FILES.get("file"):
        if pasted.strip():
            raise BadInput({"pasted": "Choose a file or paste cells, not both."})
        return upload.read(limits.SHEET_BYTES + 1), "file"
    if pasted.strip():
        return pasted.encode("utf-8-sig", errors="replace"), "pasted"
    sent_back = request.POST.get("content", "").encode(errors="replace")
    with suppress(binascii.Error):
        if content := base64.b64decode(sent_back):
            return content, ""
    raise BadInput({"file": "Choose a file, or paste some cells."})


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def import_campaign(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "files/import_campaign.html")
    upload = request.FILES.get("file")
    if not upload:
        return refused(Refusal("Choose the file that you exported.", "file"))
    try:
        with progress_bar_for(request) as progress_bar:
            seat = bring_in.import_campaign(
                user=signed_in(request),
                file=upload,
                key=key_of(request),
                progress_bar=progress_bar,
            )
    except Refusal as refusal:
        return refused(Refusal(refusal.message, "file"))
    messages.success(request, ARRIVED)
    return go_to(request, url("dashboard", seat.campaign_id))
