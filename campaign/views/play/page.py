"""What every page of a campaign has in common.

A form on any page posts an action to that page's own address. The reply is the page
again, drawn from the game that the action left in memory, or else a refusal for
static/js/refusals.js to place beside its field.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial, wraps
from typing import Any, Concatenate, ParamSpec

from django.contrib import messages
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import render
from django.template.loader import get_template

from campaign import services
from campaign.access import CampaignView, seat_of
from campaign.jinja import url
from campaign.models import User
from campaign.selectors import LAST_PAGE, ActionReport
from campaign.views import errors
from campaign.views.play.forms import Form
from campaign.views.play.typos import ask_about_typos
from campaign.views.progress_bars import progress_bar_for
from campaign.views.refusals import refused
from campaign.views.repeats import View, key_of
from campaign.views.visitors import go_to
from rules.basics.progress_bars import UNWATCHED
from rules.basics.refusals import Forbidden, Refusal
from rules.checks.second_chances import Offer, offers_to
from rules.engine.ruleset import AnyRuleset, ruleset_of
from rules.odds.scenario import Closing
from rules.state.records import Character

P = ParamSpec("P")
PLANS_MENTIONED = 6
# The same whether or not there is such a campaign.
NO_SEAT = (
    "The GM may have removed you or deleted the campaign, or the address may be wrong. "
    "To play here, ask your GM for a new invite link."
)
PREVIEWING = "You are looking as a player. Go back to the GM’s view to change anything."


@dataclass
class Visit:
    """One request for one of a campaign's pages."""

    request: HttpRequest
    view: CampaignView
    # The character as whose player a GM is looking.
    previewing: str = ""
    # The action that this request has just made.
    done: ActionReport | None = None

    def url(self, name: str, *args: str, query: str = "") -> str:
        """Return the address of a page of this campaign, keeping any preview on."""
        address = url(name, self.view.seat.campaign_id, *args)
        if self.previewing and query:
            return f"{address}?as={self.previewing}&{query}"
        if self.previewing:
            return f"{address}?as={self.previewing}"
        if query:
            return f"{address}?{query}"
        return address

    def go(self, name: str, *args: str, query: str = "") -> HttpResponse:
        return go_to(self.request, self.url(name, *args, query=query))

    def mention_plans(self) -> None:
        """Say on the next page what an edit did to people's plans."""
        if not self.done:
            return
        lines = []
        for entry in self.done.entries:
            if entry.kind == "plan":
                lines.append(f"{entry.who}, {entry.subject}: {entry.text}")
        if not lines:
            return
        text = " ".join(lines[:PLANS_MENTIONED])
        if len(lines) > PLANS_MENTIONED:
            text += f" The history has {len(lines) - PLANS_MENTIONED:,} more."
        messages.warning(self.request, text)

    def render(self, template: str, **context: Any) -> HttpResponse:
        game = self.view.game
        shared = {
            "visit": self,
            "view": self.view,
            "gm": self.view.gm,
            "done": self.done,
            "game": game,
            "rules": game.rules,
            "words": game.rules.words,
            "system": system_macros(ruleset_of(game)),
        }
        return render(self.request, template, shared | context)

    @property
    def closing(self) -> Closing:
        return Closing(self.view.game)

    @cached_property
    def offers(self) -> list[Offer]:
        """The failures that this person could push or buy off, the oldest first."""
        return offers_to(self.view.game, self.view.viewer)

    def refuse_if_previewing(self) -> None:
        if self.previewing:
            raise Forbidden(PREVIEWING)

    def act(self, form: Form) -> None:
        """Play the form's action, and keep the game that it leaves."""
        self.refuse_if_previewing()
        values = form.values
        vet = None
        if form.skills:
            vet = partial(ask_about_typos, form.skills, rolled=form.rolls)
        # A progress bar costs a file, which a check is too quick to need.
        progress_bar = UNWATCHED
        if values.get("kind") == "pass_time":
            progress_bar = progress_bar_for(self.request)
        receipt = services.act(
            seat=self.view.seat,
            values=values,
            key=key_of(self.request),
            ask=True,
            vet=vet,
            pins=form.pins,
            progress_bar=progress_bar,
        )
        self.view = receipt.view
        self.done = receipt.told

    def character(self, id: str) -> Character:
        if id not in self.view.readable:
            raise Http404
        return self.view.game.characters[id]

    def own_character(self, id: str) -> Character:
        character = self.character(id)
        if not self.view.viewer.plays(character):
            raise PermissionDenied(f"That page is for {character.name}’s player.")
        return character

    def readable_party(self) -> list[Character]:
        """Return the members of the party whose sheets this person may read."""
        readable = self.view.readable
        return [member for member in self.view.game.party() if member.id in readable]

    def page_number(self) -> int:
        return self.number("page", 1)

    def number(self, name: str, default: int = 0, most: int = LAST_PAGE) -> int:
        """Return a whole number from the query, kept between 1 and `most`."""
        typed = self.request.GET.get(name, "").strip()
        if not typed.isdecimal() or len(typed) >= 10:
            return default
        return min(max(1, int(typed)), most)


PageView = Callable[Concatenate[Visit, P], HttpResponse]


def table_page(
    *, gm_only: bool = False, acts: bool = True
) -> Callable[[PageView[P]], View]:
    """Make a Django view from a function that takes a `Visit`.

    A POST is played as an action before the function is called. With `acts` off, the
    function deals with a POST itself. Either way it may raise a `Refusal`.
    """

    def decorate(draw: PageView[P]) -> View:
        @wraps(draw)
        def page(
            request: HttpRequest, campaign_id: str, *args: P.args, **kwargs: P.kwargs
        ) -> HttpResponse:
            if not isinstance(request.user, User):
                return redirect_to_login(request.get_full_path())
            if request.method not in ("GET", "HEAD", "POST"):
                return HttpResponseNotAllowed(["GET", "HEAD", "POST"])
            try:
                visit = _arrive(request, request.user, campaign_id)
            except Http404:
                heading = "You have no seat at this table"
                return errors.problem(request, 404, heading, NO_SEAT)
            if gm_only and not visit.view.gm:
                raise PermissionDenied("That page is the GM’s.")
            form = Form({})
            try:
                if request.method == "POST" and acts:
                    form = Form.posted(request.POST)
                    visit.act(form)
                elif request.method == "POST":
                    # A repeat would be read against a game that it has already changed.
                    saved = services.saved_under(visit.view.seat, key_of(request))
                    if saved:
                        return visit.go("report", saved.ref)
                return draw(visit, *args, **kwargs)
            except Refusal as refusal:
                return refused(refusal, form.box_names)

        return page

    return decorate


def system_macros(ruleset: AnyRuleset) -> Any:
    """Return the macros that draw a ruleset's own parts of a page."""
    return get_template(ruleset.template).template.module  # type: ignore[attr-defined]


def _arrive(request: HttpRequest, user: User, campaign_id: str) -> Visit:
    view = CampaignView.of(seat_of(user, campaign_id))
    character_id = request.GET.get("as", "")
    if view.gm and character_id.isascii() and character_id.isalnum():
        return Visit(request, view.as_player_of(character_id), character_id)
    return Visit(request, view)
