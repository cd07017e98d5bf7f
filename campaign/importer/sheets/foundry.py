"""Reading a Call of Cthulhu 7e actor that was exported from Foundry VTT.

What cannot be worked out is listed, never guessed.
"""

import json
import re
from fractions import Fraction
from math import floor
from typing import Any

from campaign.importer.sheets.cells import quoted
from campaign.importer.sheets.draft import Draft, DraftRecord, Origin
from rules.basics.refusals import Refusal
from rules.basics.wording import key, tidy
from rules.checks.sides import counter_called
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import Counter, Skill
from rules.systems.marking import MARKED

CHARACTERISTICS = ("str", "con", "siz", "dex", "app", "int", "pow", "edu")
# By its key under `attribs`. Only Luck and Sanity are missed if the file lacks them.
COUNTERS = {"san": "Sanity", "lck": "Luck", "hp": "Hit points", "mp": "Magic points"}
EXPECTED = ("san", "lck")
IS_NPC = {"character": False, "npc": True, "creature": True}
NOT_AN_ACTOR = (
    "That JSON file is not a Call of Cthulhu 7e actor. "
    "In Foundry, right-click the actor and export its data."
)
WHOLE = re.compile(r"\s*([+-]?\d{1,4})\s*%?\s*", re.ASCII)
# One term of a base, such as "1/2 @DEX", "@DEX/2" or "2*@POW". It is never run as code.
TERM = re.compile(
    r"(?:(?P<top>\d{1,3})(?:/(?P<bottom>[1-9]\d?))?\*?)?"
    r"@(?P<name>[a-z]{3})"
    r"(?:\*(?P<times>\d{1,2})|/(?P<over>[1-9]\d?))?",
    re.ASCII,
)


def read_actors(text: str, game: Game, draft: Draft) -> None:
    """Read one actor, or a list of them, into the draft."""
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        message = f"That starts like JSON, but cannot be read as it: {error}."
        raise Refusal(message) from None
    if isinstance(found, dict) and "format" in found and "history" in found:
        raise Refusal(
            "That is a whole campaign. "
            "Bring it in from the list of your campaigns, as a new one."
        )
    actors = found if isinstance(found, list) else [found]
    if not actors or not all(map(_is_actor, actors)):
        raise Refusal(NOT_AN_ACTOR)
    if ruleset_of(game).largest_die != 100 or MARKED not in game.rules.pool_tallies:
        raise Refusal(
            "An investigator’s scores are percentages, "
            "and this campaign does not roll a d100 under them."
        )
    if game.rules.rolled_level(1) != 1:
        raise Refusal(
            "An investigator’s characteristics are percentages, and this campaign’s "
            f"are on another scale: it rolls them at {game.rules.rolled_level(1)} "
            "times their value. Import the actor into a Call of Cthulhu campaign."
        )
    for actor in actors:
        _read_actor(actor, game, draft)


def _is_actor(document: Any) -> bool:
    return isinstance(_system(document).get("characteristics"), dict)


def _part(holder: Any, name: str) -> dict[str, Any]:
    """Return the object under this name, or an empty one if there is anything else."""
    if isinstance(holder, dict) and isinstance(holder.get(name), dict):
        part: dict[str, Any] = holder[name]
        return part
    return {}


def _system(document: Any) -> dict[str, Any]:
    """Return a document's `system`, which was called `data` before Foundry 10."""
    return _part(document, "system") or _part(document, "data")


def _text(value: Any) -> str:
    if not isinstance(value, str):
        return ""
    # JSON can hold half of a surrogate pair, which no database will store.
    return tidy(value).encode(errors="replace").decode()


def _whole(value: Any) -> int | None:
    if not isinstance(value, int | float | str):
        return None
    if found := WHOLE.fullmatch(str(value).removesuffix(".0")):
        return int(found[1])
    return None


def _read_actor(actor: dict[str, Any], game: Game, draft: Draft) -> None:
    name = _text(actor.get("name"))
    kind = _text(actor.get("type")) or "character"
    if not name:
        draft.skipped.append("An actor has no name.")
        return
    if kind not in IS_NPC:
        draft.skipped.append(f"{quoted(name)} is a {kind[:20]}, not a character.")
        return
    character = draft.record("characters", name, Origin("Actor"))
    if IS_NPC[kind]:
        character.values["npc"] = True

    scores: dict[str, int] = {}
    empty = []
    for short in CHARACTERISTICS:
        label = short.upper()
        score = _whole(_part(_system(actor)["characteristics"], short).get("value"))
        if score is None:
            empty.append(label)
        else:
            scores[short] = score
            character.set("attributes", label, score, Origin("Characteristic", label))
    for short, label in COUNTERS.items():
        value = _whole(_part(_part(_system(actor), "attribs"), short).get("value"))
        if value is not None:
            _read_counter(label, value, character, game, draft)
        elif short in EXPECTED:
            empty.append(label)
    if empty:
        draft.skipped.append(f"{name}: the file has no number for {', '.join(empty)}.")

    items = actor.get("items")
    if not isinstance(items, list):
        return
    for item in items:
        if isinstance(item, dict) and item.get("type") == "skill":
            try:
                _read_skill(item, scores, character, game, draft)
            except Refusal as refusal:
                skill = _skill_name(item) or "A skill"
                draft.skipped.append(f"{name}: {skill} {refusal.message}")


def _read_counter(
    label: str, value: int, character: DraftRecord, game: Game, draft: Draft
) -> None:
    """Give the character a counter, under the campaign's name and within its bounds."""
    counter = game.counter(label) or counter_called(game, label) or Counter("", label)
    too_low = counter.low is not None and value < counter.low
    too_high = counter.high is not None and value > counter.high
    if too_low or too_high:
        why = f"{counter.name} is {value}, which is outside its bounds here."
        draft.skipped.append(f"{character.name}: {why}")
    else:
        character.set("counters", counter.name, value, Origin("Counter", counter.name))


