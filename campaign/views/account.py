"""A person's own account: password, sessions, API tokens, deleted campaigns, and deleting the account."""

from datetime import timedelta

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from campaign.models import Role
from campaign.people import accounts, shelf, tokens
from campaign.views.account_forms import ConfirmForm, PasswordForm, TokenForm, posted
from campaign.views.entrance import form_page
from campaign.views.visitors import signed_in
from rules.refusals import Refusal


@login_required
@form_page
def show(request: HttpRequest) -> HttpResponse:
    """Posting makes a token. The reply is the only place where it ever appears."""
    user, form, token = signed_in(request), TokenForm(posted(request)), None
    if form.is_valid():
        try:
            token, form = tokens.issue(user=user, label=form.cleaned_data["label"]), TokenForm()
        except Refusal as refusal:
            form.add_error(None, refusal.message)
    context = {
        "form": form,
        "new_token": token,
        "tokens": user.tokens.order_by("created"),
        "deleted": shelf.deleted_by(user).order_by("deleted"),
        "grace": timedelta(days=shelf.DAYS_TO_TAKE_BACK),
    }
    return render(request, "accounts/account.html", context)


@login_required
@require_POST
def revoke_token(request: HttpRequest, token_id: str) -> HttpResponse:
    tokens.revoke(user=signed_in(request), token_id=token_id)
    messages.success(request, "That token no longer works.")
    return redirect("account")


@login_required
@form_page
def change_password(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = PasswordForm(request, user)
    if form.is_valid():
        user.set_password(form.cleaned_data["password"])
        user.save(update_fields=["password"])
        auth.update_session_auth_hash(request, user)
        messages.success(request, "Your password is changed, and your other devices are signed out.")
        return redirect("account")
    return render(request, "accounts/password.html", {"form": form})


@login_required
@require_POST
def sign_out_everywhere(request: HttpRequest) -> HttpResponse:
    accounts.sign_out_everywhere(user=signed_in(request))
    auth.logout(request)
    messages.success(request, "You are signed out on every device.")
    return redirect("login")


@login_required
@require_POST
def take_back(request: HttpRequest, campaign_id: str) -> HttpResponse:
    try:
        shelf.take_back(campaign_id=campaign_id, actor=signed_in(request))
    except Refusal as refusal:
        messages.error(request, refusal.message)
        return redirect("account")
    messages.success(request, "The campaign is back, just as it was.")
    return redirect("dashboard", campaign_id)


@login_required
@form_page
def delete(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form = ConfirmForm(request, user)
    if form.is_valid():
        try:
            accounts.delete_account(user=user)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
        else:
            auth.logout(request)
            messages.success(request, "Your account is deleted.")
            return redirect("login")
    running = user.memberships.filter(role=Role.GM, campaign__deleted=None).select_related("campaign")
    context = {"form": form, "running": [seat.campaign for seat in running], "deleted": shelf.deleted_by(user)}
    return render(request, "accounts/delete.html", context)
