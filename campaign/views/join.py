"""An invite link's own page.

Signing in happens on it, so that its code never travels in another address.
"""

from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from markupsafe import Markup
from segno import make_qr

from campaign.jinja import url
from campaign.models import User
from campaign.once import Answer, Attempt
from campaign.people import invites
from campaign.people.codes import full_link, only_works_here
from campaign.views import errors
from campaign.views.account_forms import NAME_TAKEN, NewAccountForm, SignInForm
from campaign.views.entrance import code_in_address, form_page
from campaign.views.repeats import (
    changes_the_session,
    let_in,
    once_only,
    save_once,
    signing_in,
)
from campaign.views.visitors import go_to
from rules.basics.refusals import Refusal


@changes_the_session
@code_in_address
@once_only
@form_page
def join(request: HttpRequest, code: str) -> HttpResponse:
    try:
        return _join(request, code)
    except invites.DeadLink as refusal:
        return _dead_link(request, code, refusal.message)
    except Refusal as refusal:
        return errors.problem(request, 422, "You could not be seated", refusal.message)


def _dead_link(request: HttpRequest, code: str, detail: str) -> HttpResponse:
    """Send whoever used the link to their table. Tell anyone else that it is dead."""
    visitor = request.user
    if isinstance(visitor, User):
        used = _use_of(code, visitor).first_answer()
        if used and visitor.memberships.filter(campaign_id=used.campaign).exists():
            return go_to(request, used.address)
    else:
        detail += (
            " If you used it yourself, sign in, and your seat is among your campaigns."
        )
    return errors.problem(request, 404, "This link no longer works", detail)


def _use_of(code: str, user: User) -> Attempt:
    """A used link is deleted, so where it led is kept as a repeat's answer is."""
    return Attempt(user, f"join {code}", b"")


def _join(request: HttpRequest, code: str) -> HttpResponse:
    link, character = invites.look_up(code)
    context: dict[str, object] = {"link": link, "character": character}

    def runs_the_table(user: User) -> bool:
        own = link.campaign.memberships.filter(user_id=user.pk).first()
        return own is not None and own.is_gm

    def seat(user: User) -> Answer:
        invites.accept(code=code, user=user)
        address = url("dashboard", link.campaign_id)
        if character:
            address = url("character", link.campaign_id, character.ref)
        led_to = Answer(campaign=link.campaign_id, address=address)
        _use_of(code, user).once(lambda: led_to)
        welcome = (
            f"Welcome to {link.campaign.name}. "
            "Bookmark this page to come straight back to it."
        )
        return Answer(address=address, message=welcome)

    visitor = request.user
    if isinstance(visitor, User):
        if runs_the_table(visitor):
            return _share(request, context)
        if request.method == "POST":
            return save_once(request, lambda: seat(visitor))
        return render(request, "seats/join.html", context)

    # The page has two forms, and only the one that was sent is bound.
    way = request.POST.get("way", "")
    sent = {way: request.POST}
    new_account = NewAccountForm(sent.get("new"), auto_id="new_%s")
    sign_in = SignInForm(request, sent.get("sign_in"), auto_id="old_%s")
    if new_account.is_valid() or sign_in.is_valid():
        user = new_account.unsaved_user() if way == "new" else sign_in.get_user()
        if runs_the_table(user):
            return let_in(request, user, HttpResponseRedirect(request.path))
        try:
            return save_once(request, lambda: signing_in(user, seat(user)))
        except IntegrityError:
            new_account.add_error("username", NAME_TAKEN)
    context |= {"new_account": new_account, "sign_in": sign_in}
    return render(request, "seats/join.html", context)


def _share(request: HttpRequest, context: dict[str, object]) -> HttpResponse:
    """Show a GM who opens the link how to pass it on, without using it up."""
    address = full_link(request, request.path)
    title = "This link as a QR code"
    picture = make_qr(address).svg_inline(omitsize=True, light="#fff", title=title)
    shown = {
        "address": address,
        "qr": Markup(picture),
        "only_works_here": only_works_here(address),
    }
    return render(request, "seats/share.html", context | shown)
