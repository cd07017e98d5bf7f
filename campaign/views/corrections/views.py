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


@dataclass
class Draft:
    """An action that still stands, with the dice that it really had, and the form in which it is retyped."""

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
        return cls(
            visit, id, original, pages, page, boxes.parts_of(game, original, page)
        )

    def correction(self) -> dict[str, Any] | None:
        """The `correct` action that the posted form asks for, unless it asks for nothing new."""
        posted = self.visit.request.POST
        later = posted.get("later_outcomes", "keep")
        replacement = None
        if posted.get("withdraw") != "true":
            replacement = boxes.typed_into(self.original, self.parts, posted)
            retyped = read_action(ruleset_of(self.visit.view.game), replacement)
            if later == "keep" and retyped.model_dump() == self.original.model_dump():
                return None
        asked = {
            "replacement": replacement,
            "later_outcomes": later,
            "drop": posted.getlist("drop"),
        }
        return {"kind": "correct", "action": self.id, "real_dice": True, **asked}

    def check_form(self) -> dict[str, Any]:
        """A check is retyped in the form that it was made in, whose fields have the names of its boxes."""
        game = self.visit.view.game
        names = {
            "names": sheets.character_names(game),
            "skills": {"": sheets.skill_names(game)},
        }
        return {"typed": boxes.check_values(self.original), **names}

    def asker(self) -> models.Action | None:
        """A choice has no dice of its own to correct."""
        original = self.original
        return (
            read.asker_of(self.visit.view.campaign, original.pending)
            if isinstance(original, Decide)
            else None
        )

    def in_words(self, refusal: Refusal) -> str:
        labels = {
            box.name: f"{box.label}: " for part in self.parts for box in part.boxes
        }
        return (
            " ".join(labels.get(name, "") + why for name, why in refusal.errors.items())
            or refusal.message
        )


@once_only
@table_page(gm_only=True, acts=False)
def correct(visit: Visit, action_id: str) -> HttpResponse:
    """The Save button posts the revision and the digest of what was previewed. A POST without it asks for a preview."""
    told = selectors.report(visit.view, action_id, lines=slice(ORIGINAL_LINES + 1))
    if told is None:
        raise Http404
    if "revision" in visit.request.POST:
        return save_once(visit.request, lambda: _save(visit, action_id))
    draft, shown, previewed, problem = None, None, "nothing", ""
    try:
        draft = Draft.of(visit, action_id)
        if visit.request.POST and (values := draft.correction()):
            previewed = _digest(values)
            with progress_bar_for(visit.request) as progress_bar:
                shown = preview(visit.view.seat, values, progress_bar)
    except Refusal as refusal:
        problem = draft.in_words(refusal) if draft else refusal.message
    context = {
        "told": told,
        "lines": ORIGINAL_LINES,
        "draft": draft,
        "preview": shown,
        "problem": problem,
    }
    return visit.render("corrections/correct.html", previewed=previewed, **context)


def _digest(correction: dict[str, Any]) -> str:
    return sha256(json.dumps(correction, sort_keys=True).encode()).hexdigest()


def _save(visit: Visit, action_id: str) -> Answer:
    request = visit.request
    revision, _, previewed = request.POST["revision"].partition(":")
    # Asked first, because what has happened since may have changed the entry that the form is read against.
    if revision != str(visit.view.campaign.revision):
        raise Stale(
            "Something has happened since that preview. Look at the entry and the new preview, then save."
        )
    values = Draft.of(visit, action_id).correction()
    if values is None:
        raise Refusal(
            "Nothing is different yet. Change something, or withdraw the entry."
        )
    if previewed and previewed != _digest(values):
        raise Stale(
            "Not saved yet: the preview had not caught up with your typing. Look at it, then save."
        )
    values["revision"] = revision
    try:
        receipt = services.act(
            seat=visit.view.seat, values=values, progress_bar=progress_bar_for(request)
        )
    except Refusal as refusal:
        if "drop" in refusal.errors:
            raise Refusal(
                "A later action could no longer be played. Drop it in the preview, or cancel."
            ) from None
        raise
    return Answer(
        address=visit.url("dashboard"),
        message=f"{receipt.told.entries[0].text} Undo takes that back.",
    )
