"""Every request that is timed. A URL neither here nor in LEFT_OUT fails the run."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.urls import reverse

from bench.stage import Stage
from bench.wire import Request
from campaign.ids import new_id
from rules.engine.ruleset import ruleset_of

LEFT_OUT = {
    "setup": "works once in the life of a site",
    "events": "a stream, which has its own section",
    "saved": "asked only when the reply to a form is lost",
    "revoke_token": "deletes one row, and leads to the account page",
    "take_back_campaign": "changes one row, and leads to the home page",
    "api:api-root": "only a prefix, which answers 404",
}


class Call(NamedTuple):
    what: str
    # Called for each request, before the clock starts.
    request: Callable[[Stage], Request]
    times_baseline: float | None = 8
    queries: int | None = None
    # It takes an action. Unless that is an undo, it is undone after the clock stops.
    acts: bool = False
    undoes: bool = False
    # It reads or writes the whole history, and so must grow with it.
    whole: bool = False


def page(what: str, name: str, **query: object) -> Call:
    return Call(what, lambda on: on.gm.page(on.url(name), **query))


def own_page(what: str, name: str) -> Call:
    return Call(what, lambda on: on.gm.page(on.own(name)))


def download(what: str, name: str, *args: str, whole: bool = False) -> Call:
    return Call(
        what,
        lambda on: on.gm.page(on.url(name, *args)),
        None if whole else 8,
        whole=whole,
    )


def on_dashboard(
    what: str,
    fields: Callable[[Stage], dict[str, object]],
    times: int = 8,
    queries: int | None = None,
) -> Call:
    return Call(
        what,
        lambda on: on.gm.form(on.url("dashboard"), **fields(on)),
        times,
        queries,
        acts=True,
    )


WISHES = {"weeks": 12}
SIX_WEEKS = {"kind": "pass_time", "weeks": 6, "stop_early": False}

AT_THE_TABLE = [
    Call("Character page", lambda on: on.player.page(on.own("character")), 3, 8),
    Call(
        "Character page, for the GM", lambda on: on.gm.page(on.own("character")), 3, 8
    ),
    Call(
        "Character page, live refresh",
        lambda on: on.player.fragment(on.own("character")),
        3,
        8,
    ),
    Call("Dashboard", lambda on: on.gm.page(on.url("dashboard")), 5, 12),
    Call(
        "Dashboard, live refresh", lambda on: on.gm.fragment(on.url("dashboard")), 5, 12
    ),
    Call("Party, for a player", lambda on: on.player.page(on.url("party"))),
    page("Characters", "characters"),
    own_page("Edit a character", "edit_character"),
    own_page("Plan form", "plan"),
    own_page("Start a project", "new_project"),
    Call("A project", lambda on: on.gm.page(on.own("project", on.project()))),
    Call(
        "A skill's history",
        lambda on: on.player.page(on.own("skill_history", on.skill.id)),
    ),
    page("Skills", "skills"),
    Call("Edit a skill", lambda on: on.gm.page(on.url("edit_skill", on.skill.id))),
    page("Counters", "counters"),
    page("Teachers and sources", "library"),
    Call("Edit a source", lambda on: on.gm.page(on.url("edit_source", on.source.id))),
    page("The week's dice", "week"),
    page("Award the party", "award_party"),
    page("History", "history"),
    Call("History, for a player", lambda on: on.player.page(on.url("history"))),
    Call(
        "History of one character's skill",
        lambda on: on.gm.page(on.url("history"), **on.about),
    ),
    page("History of a rare skill", "history", skill="Teaching"),
    page("History of one week", "history", week=50),
    Call(
        "Report of a run",
        lambda on: on.gm.page(on.url("report", on.latest("pass_time"))),
    ),
    page("Rules", "rules"),
    page("Seats", "seats"),
    Call(
        "Correction form",
        lambda on: on.gm.page(on.url("correct", on.latest("check", 2))),
    ),
    Call(
        "Correction preview",
        lambda on: on.gm.form(
            on.url("correct", on.latest("check", 2)), withdraw="true"
        ),
    ),
    page("Planner", "planner"),
    page("Planner, by teacher", "planner", by="teacher"),
    Call(
        "Planner: choices for a cell",
        lambda on: on.gm.fragment(on.url("planner_choices"), who=on.character.id),
    ),
    Call("Forecast", lambda on: on.player.page(on.own("forecast"), skill=on.skill.id)),
    Call("Plan it for us", lambda on: on.gm.page(on.url("proposal")), None),
    page("Progress", "progress"),
    own_page("Progress of one character", "character_progress"),
    page("Rules lab", "lab"),
    Call(
        "Odds of a check", lambda on: on.gm.fragment(on.url("check_odds"), **on.check())
    ),
    Call("Odds of a plan", lambda on: on.gm.fragment(on.url("plan_odds"), **on.plan())),
    Call(
        "Effect of an option",
        lambda on: on.gm.fragment(
            on.url("option_effect"), **{"options:xp_from": "success"}
        ),
    ),
    Call(
        "Preview of a calendar",
        lambda on: on.gm.fragment(
            on.url("calendar_preview"), **{"options:turn": "season"}
        ),
    ),
    page("Import and export", "files"),
    Call(
        "Import preview, six sheets",
        lambda on: on.gm.form(on.url("import_sheets"), pasted=on.sheet()),
    ),
    page("Recap", "recap"),
    page("Print the party", "print_party"),
    own_page("Print a character", "print_character"),
    download("Sheets as CSV", "export_table", "sheets", "csv"),
    download("Sheets as XLSX", "export_table", "sheets", "xlsx"),
    download("History as CSV", "export_table", "history", "csv", whole=True),
    download("The campaign as a file", "export_document", whole=True),
    Call("API: state", lambda on: on.gm.api(on.url("api:state"))),
    Call("API: state, for a player", lambda on: on.player.api(on.url("api:state"))),
    Call("API: history", lambda on: on.gm.api(on.url("api:actions"))),
    Call(
        "API: report of a run",
        lambda on: on.gm.api(on.url("api:report", on.latest("pass_time"))),
    ),
    Call(
        "API: a check as rolled",
        lambda on: on.gm.api(on.url("api:as_rolled", on.latest("check"))),
    ),
    Call(
        "API: correction preview",
        lambda on: on.gm.api(on.url("api:preview"), on.correction()),
    ),
    Call("API: odds", lambda on: on.gm.api(on.url("api:odds"), on.check())),
    Call(
        "API: 52-week forecast",
        lambda on: on.gm.api(on.url("api:forecast"), **on.about, weeks=52),
    ),
    Call("API: a proposal", lambda on: on.gm.api(on.url("api:proposal"), WISHES), None),
    Call("API: export", lambda on: on.gm.api(on.url("api:export")), None, whole=True),
    Call(
        "API: import",
        lambda on: on.stranger().api(reverse("api:import"), on.document),
        None,
        whole=True,
    ),
    on_dashboard("Resolve a check", Stage.check, 5, 12),
    on_dashboard(
        "Resolve a check in a new skill",
        lambda on: on.check() | {"skill": f"Lore {new_id()}"},
        5,
        12,
    ),
    on_dashboard("Set a plan", Stage.plan),
    on_dashboard("Pass six weeks", lambda on: dict(SIX_WEEKS)),
    on_dashboard(
        "Undo a check", lambda on: {"kind": "undo", "action": on.act(on.check())}
    )._replace(undoes=True),
    on_dashboard("Redo a check", lambda on: {"kind": "redo", "action": on.undone()}),
    Call(
        "API: a check",
        lambda on: on.gm.api(on.url("api:actions"), on.check()),
        5,
        12,
        acts=True,
    ),
    Call(
        "API: six weeks",
        lambda on: on.gm.api(on.url("api:actions"), SIX_WEEKS),
        acts=True,
    ),
    Call(
        "API: a correction",
        lambda on: on.gm.api(on.url("api:actions"), on.correction()),
        acts=True,
    ),
]


def anywhere(what: str, name: str) -> Call:
    return Call(what, lambda on: on.gm.page(reverse(name)))


def leaving(what: str, name: str) -> Call:
    def plain_form(on: Stage) -> Request:
        form = on.stranger().form(reverse(name))
        headers = {
            header: value
            for header, value in form.headers.items()
            if header != "HX-Request"
        }
        return form._replace(headers=headers, redirects=True)

    return Call(what, plain_form)


NEW = {"name": "New", "ruleset": "pools"}

# These read nothing of a campaign's size or age.
AROUND_THE_SITE = [
    anywhere("Home", "home"),
    anywhere("Account", "account"),
    anywhere("Change the password, form", "change_password"),
    anywhere("Delete the account, form", "delete_account"),
    anywhere("Import a campaign, form", "import_campaign"),
    Call(
        "A progress bar's reading",
        lambda on: on.gm.page(reverse("progress_bar", args=[new_id()])),
    ),
    anywhere("API reference", "api:openapi-view"),
    anywhere("OpenAPI document", "api:openapi-json"),
    Call("Health check", lambda on: Request(reverse("healthz"))),
    Call("Sign in, form", lambda on: Request(reverse("login"))),
    leaving("Sign out", "logout"),
    leaving("Sign out everywhere", "sign_out_everywhere"),
    Call(
        "An invite, with its QR code",
        lambda on: on.gm.page(reverse("join", args=[on.invite()])),
    ),
    Call(
        "An invite, for a newcomer",
        lambda on: Request(reverse("join", args=[on.invite()])),
    ),
    Call("Start a campaign", lambda on: on.stranger().form(reverse("home"), **NEW)),
    Call(
        "Load the demo",
        lambda on: on.stranger().form(reverse("home"), demo="pools"),
        None,
    ),
    Call("API: campaigns", lambda on: on.gm.api(reverse("api:campaigns"))),
    Call(
        "API: start a campaign",
        lambda on: on.stranger().api(reverse("api:campaigns"), NEW),
    ),
    Call("API: invite", lambda on: on.gm.api(on.url("api:invites"), {})),
    Call(
        "API: accept an invite",
        lambda on: on.stranger().api(
            reverse("api:accept_invite", args=[on.invite()]), {}
        ),
    ),
]


def in_a_demo(stage: Stage) -> Iterator[Call]:
    """The pages that another ruleset draws differently, or that Skill pools lacks."""
    rules = ruleset_of(stage.game)
    calls = [
        Call("character page", lambda on: on.player.page(on.own("character"))),
        page("dashboard", "dashboard"),
        page("rules lab", "lab"),
        *(
            [page("end of a scenario", "scenario", number=stage.game.calendar.scenario)]
            if rules.has_scenarios
            else []
        ),
        *([page("planner", "planner")] if rules.has_teachers else []),
        *([own_page("spending points", "spend")] if rules.own_actions else []),
        Call(
            "odds of a check",
            lambda on: on.gm.fragment(on.url("check_odds"), **on.check()),
        ),
        on_dashboard("resolve a check", Stage.check),
    ]
    return (call._replace(what=f"{rules.title} demo: {call.what}") for call in calls)
