"""Every address of the site, who may open it, and how to make one that exists."""

from django.urls import URLResolver, get_resolver, reverse

from tests.factories import InviteFactory

ROLES = ("gm", "owning player", "other player", "outsider", "anonymous")
# A status for each of those roles. 302 sends a stranger to sign in, and 405 means that the address takes only a POST.
ANYONE = (200, 200, 200, 200, 200)
SIGNED_IN = (200, 200, 200, 200, 302)
SIGNED_IN_POST = (405, 405, 405, 405, 302)
AT_THE_TABLE = (200, 200, 200, 404, 302)
OWNER = (200, 200, 403, 404, 302)
GM = (200, 403, 403, 404, 302)

# By URL name: who may open it, and the arguments after the campaign's id. Those outside a campaign have a list.
ADDRESSES = {
    "home": (SIGNED_IN, []),
    "healthz": (ANYONE, []),
    "setup": ((404,) * 5, ["made_up"]),
    "login": (ANYONE, []),
    "logout": ((405,) * 5, []),
    "account": (SIGNED_IN, []),
    "change_password": (SIGNED_IN, []),
    "sign_out_everywhere": (SIGNED_IN_POST, []),
    "revoke_token": (SIGNED_IN_POST, ["made_up"]),
    "take_back_campaign": (SIGNED_IN_POST, ["campaign"]),
    "delete_account": (SIGNED_IN, []),
    "join": (ANYONE, ["invite"]),
    "import_campaign": (SIGNED_IN, []),
    "saved": (SIGNED_IN, ["made_up"]),
    "progress_bar": (SIGNED_IN, ["made_up"]),
    "dashboard": ((200, 302, 302, 404, 302), ()),
    "party": (AT_THE_TABLE, ()),
    "characters": (GM, ()),
    "character": (AT_THE_TABLE, ("character",)),
    "edit_character": (GM, ("character",)),
    "new_project": (GM, ("character",)),
    "project": (AT_THE_TABLE, ("character", "project")),
    "plan": (OWNER, ("character",)),
    "spend": (OWNER, ("character",)),
    "skill_history": (AT_THE_TABLE, ("character", "skill")),
    "skills": (GM, ()),
    "edit_skill": (GM, ("skill",)),
    "counters": (GM, ()),
    "library": (AT_THE_TABLE, ()),
    "edit_source": (GM, ("source",)),
    "award_party": (GM, ()),
    "week": (GM, ()),
    "scenario": (GM, ()),
    "history": (AT_THE_TABLE, ()),
    "report": (AT_THE_TABLE, ("run",)),
    "correct": (GM, ("check",)),
    "rules": (AT_THE_TABLE, ()),
    "calendar_preview": (GM, ()),
    "seats": (AT_THE_TABLE, ()),
    "events": (AT_THE_TABLE, ()),
    "planner": (AT_THE_TABLE, ()),
    "planner_choices": (AT_THE_TABLE, ()),
    "progress": (AT_THE_TABLE, ()),
    "character_progress": (AT_THE_TABLE, ("character",)),
    "proposal": (AT_THE_TABLE, ()),
    "forecast": (AT_THE_TABLE, ("character",)),
    "lab": (GM, ()),
    "check_odds": (AT_THE_TABLE, ()),
    "plan_odds": (AT_THE_TABLE, ()),
    "option_effect": (GM, ()),
    "files": (AT_THE_TABLE, ()),
    "import_sheets": ((302, 403, 403, 404, 302), ()),
    "export_document": (AT_THE_TABLE, ()),
    "export_table": (AT_THE_TABLE, ("sheets", "csv")),
    "recap": (AT_THE_TABLE, ()),
    "print_party": (AT_THE_TABLE, ()),
    "print_character": (AT_THE_TABLE, ("character",)),
}
# Pages that only some rulesets have, and one that does. The rest are tried in skill pools.
RULESET_FOR = {"spend": "chimera", "scenario": "kore"}


def url_names(patterns=None):
    """The API's are left to its own tests, which walk them likewise."""
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if not isinstance(each, URLResolver):
            yield each.name
        elif each.namespace != "api":
            yield from url_names(each.url_patterns)


def address_of(name, campaign, game, gm):
    """For the first character in the party."""
    character, standing = game.party()[0], campaign.actions.filter(fate="standing", secret=False)
    values = {
        "made_up": lambda: "nothing",
        "campaign": lambda: campaign.pk,
        "invite": lambda: InviteFactory(campaign=campaign, actor=gm),
        "character": lambda: character.id,
        "skill": lambda: min(game.sheet(character.id)),
        "project": lambda: min(game.projects, default="none"),
        "source": lambda: min(game.sources, default="none"),
        "run": lambda: standing.filter(kind="pass_time").latest("position").ref,
        "check": lambda: standing.filter(kind="check").latest("position").ref,
    }
    arguments = ADDRESSES[name][1]
    own = [values[each]() if each in values else each for each in arguments]
    query = {"number": game.calendar.scenario} if name == "scenario" else None
    return reverse(name, args=own if isinstance(arguments, list) else [campaign.pk, *own], query=query)
