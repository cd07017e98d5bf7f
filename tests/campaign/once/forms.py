"""Every form that posts, and how to get it ready for the press.

A form is listed under its template and its id. One that a macro draws goes by the first words that the macro is given.
"""

import re
from dataclasses import dataclass, field
from functools import cached_property

from campaign.models import Role, User
from campaign.people import accounts, lifecycle
from rules.state.records import Skill
from tests.campaign.api.caller import Caller
from tests.factories import Group, InviteFactory, TokenFactory, UserFactory
from tests.support.site import PASSWORD, ROOT

FORM = re.compile(r'<form\b(?=[^>]*\b(?:hx-post|method="post"))(?:[^>]*? id="([\w-]*\w))?')
DRAWN_BY_MACRO = re.compile(r'\{\{ (?:page_form\(\w+, |post_button\((?:url\(.*?\)|[\w.]+), |button\()"([^"]+)"')
MACROS = {"accounts/parts", "seats/seats"}

CHECK = {"character": "Bill", "skill": "Climb"}
NEW_PASSWORD = {"password": "seven nights of rain", "again": "seven nights of rain"}
SHEET = "Name,Climb\nCora,3\n"


def forms_in_the_templates():
    for path in (ROOT / "templates").rglob("*.html"):
        name, text = path.relative_to(ROOT / "templates").with_suffix("").as_posix(), path.read_text(encoding="utf-8")
        for id in FORM.findall(text) + DRAWN_BY_MACRO.findall(text):
            if id or name not in MACROS:
                yield f"{name} {id}".strip()


@dataclass
class Ready:
    path: str
    # A selector for the button, or for the form whose first button it is.
    button: str
    typed: dict = field(default_factory=dict)
    # Anything else to do on the page first.
    first: object = None
    writes: bool = True
    # What the page says in the end, where that is not simply the campaign again.
    says: str = ""


class Stage:
    """A new GM, and the tables that a form may need. `user` is whoever is to press it."""

    def __init__(self, number):
        self.name = f"Robin {number}"
        self.gm = self.user = UserFactory(username=f"Morgan {number}")

    def table(self, ruleset, **sheet):
        group = Group(ruleset, gm=self.gm)
        group.add("Bill", skills={"Climb": 2}, **sheet)
        return group

    @cached_property
    def pools(self):
        group = self.table("pools")
        group.add_teacher("Pierre", skills={"Climb": 8, "Teaching": 4})
        group.add_source("Knots", "Climb", max_level=6, obscurity=15)
        return group

    @property
    def climb(self):
        return self.pools.game.named(Skill, "Climb").id

    def at(self, page, button, **more):
        return Ready(self.pools.url + page, button, **more)

    def bills(self, page, button, **more):
        return Ready(self.pools.page_of("Bill") + page, button, **more)

    def after(self, kind, /, **fields):
        self.pools.do(kind, **fields)
        return self

    def checked(self, **more):
        return self.after("check", **CHECK, target=12, dice=[1, 2], **more)

    def asked(self):
        return self.after("request_roll", checks=[CHECK | {"target": 12}])

    def tied(self):
        self.after("set_options", options={"ties": "ask"}).after("plan", **CHECK, source="Knots")
        return self.after("pass_time", weeks=3, dice=[CHECK | {"week": 1, "roll": "study", "faces": [6, 7]}])

    def outgrown(self):
        self.after("schedule", character="Bill", weeks=[1, 2], plans=[{"skill": "Climb", "teacher": "Pierre"}])
        return self.after("edit_character", character="Bill", skills={"Climb": 8}, reason="A gift")

    def with_a_player(self):
        self.player = self.pools.seat("Bill", role=Role.PLAYER)
        return self

    def invited(self, user=None):
        self.user = user
        return f"/join/{InviteFactory(campaign=self.pools.campaign)}/"


def named(label):
    return f'button:has-text("{label}")'


def preview_a_sheet(page):
    page.fill("#upload [name=pasted]", SHEET)
    page.locator("#upload button").click()
    page.locator("[name=save]").wait_for()


def import_a_sheet(page):
    preview_a_sheet(page)
    page.locator("[name=save]").click()
    page.locator("#saved").wait_for()


