"""An invite link's own page. Signing in happens on it, so that its code never travels in another address."""

from django.contrib import messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from markupsafe import Markup
from segno import make_qr

from campaign.models import User
from campaign.people import invites
from campaign.people.codes import full_link, only_works_here
from campaign.views import errors
from campaign.views.account_forms import NAME_TAKEN, NewAccountForm, SignInForm
from campaign.views.entrance import code_in_address, form_page, let_in
from rules.refusals import Refusal


@code_in_address
@form_page
def join(request: HttpRequest, code: str) -> HttpResponse:
    try:
        return _join(request, code)
    except invites.DeadLink as refusal:
        detail = f"{refusal.message} If you used it yourself, your seat is waiting among your campaigns."
        return errors.problem(request, 404, "This link no longer works", detail)
    except Refusal as refusal:
        return errors.problem(request, 422, "You could not be seated", refusal.message)


def _join(request: HttpRequest, code: str) -> HttpResponse:
    link, character = invites.look_up(code)
    onward = (
        redirect("character", link.campaign_id, character.ref) if character else redirect("dashboard", link.campaign_id)
    )
    context: dict[str, object] = {"link": link, "character": character}

    def seat(user: User) -> None:
        invites.accept(code=code, user=user)
        messages.success(request, f"Welcome to {link.campaign.name}. Bookmark this page to come straight back to it.")

    if isinstance(request.user, User):
        if request.method == "POST":
            seat(request.user)
            return onward
        own = link.campaign.memberships.filter(user=request.user).first()
        return _share(request, context) if own and own.is_gm else render(request, "seats/join.html", context)

    way = request.POST.get("way")
    new_account = NewAccountForm(request.POST if way == "new" else None, auto_id="new_%s")
    sign_in = SignInForm(request, request.POST if way == "sign_in" else None, auto_id="old_%s")
    if new_account.is_valid() or sign_in.is_valid():
        user = new_account.unsaved_user() if way == "new" else sign_in.get_user()
        try:
            seat(user)
        except IntegrityError:
            new_account.add_error("username", NAME_TAKEN)
        else:
            return let_in(request, user, onward)
    return render(request, "seats/join.html", context | {"new_account": new_account, "sign_in": sign_in})


def _share(request: HttpRequest, context: dict[str, object]) -> HttpResponse:
    """A GM who opens the link is shown how to pass it on, and does not use it up."""
    address = full_link(request, request.path)
    picture = make_qr(address).svg_inline(omitsize=True, light="#fff", title="This link as a QR code")
    shown = {"address": address, "qr": Markup(picture), "only_works_here": only_works_here(address)}
    return render(request, "seats/share.html", context | shown)
