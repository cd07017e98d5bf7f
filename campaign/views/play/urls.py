from django.urls import include, path

from campaign.views.play import (
    awards,
    character,
    clocks,
    dashboard,
    history,
    home,
    options,
    projects,
    report,
    roster,
    teachers,
)

pages = [
    path("", dashboard.dashboard, name="dashboard"),
    path("party/", dashboard.party, name="party"),
    path("characters/", roster.characters, name="characters"),
    path("characters/<slug:id>/", character.character, name="character"),
    path("characters/<slug:id>/edit/", roster.edit_character, name="edit_character"),
    path("characters/<slug:id>/spend/", character.spend, name="spend"),
    path(
        "characters/<slug:id>/skills/<slug:skill_id>/",
        character.skill_history,
        name="skill_history",
    ),
    path("characters/<slug:id>/projects/", projects.new_project, name="new_project"),
    path(
        "characters/<slug:id>/projects/<slug:project_id>/",
        projects.project,
        name="project",
    ),
    path("skills/", roster.skills, name="skills"),
    path("skills/<slug:id>/", roster.edit_skill, name="edit_skill"),
    path("counters/", roster.counters, name="counters"),
    path("teachers/", teachers.library, name="library"),
    path("sources/<slug:id>/", teachers.edit_source, name="edit_source"),
    path("award/", awards.award_party, name="award_party"),
    path("week/", clocks.week, name="week"),
    path("scenario/", clocks.scenario, name="scenario"),
    path("history/", history.history, name="history"),
    path("history/<slug:id>/", report.report, name="report"),
    path("rules/", options.rules, name="rules"),
    path("rules/calendar/", options.calendar_preview, name="calendar_preview"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("c/<slug:campaign_id>/", include(pages)),
]