def import_a_campaign(on):
    caller = Caller(on.gm, on.pools.id)
    file = {"name": "a.json", "mimeType": "text/plain", "buffer": caller.get(f"{caller.campaign}/export").getvalue()}
    return Ready("/import/", "#document", first=lambda page: page.set_input_files("[type=file]", file), says="Bill")


def correct(on):
    def withdraw(page):
        page.get_by_label("Withdraw it").check()
        page.get_by_text("The preview is ready").wait_for(state="attached")

    check = on.pools.do("check", **CHECK, target=12, dice=[1, 2])
    return on.at(f"history/{check.id}/correct/", "[name=revision]", first=withdraw, says="Undo takes that back")


def go_on(on):
    on.tied().after("decide", pending=next(iter(on.pools.game.pending)), choice="fail")
    return on.at("", "#go-on")


def roll_owed(on):
    group = on.table("chimera")
    group.do("end_scenario", wait=["Bill"])
    return Ready(group.url, "form[id^=owed-]")


def second_chance(on, form):
    group = on.table("marks", counters={"Luck": 50})
    group.do("check", **CHECK, dice=[9])
    return Ready(group.url, form)


def place(on):
    on.after("award_party", what="xp", amount=1)
    on.user = on.with_a_player().player
    return on.bills("", "form[id^=place-]", first=lambda page: page.check("[name='place:Climb']"))


def keep_a_die(on):
    group = on.table("chimera")
    group.do("check", **CHECK, target=16, clutch=1, dice=[3, 17])
    return Ready(group.url, "[id^=keep-]")


def spend(on, form, **more):
    return Ready(on.table("chimera", points=9).page_of("Bill") + "spend/", form, **more)


def good_play(on):
    group = on.table("kore")
    group.do("check", **CHECK, dice=[1, 2])
    return Ready(group.url, "[id^=good-play-]")


def adjust(on):
    group = on.table("pools", counters={"Gold": 5})
    return Ready(group.url, "#adjust", {"amount": "-1d4"}, first=lambda page: page.click(".counters .value"))


def condition(on, name):
    group = Group("marks", gm=on.gm, preset="d20")
    group.add("Bill", conditions=["Dazed"])
    return Ready(group.url, f"[name=condition][value={name}]")


def convert(on):
    group = on.table("marks")
    group.do("edit_skill", skill="Climb", name="Luck")
    return Ready(group.url + "skills/", "[id^=convert-]")


def project(on, form, **more):
    on.after("start_project", character="Bill", name="A ladder", needed=4)
    return on.bills(f"projects/{min(on.pools.game.projects)}/", form, **more)


def taking_turns(on, form, **more):
    on.pools.add("Ted", skills={"Climb": 1})
    on.after("edit_source", source="Knots", readers=1).after("plan", character="Ted", skill="Climb", source="Knots")
    return on.after("plan", **CHECK, source="Knots", take_turns="Ted").bills("plan/", form, **more)


def every_week(on):
    ready = taking_turns(on, "[id^=every-week-]")
    on.after("edit_source", source="Knots", readers=2)
    return ready


def open_the_chooser(page):
    page.locator("button.cell").first.click()
    page.locator("#away").wait_for()


def bereaved(on, form, **more):
    on.with_a_player().pools.add("Cora")
    return on.after("edit_character", character="Bill", status="dead").bills("", form, says="is theirs to play", **more)


def leave(on):
    on.user = on.with_a_player().player
    return on.at("seats/", named("Leave Harbour Town"), says="You have left")


def revoke_a_link(on):
    InviteFactory(campaign=on.pools.campaign)
    return on.at("seats/", named("Revoke"))


def revoke_a_token(on):
    TokenFactory(user=on.gm)
    return Ready("/accounts/", named("Revoke"), says="That token no longer works")


def take_back(on):
    lifecycle.delete_campaign(campaign_id=on.pools.id, actor=on.gm)
    return Ready("/accounts/", named("Take back"), says="The campaign is back")


def sign_in(on):
    on.user, typed = None, {"username": on.gm.username, "password": PASSWORD}
    return Ready("/accounts/login/", named("Sign in"), typed, writes=False, says="Your campaigns")


def sign_in_and_join(on):
    UserFactory(username=on.name)
    return Ready(on.invited(), named("Sign in and join"), {"username": on.name, "password": PASSWORD}, says="Welcome")


def set_up(on):
    User.objects.filter(is_superuser=True).delete()
    on.user, typed = None, NEW_PASSWORD | {"username": on.name}
    return Ready(f"/setup/{accounts.offer_setup()}/", named("Make my account"), typed, says="Your campaigns")


