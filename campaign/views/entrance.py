"""The ways in and out: the owner's first visit, signing in and signing out."""

from functools import wraps

from django.contrib import auth
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods, require_POST

from campaign.models import User
from campaign.once import Answer
from campaign.people import accounts
from campaign.views import errors
from campaign.views.account_forms import NAME_TAKEN, NewAccountForm, SignInForm, posted
from campaign.views.repeats import (
    View,
    changes_the_session,
    let_in,
    once_only,
    save_once,
    signing_in,
)
from campaign.views.visitors import go_to
from rules.basics.refusals import Stale

form_page = require_http_methods(["GET", "HEAD", "POST"])


def code_in_address(view: View) -> View:
    """Keep the secret code in a page's address out of the Referer header."""

    @wraps(view)
    def discreet(request: HttpRequest, code: str) -> HttpResponse:
        response = view(request, code)
        # With "no-referrer", browsers send forms with a null origin, which the CSRF
        # check refuses.
        response["Referrer-Policy"] = "strict-origin"
        return response

    return discreet


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Refuse a form, unless it is a way in for someone who has come in by another tab.

    Signing in changes the CSRF token, so such a form is always out of date.
    """
    page = request.resolver_match and request.resolver_match.url_name
    if page == "join" and request.user.is_authenticated:
        return go_to(request, request.path)
    if page in ("login", "setup") and request.user.is_authenticated:
        return go_to(request, reverse("home"))
    return errors.out_of_date(request)


@form_page
def sign_in(request: HttpRequest) -> HttpResponse:
    onward = request.POST.get("next") or request.GET.get("next", "")
    if not _is_a_path_here(onward):
        onward = "/"
    form = SignInForm(request, posted(request))
    if form.is_valid():
        return let_in(request, form.get_user(), HttpResponseRedirect(onward))
    context = {"form": form, "onward": onward, "new_site": not User.objects.exists()}
    status = 429 if form.has_error("__all__", "throttled") else 200
    return render(request, "accounts/sign_in.html", context, status=status)


def _is_a_path_here(address: str) -> bool:
    # Anything else could send someone off to a look-alike site.
    if not address.startswith("/") or len(address) >= 1000:
        return False
    return url_has_allowed_host_and_scheme(address, None)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return go_to(request, reverse("login"))


@changes_the_session
@code_in_address
@once_only
@form_page
def setup(request: HttpRequest, code: str) -> HttpResponse:
    form = NewAccountForm(posted(request))
    if not accounts.setup_is_open(code):
        return _setup_is_over(request)
    if form.is_valid():
        user = form.unsaved_user()
        try:
            return save_once(request, lambda: _make_owner(code, user))
        except IntegrityError:
            form.add_error("username", NAME_TAKEN)
        except Stale:
            return _setup_is_over(request)
    return render(request, "accounts/setup.html", {"form": form})


def _make_owner(code: str, user: User) -> Answer:
    if not accounts.make_owner(code=code, user=user):
        raise Stale("Someone else was quicker.")
    return signing_in(user, Answer(address=reverse("home")))


def _setup_is_over(request: HttpRequest) -> HttpResponse:
    heading = "This link has been used or has expired"
    detail = (
        "If the owner’s account has been made, sign in. "
        "If not, start Sennight again and it prints a new link."
    )
    return errors.problem(request, 404, heading, detail)
