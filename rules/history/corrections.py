"""A correction tells the story again from one action on, each later action with the dice that it had."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from rules.basics import limits
from rules.basics.dice import faces_by_label
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.basics.recording_dice import RecordingDice
from rules.basics.refusals import Refusal
from rules.basics.wording import count, key
from rules.catalogue import read_action, write_action
from rules.engine.actions import (
    Action,
    Check,
    Correct,
    Decide,
    GroupCheck,
    PassTime,
    Regrade,
)
from rules.engine.describe_changes import differences
from rules.engine.entries import Entry, Played, trim_headlines
from rules.engine.ruleset import ruleset_of
from rules.history.replaying import (
    as_a_replacement,
    ids_to_keep,
    in_todays_names,
    names_to_ids,
    to_play_again,
)
from rules.history.undo import UNCORRECTABLE, entry_about, take_back
from rules.services import play
from rules.state.game import Game
from rules.state.records import Calendar, Pending


@dataclass
class Correction:
    """The story told again from one action on. It can be saved only if nothing is `illegal`."""

    summary: Played
    # The action that is corrected and those after it, as they were first told.
    story: Sequence[Played]
    # The summary's lines on how the sheets now differ.
    differences: list[Entry] = field(default_factory=list)
    # Each action that still stands, as it now plays.
    replayed: list[Played] = field(default_factory=list)
    # Later actions that can no longer be played, and why: those that the GM has yet to drop, and the others.
    illegal: list[tuple[Played, str]] = field(default_factory=list)
    dropped: list[tuple[Played, str]] = field(default_factory=list)
    # Later runs that now stop elsewhere: as they were, and as they are.
    moved: list[tuple[Played, Played]] = field(default_factory=list)


def correct(
    game: Game,
    action: Correct,
    story: Sequence[Played],
    *,
    id: str,
    seed: str,
    regrade: bool = False,
    progress_bar: ProgressBar = UNWATCHED,
) -> Correction:
    """`story` is the action to correct and those played after it. One seed always rolls the same new dice."""
    original, *later = story
    refuse_uncorrectable(original)
    start = game.savepoint()
    summary = Played(
        id, action.kind, 0, "Correction", write_action(action), [], [], [], secret=False
    )
    correction = Correction(summary, story)
    try:
        today = names_to_ids(game)
        take_back(game, story)
        if action.replacement is not None:
            dice = RecordingDice(
                Random(seed + original.id),
                earlier=original.tape,
                ask=action.real_dice,
                replaying=regrade,
            )
            replacement = read_action(ruleset_of(game), action.replacement)
            replacement, ids = as_a_replacement(game, original, replacement, today)
            if isinstance(replacement, PassTime):
                # It is too late to make anybody a new plan.
                replacement = replacement.model_copy(update={"anyway": True})
            correction.replayed.append(
                play(
                    game,
                    replacement,
                    dice,
                    id=original.id,
                    progress_bar=progress_bar,
                    ids=ids,
                )
            )
        lines = 0
        for played in progress_bar.through(
            "Replaying what followed", later, len(later)
        ):
            lines += _replay(game, played, correction, action, seed)
            limits.keep_within(
                lines, limits.REPLAYED_ENTRIES, "lines of history to replay"
            )
    except Refusal:
        game.rewind(start)
        raise
    verb = (
        "Regraded"
        if regrade
        else "Withdrew"
        if action.replacement is None
        else "Corrected"
    )
    _summarise(game, correction, verb, start)
    return correction


def refuse_uncorrectable(played: Played) -> None:
    if played.kind in UNCORRECTABLE:
        raise Refusal(
            "That entry cannot be corrected. Undo it, or correct the action that it was about.",
            "action",
        )


def _replay(
    game: Game, played: Played, correction: Correction, action: Correct, seed: str
) -> int:
    """Returns how many entries it now makes."""
    keep = action.later_outcomes == "keep"
    try:
        again, earlier = to_play_again(game, played)
        dice = RecordingDice(
            Random(seed + played.id),
            earlier=earlier,
            keep_outcomes=keep,
            replaying=True,
        )
        if isinstance(again, Decide):
            again = _same_choice(game, again, played)
        weeks = weeks_passed(played) if keep else None
        replayed = play(
            game,
            again,
            dice,
            id=played.id,
            weeks_narrated=weeks,
            ids=ids_to_keep(played),
        )
    except Refusal as refusal:
        (correction.dropped if played.id in action.drop else correction.illegal).append(
            (played, refusal.message)
        )
        return 0
    correction.replayed.append(replayed)
    if weeks_passed(replayed) != weeks_passed(played):
        correction.moved.append((played, replayed))
    return len(replayed.entries)


def _same_choice(game: Game, decision: Decide, played: Played) -> Decide:
    """If the die that was kept has been retyped, it is still the one that was kept."""
    settled = next(
        (patch for patch in played.changes if patch.id == decision.pending), None
    )
    now = game.pending.get(decision.pending)
    if not (settled and settled.before and now):
        return decision
    then = Pending(**settled.before)
    old, new = (
        [each.choice for each in ruleset_of(game).choices(question)]
        for question in (then, now)
    )
    if decision.choice in new or decision.choice not in old or len(old) != len(new):
        return decision
    return decision.model_copy(update={"choice": new[old.index(decision.choice)]})


def weeks_passed(played: Played) -> int:
    for record_type, _, before, after in played.changes:
        if record_type == Calendar.record_type and before and after and "week" in after:
            weeks: int = after["week"] - before["week"]
            return weeks
    return 0


def _summarise(game: Game, correction: Correction, verb: str, start: int) -> None:
    """Players are told of a correction only where it alters what they can read."""
    original, *later = correction.story
    again = {played.id: played for played in correction.replayed}
    replacement = again.get(original.id)
    heard = _as_players_read(original) != _as_players_read(replacement)
    # A secret action that becomes an open one goes by its new title.
    named = replacement if heard and original.secret and replacement else original
    entries = [
        entry_about(
            named,
            "correction",
            game.week,
            f"{verb} “{named.title}” in week {original.week}.",
        )
    ]
    entries[0].secret = not heard
    altered = (
        was
        for was in later
        if was.id in again and _as_players_read(was) != _as_players_read(again[was.id])
    )
    if not heard and (first := next(altered, None)):
        named_later = again[first.id] if first.secret else first
        text = f"Corrected “{named_later.title}” in week {first.week}."
        entries.append(entry_about(named_later, "correction", game.week, text))
    for played, why in correction.dropped:
        entries.append(
            entry_about(played, "correction", game.week, f"Dropped “{played.title}”.")
        )
        entries.append(Entry("correction", game.week, why, secret=True))
    correction.differences = list(differences(game, game.changes(start), "correction"))
    for entry in correction.differences:
        # The replayed entries carry the changes of level; these would count them twice.
        entry.level_before = entry.level_after = None
    entries += correction.differences
    trim_headlines(entries)
    summary = correction.summary
    summary.week, summary.entries, summary.secret = (
        game.week,
        entries,
        all(entry.secret for entry in entries),
    )
    # With closed sheets, the differences can reach a player who may not read the action itself.
    if summary.secret or (heard and game.rules.options.party_sheets):
        summary.title = f"{verb} {named.title}"


def _as_players_read(played: Played | None) -> tuple[str, list[Entry]] | None:
    if played is None or played.secret:
        return None
    return played.title, [entry for entry in played.entries if not entry.secret]


def is_quiet(summary: Played) -> bool:
    """Whether the action that this correction replaced still reads the same to players."""
    return summary.entries[0].secret


def refuse_if_illegal(correction: Correction) -> None:
    if correction.illegal:
        reasons = " ".join(
            f"“{played.title}” ({played.id}): {why}"
            for played, why in correction.illegal[:10]
        )
        later = count(len(correction.illegal), "later action")
        raise Refusal(
            f"{later} could no longer be played. Drop what is listed, or cancel. {reasons}",
            "drop",
        )


def as_rolled(game: Game, played: Played) -> Action:
    """An action with the dice that it really had typed in, under today's names: where a correction starts from."""
    refuse_uncorrectable(played)
    action = read_action(ruleset_of(game), played.request).with_dice(
        faces_by_label(played.tape)
    )
    return in_todays_names(game, played, action)


def regrading(game: Game, action: Regrade, played: Played) -> Correct:
    rollers = [entry.character for entry in played.entries if entry.kind == "check"]
    rolled = [key(game.characters[id].name) for id in rollers if id in game.characters]
    if not (
        played.kind in ("check", "group_check", "answer")
        or (played.kind == "decide" and rolled)
    ):
        raise Refusal("Only a check can be regraded.", "action")
    original = as_rolled(game, played)
    if isinstance(original, GroupCheck):
        chosen = [
            key(check.character) == key(action.character or "")
            for check in original.checks
        ]
        if not any(chosen):
            raise Refusal(
                "Say whose check in the group to regrade. An opponent’s outcome follows.",
                "character",
            )
        checks: list[Check] = [
            check.model_copy(update={"outcome": action.outcome}) if regrade else check
            for check, regrade in zip(original.checks, chosen, strict=True)
        ]
        regraded: Action = original.model_copy(update={"checks": checks})
    elif key(action.character or "") in rolled[1:]:
        raise Refusal(
            "Regrade the side that made the check. The opponent’s outcome follows.",
            "character",
        )
    else:
        regraded = original.model_copy(update={"outcome": action.outcome})
    return Correct(action=action.action, replacement=write_action(regraded))
