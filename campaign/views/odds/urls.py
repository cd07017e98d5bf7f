from django.urls import path

from campaign.views.odds import check, forecast, lab, plan, progress

urlpatterns = [
    path("characters/<slug:id>/plan/", plan.plan, name="plan"),
    path("progress/", progress.party, name="progress"),
    path(
        "characters/<slug:id>/progress/",
        progress.character,
        name="character_progress",
    ),
    path("characters/<slug:id>/forecast/", forecast.forecast, name="forecast"),
    path("lab/", lab.lab, name="lab"),
    path("odds/check/", check.check, name="check_odds"),
    path("odds/plan/", plan.draft, name="plan_odds"),
    path("odds/options/", lab.option_effect, name="option_effect"),
]
