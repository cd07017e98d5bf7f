"""A person's own account: password, sessions, API tokens and deleted campaigns."""

from datetime import timedelta

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaign.jinja import url
from campaign.models import Role
from campaign.once import Answer
from campaign.people import accounts, lifecycle, tokens
from campaign.views.account_forms import ConfirmForm, PasswordForm, TokenForm, posted
from campaign.views.entrance import form_page
from campaign.views.repeats import (
    attempt_of,
    changes_the_session,
    once_only,
    save_once,
    signing_in,
)
from campaign.views.visitors import signed_in
from rules.basics.refusals import Refusal


@once_only
@login_required
@form_page
def show(request: HttpRequest) -> HttpResponse:
    """Show the account. A POST makes a token, which appears only in its reply."""
    user = signed_in(request)
    form = TokenForm(posted(request))
    token = None
    if form.is_valid():

        def issue(code: str) -> None:
            tokens.issue(user=user, label=form.cleaned_data["label"], code=code)

        try:
            code = attempt_of(request).secret_once(issue)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
        else:
            token = tokens.token_from(code)
            form = TokenForm()
    context = {
        "form": form,
        "new_token": token,
        "tokens": user.tokens.order_by("created"),
        "deleted": lifecycle.deleted_by(user).order_by("deleted"),
        "grace": timedelta(days=lifecycle.DAYS_TO_TAKE_BACK),
    }
    return render(request, "accounts/account.html", context)


@once_only
@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: str) -> HttpResponse:
    def revoke() -> Answer:
        tokens.revoke(user=signed_in(request), token_id=token_id)
        return Answer(address=url("account"), message="That token no longer works.")

    return save_once(request, revoke)


@changes_the_session
@once_only
@login_required
@form_page
def change_password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = PasswordForm(request, user)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form})
    user.set_password(form.cleaned_data["password"])

    def change() -> Answer:
        user.save(update_fields=["password"])
        message = (
            "Your password is changed. "
            "Your other devices are signed out, and any API tokens are revoked."
        )
        return signing_in(user, Answer(address=url("account"), message=message))

    return save_once(request, change)


@changes_the_session
@once_only
@login_required
@require_POST
def sign_out_everywhere(request: HttpRequest) -> HttpResponse:
    def sign_out() -> Answer:
        accounts.sign_out_everywhere(user=signed_in(request))
        auth.logout(request)
        message = "You are signed out on every device, and any API tokens are revoked."
        return Answer(address=url("login"), message=message)

    return save_once(request, sign_out)


@once_only
@login_required
@require_POST
def take_back(request: HttpRequest, campaign_id: str) -> HttpResponse:
    def take() -> Answer:
        lifecycle.take_back(campaign_id=campaign_id, actor=signed_in(request))
        message = "The campaign is back, just as it was."
        return Answer(address=url("dashboard", campaign_id), message=message)

    try:
        return save_once(request, take)
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("account")


@changes_the_session
@once_only
@login_required
@form_page
def delete(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)

    def erase() -> Answer:
        accounts.delete_account(user=user)
        auth.logout(request)
        return Answer(address=url("login"), message="Your account is deleted.")

    form = ConfirmForm(request, user)
    if form.is_valid():
        try:
            return save_once(request, erase)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
    gm_seats = user.memberships.filter(role=Role.GM, campaign__deleted=None)
    context = {
        "form": form,
        "running": [seat.campaign for seat in gm_seats.select_related("campaign")],
        "deleted": lifecycle.deleted_by(user),
    }
    return render(request, "accounts/delete.html", context)
