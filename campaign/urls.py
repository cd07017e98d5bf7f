from django.urls import include, path

from campaign.api.v1 import api
from campaign.hosting.health import healthz
from campaign.live.views import events
from campaign.views import (
    account,
    entrance,
    errors,
    join,
    progress_bars,
    repeats,
    seats,
)
from campaign.views.corrections.views import correct

urlpatterns = [
    path("", include("campaign.views.play.urls")),
    path("c/<slug:campaign_id>/", include("campaign.views.odds.urls")),
    path("c/<slug:campaign_id>/", include("campaign.views.planner.urls")),
    path("api/v1/", api.urls),
    path("", include("campaign.views.files.urls")),
    path("healthz", healthz, name="healthz"),
    path("progress-bars/<slug:key>/", progress_bars.reading, name="progress_bar"),
    path("saved/<slug:key>/", repeats.saved, name="saved"),
    path("setup/<slug:code>/", entrance.setup, name="setup"),
    path("accounts/login/", entrance.sign_in, name="login"),
    path("accounts/logout/", entrance.sign_out, name="logout"),
    path("accounts/", account.show, name="account"),
    path("accounts/password/", account.change_password, name="change_password"),
    path(
        "accounts/sign-out-everywhere/",
        account.sign_out_everywhere,
        name="sign_out_everywhere",
    ),
    path(
        "accounts/tokens/<slug:token_id>/revoke/",
        account.revoke_token,
        name="revoke_token",
    ),
    path(
        "accounts/deleted/<slug:campaign_id>/take-back/",
        account.take_back,
        name="take_back_campaign",
    ),
    path("accounts/delete/", account.delete, name="delete_account"),
    path("join/<slug:code>/", join.join, name="join"),
    path("c/<slug:campaign_id>/seats/", seats.seats, name="seats"),
    path("c/<slug:campaign_id>/events/", events, name="events"),
    path(
        "c/<slug:campaign_id>/history/<slug:action_id>/correct/",
        correct,
        name="correct",
    ),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
