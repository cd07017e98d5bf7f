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
from rules.basics.dice import RecordingDice
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.basics.refusals import Refusal, Stale
from rules.basics.wording import count, key, listing, number
from rules.catalogue import read_action
from rules.editing.imports import IMPORT
from rules.engine.entries import Entry, Played
from rules.engine.ruleset import ruleset_of
from rules.state.game import Game
from rules.state.records import Character, Pool, Skill, Source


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
    # Stands for the changes, so that what is saved is what was shown. Empty if there are none.
    digest: str = ""


def preview(
    game: Game,
    content: bytes,
    choices: Mapping[str, str],
    progress_bar: ProgressBar = UNWATCHED,
) -> Preview:
    """Raises a `Refusal` if the file cannot be read at all. The game is left as it was."""
    draft = Draft(progress_bar)
    progress_bar.show("Opening the file")
    seen = Preview(
        read_file(content, game, choices, draft), draft.skipped, draft.problems
    )
    if not (draft.problems or any(draft.lines.values())):
        draft.object_to(
            "That file has nothing to import: there are no characters or sources under its headings."
        )
    for line in draft.lines["skills"].values():
        chosen = choices.get(f"governs:{key(line.name)}")
        if chosen and not game.named(Skill, line.name):
            line.values["attribute"] = chosen
    if draft.problems:
        return seen
    progress_bar.show("Checking the sheets against the rules")
    seen.action, savepoint = draft.action(), game.savepoint()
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
    """None if there is nothing to change: a repeat then leaves no action for undo to stumble on."""
    if not seen.digest:
        return None
    progress_bar.show("Saving the sheets")
    with transaction.atomic():
        campaign = Campaign.objects.select_for_update().get(pk=seat.campaign_id)
        if (
            campaign.revision != seat.campaign.revision
            and _digest(_dry_run(load_game(campaign), seen)) != seen.digest
        ):
            raise Stale(
                "The sheets changed while this file was being read. Look at the preview again."
            )
        return services.act(seat=seat, values=seen.action, key=key)


def _dry_run(game: Game, seen: Preview) -> Played:
    return rules.play(
        game,
        read_action(ruleset_of(game), seen.action),
        RecordingDice(Random(0)),
        id="preview",
    )


def _digest(played: Played) -> str:
    return sha256(repr(played.changes).encode()).hexdigest() if played.changes else ""


def _describe(seen: Preview, game: Game, played: Played, draft: Draft) -> None:
    new = [patch.applied_to(None) for patch in played.changes if patch.before is None]
    characters = [each for each in new if isinstance(each, Character)]
    sources = [each for each in new if isinstance(each, Source)]
    skills = [each for each in new if isinstance(each, Skill)]
    seen.added = [(each.name, _sheet_in_words(game, each)) for each in characters]
    seen.added += [(each.name, _source_in_words(game, each)) for each in sources]
    seen.attributes, seen.digest = game.attributes(), _digest(played)
    for skill in skills:
        line = draft.lines["skills"].get(key(skill.name))
        seen.new_skills.append(
            NewSkill(
                skill.name, skill.attribute, not (line and "attribute" in line.values)
            )
        )
    fresh = {each.id for each in characters} | {each.id for each in skills}
    told = [
        entry
        for entry in played.entries
        if entry.working or (entry.character or entry.skill) not in fresh
    ]
    seen.changed = [_change_in_words(entry) for entry in told if _is_change(entry)]
    words = game.rules.words
    kinds = (
        (characters, "new character"),
        (sources, "new source"),
        (seen.changed, "change"),
    )
    parts = [count(len(group), noun) for group, noun in kinds if group]
    parts += (
        [f"{len(skills):,} new {words.skill if len(skills) == 1 else words.skills}"]
        if skills
        else []
    )
    seen.summary = listing(parts)


def _is_change(entry: Entry) -> bool:
    """A new source has its line among what is added, and the entry that says so gives no reason."""
    return bool(entry.working) or entry.kind != IMPORT


def _change_in_words(entry: Entry) -> tuple[str, str]:
    return ", ".join(filter(None, (entry.who, entry.subject))), entry.text


def _sheet_in_words(game: Game, character: Character) -> str:
    rules = game.rules
    standing = (
        [("known NPC" if character.known else "hidden NPC")] if character.npc else []
    )
    standing += [] if character.active else [character.status]
    numbers = [
        f"{tally.label} {number(character[tally.name])}"
        for tally in rules.character_tallies
    ]
    numbers += [
        f"{name} {number(value)}" for name, value in character.attributes.items()
    ]
    skills = [_pool_in_words(game, pool) for pool in game.sheet(character.id).values()]
    return (
        "; ".join(", ".join(part) for part in (standing, numbers, skills) if part)
        or "an empty sheet"
    )


def _pool_in_words(game: Game, pool: Pool) -> str:
    tallies = [tally for tally in game.rules.pool_tallies if pool[tally.name]]
    progress = ", ".join(
        tally.label if tally.tick else f"{pool[tally.name]} {tally.label}"
        for tally in tallies
    )
    return f"{game.skills[pool.skill].name} {number(pool.level)}{f' ({progress})' if progress else ''}"


def _source_in_words(game: Game, source: Source) -> str:
    graded = f", levels {source.min_level} to {source.max_level}, obscurity {number(source.obscurity)}"
    about = f"{'known' if source.known else 'hidden'} source on {game.skills[source.skill].name}"
    return about + (graded if game.rules.graded_sources else "")
