"""`campaign.once` for pages: a form's key, and the answer to a repeat.

A view that writes anything but an action goes under `@once_only`, and makes its write
with `save_once`.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from campaign import once
from campaign.models import User
from campaign.once import Answer, Attempt, KeyReused
from campaign.people import throttle
from campaign.views import errors
from campaign.views.refusals import refused
from campaign.views.visitors import go_to, signed_in

View = Callable[..., HttpResponse]
KEY_FIELD = "idempotency_key"


def key_of(request: HttpRequest) -> str:
    """Return the idempotency key. A form without scripts has it in a hidden field."""
    return request.headers.get("Idempotency-Key") or request.POST.get(KEY_FIELD, "")


def attempt_of(request: HttpRequest) -> Attempt:
    fields = dict(request.POST.lists())
    fields.pop(KEY_FIELD, None)
    fields.pop("csrfmiddlewaretoken", None)
    content = json.dumps([request.path, fields], sort_keys=True).encode()
    return Attempt(_owner_of_key(request), key_of(request), content)


def _owner_of_key(request: HttpRequest) -> User | None:
    assert request.resolver_match
    if getattr(request.resolver_match.func, "changes_the_session", False):
        return None
    if isinstance(request.user, User):
        return request.user
    return None


def changes_the_session(view: View) -> View:
    """Make a view's keys belong to no account.

    Whoever sends its form again may have lost their session by sending it.
    """
    view.changes_the_session = True  # type: ignore[attr-defined]
    return view


def once_only(view: View) -> View:
    """Answer a repeat before the view runs.

    The first sending may have used up the link or the seat that the view needs.
    """

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        try:
            first = attempt_of(request).first_answer()
            if first and first.address:
                return respond(request, first)
            return view(request, *args, **kwargs)
        except KeyReused as refusal:
            if "Idempotency-Key" in request.headers:
                return refused(refusal)
            heading = "That form has been sent already"
            detail = (
                "It was saved as you first sent it. "
                "To send something else, go back and reload the page."
            )
            return errors.problem(request, 422, heading, detail)

    return guarded


def save_once(request: HttpRequest, write: Callable[[], Answer]) -> HttpResponse:
    return respond(request, attempt_of(request).once(write))


def signing_in(user: User, answer: Answer) -> Answer:
    return replace(answer, signs_in=user.pk, session_hash=user.get_session_auth_hash())


def respond(request: HttpRequest, answer: Answer) -> HttpResponse:
    if answer.message:
        messages.success(request, answer.message)
    response = go_to(request, answer.address)
    if answer.signs_in:
        user = User.objects.filter(pk=answer.signs_in, is_active=True).first()
        # A new password or signing out everywhere stops a repeat from signing in.
        if user and user.get_session_auth_hash() == answer.session_hash:
            let_in(request, user, response)
    return response


def let_in(request: HttpRequest, user: User, response: HttpResponse) -> HttpResponse:
    auth.login(request, user)
    throttle.remember_browser(response, user)
    return response


def noting_its_key(view: View) -> View:
    """Record a form's key once the view has saved, which it shows by redirecting.

    This is for a view that is too slow for one transaction, and handles repeats itself.
    """

    @wraps(view)
    def noted(request: HttpRequest) -> HttpResponse:
        response = view(request)
        if request.method == "POST" and response.has_header("HX-Redirect"):
            attempt_of(request).once(Answer)
        return response

    return noted


@login_required
@require_safe
def saved(request: HttpRequest, key: str) -> HttpResponse:
    """Say whether a key was saved. A page asks when the reply to a form is lost."""
    user = signed_in(request)
    campaign_id = request.GET.get("campaign", "")
    was_saved = once.was_saved(user=user, key=key, campaign_id=campaign_id)
    return JsonResponse({"saved": was_saved})
