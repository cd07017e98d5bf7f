"""What every page of a campaign has in common.

A form on any page posts an action to that page's own address. The reply is the page again, drawn from the game that
the action left in memory, or a refusal for static/js/refusals.js to place beside its field.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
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
from campaign.views.play.typos import refuse_slips
from campaign.views.progress_bars import progress_bar_for
from campaign.views.refusals import refused
from campaign.views.repeats import key_of
from campaign.views.visitors import go_to
from rules.basics.progress_bars import UNWATCHED
from rules.basics.refusals import Forbidden, Refusal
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


@dataclass
class Visit:
    request: HttpRequest
    view: CampaignView
    # The character as whose player a GM is looking.
    previewing: str = ""
    # The action that this request has just made.
    done: ActionReport | None = None

    def url(self, name: str, *args: str, query: str = "") -> str:
        """The address of one of this campaign's pages, keeping "view as this player" on."""
        address = url(name, self.view.seat.campaign_id, *args)
        query = "&".join(
            filter(None, (self.previewing and f"as={self.previewing}", query))
        )
        return f"{address}?{query}" if query else address

    def go(self, name: str, *args: str, query: str = "") -> HttpResponse:
        return go_to(self.request, self.url(name, *args, query=query))

    def mention_plans(self) -> None:
        """What an edit did to people's plans, for the page that comes next."""
        lines = [
            f"{each.who}, {each.subject}: {each.text}"
            for each in (self.done.entries if self.done else ())
            if each.kind == "plan"
        ]
        if lines:
            rest = [f"The history has {len(lines) - PLANS_MENTIONED:,} more."] * (
                len(lines) > PLANS_MENTIONED
            )
            messages.warning(self.request, " ".join(lines[:PLANS_MENTIONED] + rest))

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

    def refuse_if_previewing(self) -> None:
        if self.previewing:
            raise Forbidden(
                "You are looking as a player. Go back to the GM’s view to change anything."
            )

    def act(self, form: Form) -> None:
        self.refuse_if_previewing()
        key = key_of(self.request)
        vet = partial(refuse_slips, form.skills) if form.skills else None
        # A reading costs a file, which a check is too quick to need.
        progress_bar = (
            progress_bar_for(self.request)
            if form.values.get("kind") == "pass_time"
            else UNWATCHED
        )
        receipt = services.act(
            seat=self.view.seat,
            values=form.values,
            key=key,
            ask=True,
            vet=vet,
            progress_bar=progress_bar,
        )
        self.view, self.done = receipt.view, receipt.told

    def character(self, id: str) -> Character:
        if id not in self.view.readable:
            raise Http404
        return self.view.game.characters[id]

    def own_character(self, id: str) -> Character:
        character = self.character(id)
        if not self.view.viewer.plays(character):
            raise PermissionDenied(f"That page is for {character.name}’s player.")
        return character

    def number(self, name: str, default: int = 0, most: int = LAST_PAGE) -> int:
        """A whole number from the query, from 1 to `most`."""
        typed = self.request.GET.get(name, "").strip()
        return (
            min(max(1, int(typed)), most)
            if typed.isdecimal() and len(typed) < 10
            else default
        )


def table_page(
    *, gm_only: bool = False, acts: bool = True
) -> Callable[
    [Callable[Concatenate[Visit, P], HttpResponse]], Callable[..., HttpResponse]
]:
    """With `acts` off, the view deals with a POST itself. Either way it may raise a `Refusal`."""

    def decorate(
        view: Callable[Concatenate[Visit, P], HttpResponse],
    ) -> Callable[..., HttpResponse]:
        @wraps(view)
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
                return errors.problem(
                    request, 404, "You have no seat at this table", NO_SEAT
                )
            if gm_only and not visit.view.gm:
                raise PermissionDenied("That page is the GM’s.")
            form = Form({})
            try:
                if acts and request.method == "POST":
                    form = Form.posted(request.POST)
                    visit.act(form)
                elif request.method == "POST" and (
                    first := services.saved_under(visit.view.seat, key_of(request))
                ):
                    # The view would read a repeat against a game that the first sending has changed.
                    return visit.go("report", first.ref)
                return view(visit, *args, **kwargs)
            except Refusal as refusal:
                return refused(refusal, form.box_names)

        return page

    return decorate


def system_macros(ruleset: AnyRuleset) -> Any:
    """Each ruleset draws its own part of a page: see templates/systems."""
    return get_template(ruleset.template).template.module  # type: ignore[attr-defined]


def _arrive(request: HttpRequest, user: User, campaign_id: str) -> Visit:
    view = CampaignView.of(seat_of(user, campaign_id))
    character = request.GET.get("as", "")
    if view.gm and character.isascii() and character.isalnum():
        return Visit(request, view.as_player_of(character), character)
    return Visit(request, view)