AWARD = {"skill": "Climb", "reason": "A fine climb"}
SOURCE = {"name": "Ropes", "skill": "Climb", "min_level": 1, "obscurity": 15}

FORMS = {
    "play/dashboard check": lambda on: on.at("", "#check button.primary", typed=CHECK | {"target": 12}),
    "play/dashboard time": lambda on: on.at("", "#time", typed={"weeks": 6}),
    "play/dashboard held": lambda on: on.checked(secret=True).at("", "[id^=held-]"),
    "play/result regrade": lambda on: on.checked().at("", "[id^=regrade-] [value=success]"),
    "play/entries undo": lambda on: on.checked().at("", "#undo"),
    "play/entries redo": lambda on: on.checked().after("undo").at("", "#redo"),
    "play/questions answer": lambda on: on.asked().at("", "[id^=answer-]", typed={"dice": "4 9"}),
    "play/questions dismiss": lambda on: on.asked().at("", "[id^=dismiss-]"),
    "play/questions owed": roll_owed,
    "play/questions go-on": go_on,
    "play/counters adjust": adjust,
    "play/counters set-condition": lambda on: condition(on, "Angry"),
    "play/counters clear-condition": lambda on: condition(on, "Dazed"),
    "play/chances push": lambda on: second_chance(on, "[id^=push-]"),
    "play/chances buy": lambda on: second_chance(on, "[id^=buy-]"),
    "play/placing place": place,
    "play/award_party award-party": lambda on: on.at("award/", "#award-party", says="1 XP to place"),
    "play/week week": lambda on: on.at("week/", "#week"),
    "play/scenario scenario": lambda on: Ready(on.table("chimera").url + "scenario/", "#scenario"),
    "play/characters add-character": lambda on: on.at("characters/", "#add-character", typed={"name": "Cora"}),
    "play/edit_character": lambda on: on.bills("edit/", "#award", typed=AWARD),
    "play/edit_character edit": lambda on: on.bills("edit/", "#edit", typed={"name": "William"}),
    "play/new_project start-project": lambda on: on.bills(
        "projects/", "#start-project", typed={"name": "A ladder", "needed": 4}
    ),
    "play/project pause-project": lambda on: project(on, "#pause-project"),
    "play/project edit": lambda on: project(on, "#edit", typed={"progress": 2}),
    "play/project end-project": lambda on: project(on, "#end-project"),
    "play/skills add-skill": lambda on: on.at("skills/", "#add-skill", typed={"name": "Swim"}),
    "play/edit_skill edit": lambda on: on.at(f"skills/{on.climb}/", "#edit", typed={"name": "Scaling"}),
    "play/edit_skill convert": lambda on: on.at(f"skills/{on.climb}/", "#convert"),
    "play/skills convert": convert,
    "play/edit_counters add-counter": lambda on: on.at("counters/", "#add-counter", typed={"name": "Gold"}),
    "play/edit_counters counter": lambda on: Ready(on.table("marks").url + "counters/", "#counter-1", {"high": 80}),
    "play/teachers add-teacher": lambda on: on.at(
        "teachers/", "#add-teacher", typed={"name": "Ida", "rows:0:name": "Climb", "rows:0:skills": 7}
    ),
    "play/teachers add-source": lambda on: on.at("teachers/", "#add-source", typed=SOURCE),
    "play/teachers known": lambda on: on.at("teachers/", "[id^=known-]"),
    "play/edit_source edit": lambda on: on.at(
        f"sources/{min(on.pools.game.sources)}/", "#edit", typed={"name": "Ties"}
    ),
    "play/rules options": lambda on: on.at("rules/", "#options", typed={"options:weekly_cap": 3}),
    "play/home demo": lambda on: Ready("/", "#demo [value=chimera]", says="Time passes"),
    "play/home start": lambda on: Ready("/", "#start", {"name": "Harbour Town"}, says="An empty table"),
    "systems/pools rule": lambda on: on.tied().at("", "[id^=rule-]"),
    "systems/kore good-play": good_play,
    "systems/chimera keep": keep_a_die,
    "systems/chimera buy": lambda on: spend(on, "#buy-level"),
    "systems/chimera buy-new": lambda on: spend(on, "#buy-new", typed={"name": "Swim"}),
    "odds/plan offer": lambda on: on.bills("plan/", "form[id^=offer-]"),
    "odds/plan plan": lambda on: on.after("plan", **CHECK, teacher="Pierre").bills("plan/", "form.current"),
    "odds/plan waiting": lambda on: taking_turns(
        on, "[id^=waiting-]", typed={"plan:skill": "Climb", "plan:teacher": "Pierre"}
    ),
    "odds/plan every-week": every_week,
    "odds/plan whole-plan": lambda on: on.bills("plan/", "#whole-plan", typed={"skill": "Climb", "teacher": "Pierre"}),
    "planner/planner passing": lambda on: on.at("planner/", "#passing", typed={"weeks": 6}),
    "planner/chooser choose": lambda on: on.at("planner/", "#away", first=open_the_chooser),
    "planner/grids free": lambda on: on.outgrown().at("planner/", "form[id^=free-]"),
    "seats/successors heir": lambda on: bereaved(on, "form[id^=heir-]"),
    "seats/successors new-heir": lambda on: bereaved(on, "form[id^=new-heir-]", typed={"name": "Dora"}),
    "odds/forecast adopt": lambda on: on.bills(f"forecast/?skill={on.climb}&goal=4", "#adopt"),
    "planner/proposal accept": lambda on: on.after("plan", **CHECK, source="Knots").at(
        "planner/proposal/?use_hidden=true", "#accept", says="plans week"
    ),
    "odds/lab adopt": lambda on: Ready(on.table("kore").url + "lab/?b:trial=gated", named("Adopt B")),
    "corrections/correct correction": correct,
    "files/files upload": lambda on: on.at("files/", "#upload", typed={"pasted": SHEET}, writes=False, says="Ready to"),
    "files/preview preview": lambda on: on.at("files/", "[name=save]", first=preview_a_sheet),
    "files/files undo": lambda on: on.at("files/", "#undo", first=import_a_sheet),
    "files/import_campaign document": import_a_campaign,
    "seats/seats invite": lambda on: on.at("seats/", "#invite", says="Copy the link"),
    "seats/seats revoke": revoke_a_link,
    "seats/seats give": lambda on: on.at("seats/", "#give", typed={"character": "Bill", "seat": "Yourself"}),
    "seats/seats take": lambda on: on.with_a_player().at("seats/", named("Take back Bill")),
    "seats/seats role": lambda on: on.with_a_player().at("seats/", named("Make a co-GM")),
    "seats/seats unseat": lambda on: on.with_a_player().at("seats/", named("Remove from the table")),
    "seats/seats hand-over": lambda on: on.with_a_player().at(
        "seats/", "#hand-over", typed={"seat": on.player.username}
    ),
    "seats/seats rename": lambda on: on.at("seats/", "#rename", typed={"name": "Hill Town"}, says="Hill Town"),
    "seats/seats delete": lambda on: on.at("seats/", named("Delete Harbour Town"), says="is deleted"),
    "seats/seats leave": leave,
    "seats/join Take my seat": lambda on: Ready(
        on.invited(User.objects.create_user(on.name)), named("Take my seat"), says="Welcome"
    ),
    "seats/join Sign in and join": sign_in_and_join,
    "seats/join Make my account and join": lambda on: Ready(
        on.invited(), named("Make my account and join"), NEW_PASSWORD | {"username": on.name}, says="Welcome"
    ),
    "accounts/setup Make my account": set_up,
    "accounts/sign_in Sign in": sign_in,
    "accounts/account Make a token": lambda on: Ready(
        "/accounts/", named("Make a token"), {"label": "Dice bot"}, says="Your new token"
    ),
    "accounts/account Revoke": revoke_a_token,
    "accounts/account Take back": take_back,
    "accounts/account Sign out everywhere": lambda on: Ready(
        "/accounts/", named("Sign out everywhere"), says="You are signed out"
    ),
    "accounts/password Change it": lambda on: Ready(
        "/accounts/password/", named("Change it"), NEW_PASSWORD | {"current": PASSWORD}, says="API tokens"
    ),
    "accounts/delete Delete my account": lambda on: Ready(
        "/accounts/delete/", named("Delete my account"), {"current": PASSWORD}, says="Your account is deleted"
    ),
    "base": lambda on: Ready("/", named("Sign out"), writes=False, says="Forgotten your password?"),
}
