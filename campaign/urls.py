from django.urls import path

from campaign.views import account, entrance, errors

urlpatterns = [
    path("healthz", errors.healthz, name="healthz"),
    path("setup/<slug:code>/", entrance.setup, name="setup"),
    path("accounts/login/", entrance.sign_in, name="login"),
    path("accounts/logout/", entrance.sign_out, name="logout"),
    path("accounts/", account.show, name="account"),
]

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error