def _skill_name(item: dict[str, Any]) -> str:
    """Return a skill's full name. Older files call "Fighting (Brawl)" just "Brawl"."""
    system = _system(item)
    name = _text(item.get("name"))
    group = _text(system.get("specialization"))
    in_a_group = name and group and _part(system, "properties").get("special", True)
    if in_a_group and not name.casefold().startswith(f"{group} (".casefold()):
        return f"{group} ({name})"
    return name


def _read_skill(
    item: dict[str, Any],
    scores: dict[str, int],
    character: DraftRecord,
    game: Game,
    draft: Draft,
) -> None:
    """Add a skill to the character. A refusal's message follows the skill's name."""
    name = _skill_name(item)
    system = _system(item)
    if not name:
        raise Refusal("has no name.")
    if name.casefold().endswith("(any)") and not _has_points_spent(system):
        raise Refusal("is a placeholder with no speciality chosen.")
    score = _score(system, scores)
    if character.has("skills", name):
        first_score, _ = character.given["skills", key(name)]
        if first_score != score:
            raise Refusal(
                f"is listed twice. The first is taken, and not the one at {score}."
            )
        return
    origin = Origin("Skill", name)
    # The spelling is Foundry's.
    marked = _part(system, "flags").get("developement") is True
    character.set("skills", name, score, origin)
    character.set(MARKED.name, name, marked, origin)
    skill = draft.record("skills", name, origin)
    if not game.named(Skill, name):
        # Of several actors with one skill, the first says what it is.
        skill.values = _about_the_skill(name, system, game) | skill.values


def _about_the_skill(name: str, system: dict[str, Any], game: Game) -> dict[str, Any]:
    """Return the fields of a skill that is new to the campaign."""
    properties = _part(system, "properties")
    fields = _base_chance(system.get("base"))
    # Foundry can store a base such as Dodge's as this actor's own number.
    standard = game.rules.standard_skill(name)
    is_their_own = properties.get("keepbasevalue") or (standard and standard.attribute)
    if is_their_own and "attribute" not in fields:
        fields = {}
    for tally in game.rules.skill_tallies:
        if not tally.low <= fields.get(tally.name, tally.low) <= tally.high:
            fields = {}
    if properties.get("noxpgain") is True:
        fields["never_marked"] = True
    if properties.get("push") is False:
        fields["never_pushed"] = True
    return fields


def _base_chance(base: Any) -> dict[str, Any]:
    """Return a base as a skill's fields: a number, plus a share of one characteristic.

    Returns none for a base that cannot be put in that way.
    """
    flat = 0
    shares = []
    for term in _terms(str(base)):
        if (points := _whole(term)) is not None:
            flat += points
        elif found := TERM.fullmatch(term):
            shares.append((found["name"], 100 * _share(found)))
        else:
            return {}
    if len(shares) > 1:
        return {}
    if not shares:
        return {"base": flat, "base_share": 0}
    [(name, per_cent)] = shares
    if name not in CHARACTERISTICS or per_cent.denominator > 1:
        return {}
    return {"base": flat, "base_share": int(per_cent), "attribute": name.upper()}


def _has_points_spent(system: dict[str, Any]) -> bool:
    for kind, points in _part(system, "adjustments").items():
        if kind != "base" and _whole(points):
            return True
    return False


def _score(system: dict[str, Any], scores: dict[str, int]) -> int:
    """Return a skill's stated value, or else its base plus its adjustments."""
    value = system.get("value")
    # Some versions write −1 for "not set".
    if value not in (None, "") and _whole(value) != -1:
        return _needed(value, "its value")
    adjustments = _part(system, "adjustments")
    total = 0
    for points in adjustments.values():
        if points not in (None, ""):
            total += _needed(points, "an adjustment")
    if adjustments.get("base") is None:
        return total + _base(system.get("base"), scores)
    # The newest layout has the base among the adjustments, but leaves a 0 there for
    # one that it could not work out. `_base` refuses such a one.
    if _whole(adjustments["base"]) == 0 and "@" in _text(system.get("base")):
        _base(system["base"], scores)
    return total


def _needed(value: Any, what: str) -> int:
    number = _whole(value)
    if number is None:
        written = ascii(value).strip("'")
        raise Refusal(f"cannot be worked out: {what} is {quoted(written)}.")
    return number


def _base(base: Any, scores: dict[str, int]) -> int:
    """Work out a base, which is a number or a sum such as "10 + @DEX/2"."""
    number = _whole(base)
    if number is not None:
        return number
    formula = _text(base)
    if not formula:
        raise Refusal("cannot be worked out: it has no value and no base.")
    total = Fraction()
    for term in _terms(formula):
        total += _term(term, formula, scores)
    return floor(total)


def _terms(formula: str) -> list[str]:
    return formula.casefold().replace(" ", "").split("+")


def _term(term: str, formula: str, scores: dict[str, int]) -> Fraction:
    number = _whole(term)
    if number is not None:
        return Fraction(number)
    found = TERM.fullmatch(term)
    if not found:
        raise Refusal(f"cannot be worked out: its base is {quoted(formula)}.")
    name = found["name"]
    if name not in scores:
        raise Refusal(
            f"cannot be worked out: its base is {quoted(formula)}, "
            f"and {name.upper()} is empty."
        )
    return scores[name] * _share(found)


def _share(found: re.Match[str]) -> Fraction:
    """Return what a term multiplies its characteristic by."""
    multiplier = int(found["top"] or 1) * int(found["times"] or 1)
    divisor = int(found["bottom"] or 1) * int(found["over"] or 1)
    return Fraction(multiplier, divisor)
