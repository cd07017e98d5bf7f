"""Correcting or withdrawing an entry where it stands in the history."""

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from django.http import Http404, HttpResponse

from campaign import models, selectors, services
from campaign.ledger import read
from campaign.once import Answer
from campaign.views.corrections import boxes
from campaign.views.corrections.preview import preview
from campaign.views.play import sheets
from campaign.views.play.page import Visit, table_page
from campaign.views.progress_bars import progress_bar_for
from campaign.views.repeats import once_only, save_once
from rules.basics.refusals import Refusal, Stale
from rules.catalogue import read_action
from rules.engine.actions import Action, Decide
from rules.engine.ruleset import ruleset_of

ORIGINAL_LINES = 60
OVERTAKEN = (
    "Something has happened since that preview. "
    "Look at the entry and the new preview, then save."
)
NOTHING_DIFFERENT = "Nothing is different yet. Change something, or withdraw the entry."
NOT_PREVIEWED = (
    "Not saved yet: the preview had not caught up with your typing. "
    "Look at it, then save."
)
IN_THE_WAY = (
    "A later action could no longer be played. Drop it in the preview, or cancel."
)


@dataclass
class Draft:
    """A standing action with the dice that it really had, and its form for retyping."""

    visit: Visit
    id: str
    original: Action
    pages: dict[int, str]
    page: int
    parts: list[boxes.Part]

    @classmethod
    def of(cls, visit: Visit, id: str) -> "Draft":
        game = visit.view.game
        original = read.as_rolled(visit.view.campaign, game, id)
        pages = boxes.pages_of(game, original)
        page = visit.number("page", 1, most=len(pages) or 1)
        parts = boxes.parts_of(game, original, page)
        return cls(visit, id, original, pages, page, parts)

    def correction(self) -> dict[str, Any] | None:
        """Return the `correct` action that was posted, or None if nothing differs."""
        posted = self.visit.request.POST
        later = posted.get("later_outcomes", "keep")
        replacement = None
        if posted.get("withdraw") != "true":
            replacement = boxes.typed_into(self.original, self.parts, posted)
            retyped = read_action(ruleset_of(self.visit.view.game), replacement)
            if later == "keep" and retyped.model_dump() == self.original.model_dump():
                return None
        return {
            "kind": "correct",
            "action": self.id,
            "real_dice": True,
            "replacement": replacement,
            "later_outcomes": later,
            "drop": posted.getlist("drop"),
        }

    def check_form(self) -> dict[str, Any]:
        """Return what the dashboard's check form needs, as a check is retyped in it."""
        game = self.visit.view.game
        return {
            "typed": boxes.check_values(game, self.original),
            "names": sheets.character_names(game),
            "skills": {"": sheets.names_to_roll(game)},
        }

    def asker(self) -> models.Action | None:
        """Return the action that asked for this choice, which is where the dice are."""
        if not isinstance(self.original, Decide):
            return None
        return read.asker_of(self.visit.view.campaign, self.original.pending)

    def in_words(self, refusal: Refusal) -> str:
        """Return a refusal's reasons, each after the label of its box."""
        labels = {box.name: box.label for box in boxes.boxes_in(self.parts)}
        reasons = []
        for name, why in refusal.errors.items():
            if name in labels:
                why = f"{labels[name]}: {why}"
            reasons.append(why)
        return " ".join(reasons) or refusal.message


@once_only
@table_page(gm_only=True, acts=False)
def correct(visit: Visit, action_id: str) -> HttpResponse:
    """Show an entry's form, preview its correction, or save that.

    The Save button posts the revision and the digest of what was previewed. A POST
    without them asks for a preview.
    """
    request = visit.request
    report = selectors.report(visit.view, action_id, lines=slice(ORIGINAL_LINES + 1))
    if report is None:
        raise Http404
    if "revision" in request.POST:
        return save_once(request, lambda: _save(visit, action_id))
    draft = None
    shown = None
    previewed = "nothing"
    problem = ""
    try:
        draft = Draft.of(visit, action_id)
        values = draft.correction() if request.POST else None
        if values:
            previewed = _digest(values)
            with progress_bar_for(request) as progress_bar:
                shown = preview(visit.view.seat, values, progress_bar)
    except Refusal as refusal:
        problem = refusal.message
        if draft:
            problem = draft.in_words(refusal)
    return visit.render(
        "corrections/correct.html",
        report=report,
        lines=ORIGINAL_LINES,
        draft=draft,
        preview=shown,
        previewed=previewed,
        problem=problem,
    )


def _digest(correction: dict[str, Any]) -> str:
    return sha256(json.dumps(correction, sort_keys=True).encode()).hexdigest()


def _save(visit: Visit, action_id: str) -> Answer:
    seat = visit.view.seat
    revision, _, previewed = visit.request.POST["revision"].partition(":")
    # This comes first, since what has happened may have changed the entry that the
    # form is read against.
    if revision != str(visit.view.campaign.revision):
        raise Stale(OVERTAKEN)
    values = Draft.of(visit, action_id).correction()
    if values is None:
        raise Refusal(NOTHING_DIFFERENT)
    if previewed and previewed != _digest(values):
        raise Stale(NOT_PREVIEWED)
    values["revision"] = revision
    progress_bar = progress_bar_for(visit.request)
    try:
        receipt = services.act(seat=seat, values=values, progress_bar=progress_bar)
    except Refusal as refusal:
        if "drop" in refusal.errors:
            raise Refusal(IN_THE_WAY) from None
        raise
    message = f"{receipt.told.entries[0].text} Undo takes that back."
    return Answer(address=visit.url("dashboard"), message=message)
