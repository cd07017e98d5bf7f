from django.urls import path

from campaign.views.planner import chooser, page, proposal

urlpatterns = [
    path("planner/", page.planner, name="planner"),
    path("planner/choices/", chooser.choices, name="planner_choices"),
    path("planner/proposal/", proposal.proposal, name="proposal"),
]
