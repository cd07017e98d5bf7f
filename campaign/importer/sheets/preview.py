"""What importing a file would do, and doing it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from hashlib import sha256
from random import Random
from typing import Any, NamedTuple

from django.db import transaction

from campaign import services
from campaign.importer.sheets.draft import Draft
from campaign.importer.sheets.reading import Found, read_file
from campaign.ledger.state import load_game
from campaign.models import Campaign, Membership
from rules import services as rules
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.basics.recording_dice import RecordingDice
from rules.basics.refusals import Refusal, Stale
from rules.basics.wording import count, key, listing, number
from rules.catalogue import read_action
from rules.editing.imports import IMPORT
from rules.engine.counters import COUNTER
from rules.engine.entries import Entry, Played
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import Character, Counter, Pool, Skill, Source


class NewSkill(NamedTuple):
    name: str
    attribute: str
    # Whether neither the file nor the GM said which attribute governs it.
    assumed: bool


@dataclass
class Preview:
    blocks: list[Found]
    skipped: list[str]
    problems: list[str]
    action: dict[str, Any] = field(default_factory=dict)
    # Each a name, and what becomes of it.
    added: list[tuple[str, str]] = field(default_factory=list)
    changed: list[tuple[str, str]] = field(default_factory=list)
    new_skills: list[NewSkill] = field(default_factory=list)
    attributes: list[str] = field(default_factory=list)
    summary: str = ""
    # A hash of the changes, if there are any, so that what is saved is what was shown.
    digest: str = ""


def preview(
    game: Game,
    content: bytes,
    choices: Mapping[str, str],
    progress_bar: ProgressBar = UNWATCHED,
) -> Preview:
    """Return what importing the file would do, and leave the game as it was.

    Raises a `Refusal` if the file cannot be read at all.
    """
    draft = Draft(progress_bar)
    progress_bar.show("Opening the file")
    blocks = read_file(content, game, choices, draft)
    seen = Preview(blocks, draft.skipped, draft.problems)
    if not (draft.problems or any(draft.records.values())):
        draft.object_to(
            "That file has nothing to import: "
            "there are no characters or sources under its headings."
        )
    for skill in draft.records["skills"].values():
        chosen = choices.get(f"governs:{key(skill.name)}")
        if chosen and not game.named(Skill, skill.name):
            skill.values["attribute"] = chosen
    if draft.problems:
        return seen
    progress_bar.show("Checking the sheets against the rules")
    seen.action = draft.action()
    savepoint = game.savepoint()
    try:
        played = _dry_run(game, seen)
    except Refusal as refusal:
        draft.explain(refusal)
        return seen
    _describe(seen, game, played, draft)
    game.rewind(savepoint)
    return seen


def save(
    *,
    seat: Membership,
    seen: Preview,
    key: str = "",
    progress_bar: ProgressBar = UNWATCHED,
) -> services.Receipt | None:
    """Save what a preview showed.

    Returns None if nothing would change, so that a repeat leaves no action to undo.
    """
    if not seen.digest:
        return None
    progress_bar.show("Saving the sheets")
    with transaction.atomic():
        campaign = Campaign.objects.select_for_update().get(pk=seat.campaign_id)
        moved_on = campaign.revision != seat.campaign.revision
        if moved_on and _digest(_dry_run(load_game(campaign), seen)) != seen.digest:
            raise Stale(
                "The sheets changed while this file was being read. "
                "Look at the preview again."
            )
        return services.act(seat=seat, values=seen.action, key=key)


def _dry_run(game: Game, seen: Preview) -> Played:
    action = read_action(ruleset_of(game), seen.action)
    return rules.play(game, action, RecordingDice(Random(0)), id="preview")


def _digest(played: Played) -> str:
    if not played.changes:
        return ""
    return sha256(repr(played.changes).encode()).hexdigest()


def _describe(seen: Preview, game: Game, played: Played, draft: Draft) -> None:
    """Fill in the preview from a dry run, whose changes are still in the game."""
    new = [patch.applied_to(None) for patch in played.changes if patch.before is None]
    characters = [record for record in new if isinstance(record, Character)]
    sources = [record for record in new if isinstance(record, Source)]
    skills = [record for record in new if isinstance(record, Skill)]
    counters = [record for record in new if isinstance(record, Counter)]
    new_ids = set()
    for character in characters:
        new_ids.add(character.id)
        seen.added.append((character.name, _sheet_in_words(game, character)))
    for source in sources:
        seen.added.append((source.name, _source_in_words(game, source)))
    for counter in counters:
        seen.added.append((counter.name, _counter_in_words(counter)))
    for skill in skills:
        new_ids.add(skill.id)
        drafted = draft.records["skills"].get(key(skill.name))
        assumed = drafted is None or "attribute" not in drafted.values
        if game.rules.standard_skill(skill.name):
            assumed = False
        seen.new_skills.append(NewSkill(skill.name, skill.attribute, assumed))
    for entry in played.entries:
        if _is_change(entry, new_ids):
            seen.changed.append(_change_in_words(entry))
    seen.attributes = game.attributes()
    seen.digest = _digest(played)
    added = {
        "character": len(characters),
        "source": len(sources),
        "counter": len(counters),
    }
    seen.summary = _summary(game, seen, added)


def _summary(game: Game, seen: Preview, added: dict[str, int]) -> str:
    parts = []
    for noun, how_many in added.items():
        if how_many:
            parts.append(count(how_many, f"new {noun}"))
    if seen.changed:
        parts.append(count(len(seen.changed), "change"))
    skills = len(seen.new_skills)
    if skills == 1:
        parts.append(f"1 new {game.rules.words.skill}")
    elif skills:
        parts.append(f"{skills:,} new {game.rules.words.skills}")
    return listing(parts)


def _is_change(entry: Entry, new_ids: set[str]) -> bool:
    """Whether an entry tells of more than the list of what is added does."""
    if entry.working:
        return True
    if entry.kind in (IMPORT, COUNTER):
        # With no reason, it only announces a new source or a new counter.
        return False
    return (entry.character or entry.skill) not in new_ids


def _change_in_words(entry: Entry) -> tuple[str, str]:
    about = [name for name in (entry.who, entry.subject) if name]
    return ", ".join(about), entry.text


def _sheet_in_words(game: Game, character: Character) -> str:
    standing = []
    if character.npc:
        standing.append("known NPC" if character.known else "hidden NPC")
    if not character.active:
        standing.append(character.status)
    standing += character.conditions
    if character.fee:
        standing.append(_fee_in_words(game, character))
    numbers = []
    for tally in game.rules.character_tallies:
        numbers.append(f"{tally.label} {number(character[tally.name])}")
    for name, value in character.attributes.items():
        numbers.append(f"{name} {number(value)}")
    for counter, value in game.counters_of(character):
        numbers.append(f"{counter.name} {number(value)}")
    skills = [_pool_in_words(game, pool) for pool in game.sheet(character.id).values()]
    parts = [", ".join(part) for part in (standing, numbers, skills) if part]
    return "; ".join(parts) or "an empty sheet"


def _pool_in_words(game: Game, pool: Pool) -> str:
    progress = []
    for tally in game.rules.pool_tallies:
        amount = pool[tally.name]
        if amount and tally.tick:
            progress.append(tally.label)
        elif amount:
            progress.append(f"{amount} {tally.label}")
    text = f"{game.skills[pool.skill].name} {number(pool.level)}"
    if progress:
        text += f" ({', '.join(progress)})"
    return text


def _counter_in_words(counter: Counter) -> str:
    parts = ["hidden counter" if counter.hidden else "counter"]
    if counter.low is not None:
        parts.append(f"from {number(counter.low)}")
    if counter.high is not None:
        parts.append(f"up to {number(counter.high)}")
    if counter.rollable:
        parts.append("can be rolled")
    return ", ".join(parts)


def _source_in_words(game: Game, source: Source) -> str:
    standing = "known" if source.known else "hidden"
    text = f"{standing} source on {game.skills[source.skill].name}"
    if game.rules.graded_sources:
        text += f", levels {source.min_level} to {source.max_level}"
        text += f", obscurity {number(source.obscurity)}"
    if source.fee:
        text += f", {_fee_in_words(game, source)}"
    return text


def _fee_in_words(game: Game, means: Character | Source) -> str:
    counter = game.counters[means.fee_counter]
    return f"fee {means.fee:,} {counter.name} {game.words.a_week}"
