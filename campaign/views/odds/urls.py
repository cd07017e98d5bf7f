from django.urls import path

from campaign.views.odds import forecast, fragments, lab, planner, progress

urlpatterns = [
    path("planner/", planner.planner, name="planner"),
    path("progress/", progress.party, name="progress"),
    path("characters/<slug:id>/progress/", progress.character, name="character_progress"),
    path("characters/<slug:id>/forecast/", forecast.forecast, name="forecast"),
    path("lab/", lab.lab, name="lab"),
    path("odds/check/", fragments.check, name="check_odds"),
    path("odds/plan/", fragments.plan, name="plan_odds"),
    path("odds/options/", lab.option_effect, name="option_effect"),
]
