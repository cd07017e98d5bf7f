"""A Call of Cthulhu 7e actor exported from Foundry VTT. What cannot be worked out is listed, never guessed."""

import json
import re
from fractions import Fraction
from math import floor
from typing import Any

from campaign.importer.sheets.cells import quoted
from campaign.importer.sheets.draft import Draft, DraftRecord, Origin
from rules.basics.refusals import Refusal
from rules.basics.wording import key, tidy
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import Skill
from rules.systems.marking import MARKED

CHARACTERISTICS = ("str", "con", "siz", "dex", "app", "int", "pow", "edu")
IS_NPC = {"character": False, "npc": True, "creature": True}
NOT_AN_ACTOR = "That JSON file is not a Call of Cthulhu 7e actor. In Foundry, right-click the actor and export its data."
WHOLE = re.compile(r"\s*([+-]?\d{1,4})\s*%?\s*", re.ASCII)
# One term of a base, such as "1/2 @DEX", "@DEX/2", "2*@POW" or "10". It is matched, never run.
TERM = re.compile(
    r"(?:(?P<top>\d{1,3})(?:/(?P<bottom>[1-9]\d?))?\*?)?@(?P<name>[a-z]{3})(?:\*(?P<times>\d{1,2})|/(?P<over>[1-9]\d?))?",
    re.ASCII,
)


def read_actors(text: str, game: Game, draft: Draft) -> None:
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise Refusal(
            f"That starts like JSON, but cannot be read as it: {error}."
        ) from None
    if isinstance(found, dict) and "format" in found and "history" in found:
        raise Refusal(
            "That is a whole campaign. Bring it in from the list of your campaigns, as a new one."
        )
    actors = found if isinstance(found, list) else [found]
    if not actors or not all(
        isinstance(_system(actor).get("characteristics"), dict) for actor in actors
    ):
        raise Refusal(NOT_AN_ACTOR)
    if ruleset_of(game).largest_die != 100 or MARKED not in game.rules.pool_tallies:
        raise Refusal(
            "An investigator’s scores are percentages, and this campaign does not roll a d100 under them."
        )
    for actor in actors:
        _read_actor(actor, game, draft)


def _part(holder: Any, name: str) -> dict[str, Any]:
    part = holder.get(name) if isinstance(holder, dict) else None
    return part if isinstance(part, dict) else {}


def _system(document: Any) -> dict[str, Any]:
    """Before Foundry 10 it was called `data`."""
    return _part(document, "system") or _part(document, "data")


def _text(value: Any) -> str:
    return (
        tidy(value).encode(errors="replace").decode() if isinstance(value, str) else ""
    )


def _whole(value: Any) -> int | None:
    found = (
        WHOLE.fullmatch(str(value).removesuffix(".0"))
        if isinstance(value, int | float | str)
        else None
    )
    return int(found[1]) if found else None


def _read_actor(actor: dict[str, Any], game: Game, draft: Draft) -> None:
    name, kind = _text(actor.get("name")), _text(actor.get("type")) or "character"
    if kind not in IS_NPC or not name:
        draft.skipped.append(
            f"{quoted(name)} is a {kind[:20]}, not a character."
            if name
            else "An actor has no name."
        )
        return
    line = draft.line("characters", name, Origin("Actor"))
    if IS_NPC[kind]:
        line.values["npc"] = True
    scores: dict[str, int] = {}
    for short in CHARACTERISTICS:
        score = _whole(_part(_system(actor)["characteristics"], short).get("value"))
        if score is not None:
            scores[short] = score
            line.set(
                "attributes",
                short.upper(),
                score,
                Origin("Characteristic", short.upper()),
            )
    if empty := [short.upper() for short in CHARACTERISTICS if short not in scores]:
        draft.skipped.append(f"{name}: the file has no number for {', '.join(empty)}.")
    items = actor.get("items")
    for item in items if isinstance(items, list) else ():
        if isinstance(item, dict) and item.get("type") == "skill":
            try:
                _read_skill(item, scores, line, game, draft)
            except Refusal as refusal:
                draft.skipped.append(
                    f"{name}: {_skill_name(item) or 'A skill'} {refusal.message}"
                )


def _skill_name(item: dict[str, Any]) -> str:
    """Older files call "Fighting (Brawl)" just "Brawl", and keep the rest apart."""
    name, group = _text(item.get("name")), _text(_system(item).get("specialization"))
    apart = name and group and _part(_system(item), "properties").get("special", True)
    return (
        f"{group} ({name})"
        if apart and not name.casefold().startswith(f"{group} (".casefold())
        else name
    )


def _read_skill(
    item: dict[str, Any],
    scores: dict[str, int],
    line: DraftRecord,
    game: Game,
    draft: Draft,
) -> None:
    name, system = _skill_name(item), _system(item)
    if not name:
        raise Refusal("has no name.")
    spent = any(
        _whole(points)
        for kind, points in _part(system, "adjustments").items()
        if kind != "base"
    )
    if name.casefold().endswith("(any)") and not spent:
        raise Refusal("is a placeholder with no speciality chosen.")
    score, origin = _score(system, scores), Origin("Skill", name)
    if line.has("skills", name):
        if line.given["skills", key(name)][0] != score:
            raise Refusal(
                f"is listed twice. The first is taken, and not the one at {score}."
            )
        return
    line.set("skills", name, score, origin)
    line.set(
        MARKED.name, name, _part(system, "flags").get("developement") is True, origin
    )
    skill = draft.line("skills", name, origin)
    can_say_so = any(tally.name == "never_marked" for tally in game.rules.skill_tallies)
    if (
        can_say_so
        and _part(system, "properties").get("noxpgain") is True
        and not game.named(Skill, name)
    ):
        skill.values["never_marked"] = True


def _score(system: dict[str, Any], scores: dict[str, int]) -> int:
    value, adjustments = system.get("value"), _part(system, "adjustments")
    # Some versions write −1 for "not set".
    if value not in (None, "") and _whole(value) != -1:
        return _needed(value, "its value")
    total = sum(
        _needed(points, "an adjustment")
        for points in adjustments.values()
        if points not in (None, "")
    )
    if adjustments.get("base") is None:
        return total + _base(system.get("base"), scores)
    # The newest layout has the base among the adjustments, but leaves a 0 there for one that it could not work out.
    if _whole(adjustments["base"]) == 0 and "@" in _text(system.get("base")):
        _base(system["base"], scores)
    return total


def _needed(value: Any, what: str) -> int:
    if (found := _whole(value)) is None:
        raise Refusal(
            f"cannot be worked out: {what} is {quoted(ascii(value).strip(chr(39)))}."
        )
    return found


def _base(base: Any, scores: dict[str, int]) -> int:
    if (number := _whole(base)) is not None:
        return number
    if not (formula := _text(base)):
        raise Refusal("cannot be worked out: it has no value and no base.")
    total = Fraction()
    for term in formula.casefold().replace(" ", "").split("+"):
        if (number := _whole(term)) is not None:
            total += number
        elif not (found := TERM.fullmatch(term)):
            raise Refusal(f"cannot be worked out: its base is {quoted(formula)}.")
        elif found["name"] not in scores:
            raise Refusal(
                f"cannot be worked out: its base is {quoted(formula)}, and {found['name'].upper()} is empty."
            )
        else:
            top, bottom, times, over = (
                int(found[part] or 1) for part in ("top", "bottom", "times", "over")
            )
            total += Fraction(scores[found["name"]] * top * times, bottom * over)
    return floor(total)
