"""Undo and corrections. Both work on what was recorded, so no ruleset has code for either."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from rules import limits
from rules.actions import Action, Check, Correct, GroupCheck, Regrade, Undo
from rules.catalogue import read_action, write_action
from rules.dice import TableDice, faces_by_label
from rules.differences import differences
from rules.entries import Entry, Played, trim_headlines
from rules.game import Game
from rules.refusals import Refusal
from rules.renames import OldNames
from rules.services import BEGIN, play
from rules.sheets import Calendar
from rules.words import count, key

# These record what was done to the history. They change nothing themselves, and are never replayed.
UNDO, CORRECTIONS = "undo", ("correct", "regrade")


def take_back(game: Game, actions: Sequence[Played]) -> None:
    """Write back the values from before these actions, which are the latest ones, in the order played."""
    for played in reversed(actions):
        game.apply(change.reversed() for change in played.changes)


def undo(
    game: Game, action: Undo, latest: Played, *, id: str, made: Sequence[Played], replaced: Sequence[Played]
) -> Played:
    """If `latest` is a correction, `made` is what it played and `replaced` is what that stood in for."""
    if latest.kind == BEGIN:
        raise Refusal("There is nothing to undo.")
    take_back(game, [*made, latest])
    for played in replaced:
        game.apply(played.changes)
    entries = _about(latest, UNDO, game.week, f"Took back “{latest.title}”.")
    return Played(id, UNDO, game.week, "Undo", write_action(action), entries, [], [], latest.secret)


def _about(played: Played, kind: str, week: int, text: str) -> list[Entry]:
    """An entry about an action, which reaches only people who could see that action."""
    seen = [entry for entry in played.entries if not entry.secret] or played.entries
    character = seen[0].character if seen and all(entry.character for entry in seen) else ""
    return [Entry(kind, week, text, character, secret=played.secret)]


@dataclass
class Correction:
    """The story told again from one action on. It can be saved only if nothing is `illegal`."""

    summary: Played
    # Each action that still stands, as it now plays.
    replayed: list[Played] = field(default_factory=list)
    # Later actions that can no longer be played, and why: those that the GM has yet to drop, and the others.
    illegal: list[tuple[Played, str]] = field(default_factory=list)
    dropped: list[tuple[Played, str]] = field(default_factory=list)
    # Later runs that now stop elsewhere: as they were, and as they are.
    moved: list[tuple[Played, Played]] = field(default_factory=list)


def correct(game: Game, action: Correct, story: Sequence[Played], *, id: str, seed: str) -> Correction:
    """`story` is the action to correct and all that stand after it. One seed always rolls the same new dice."""
    original, *later = story
    if original.kind in (BEGIN, UNDO, *CORRECTIONS):
        raise Refusal("That entry cannot be corrected. Undo it, or correct the action that it was about.", "action")
    start = game.mark()
    correction = Correction(Played(id, action.kind, 0, "Correction", write_action(action), [], [], [], secret=False))
    try:
        take_back(game, story)
        names = OldNames(game)
        names.move_past(original.changes)
        if action.replacement is not None:
            dice = TableDice(Random(seed + original.id), earlier=original.tape)
            correction.replayed.append(play(game, read_action(game.ruleset, action.replacement), dice, id=original.id))
        lines = 0
        for played in later:
            if played.kind not in CORRECTIONS:
                lines += _replay(game, played, names, correction, action, seed)
                limits.keep_within(lines, limits.REPLAYED_ENTRIES, "lines of history to replay")
                names.move_past(played.changes)
    except Refusal:
        game.rewind(start)
        raise
    _summarise(game, correction, original, action, start)
    return correction


def _replay(game: Game, played: Played, names: OldNames, correction: Correction, action: Correct, seed: str) -> int:
    """Returns how many entries it now makes."""
    keep, shift = action.later_outcomes == "keep", game.week - played.week
    dice = TableDice(Random(seed + played.id), earlier=names.in_tape(played.tape, shift), keep_outcomes=keep)
    try:
        again = read_action(game.ruleset, names.in_request(played.request)).moved(shift)
        replayed = play(game, again, dice, id=played.id, weeks_narrated=weeks_passed(played) if keep else None)
    except Refusal as refusal:
        (correction.dropped if played.id in action.drop else correction.illegal).append((played, refusal.message))
        return 0
    correction.replayed.append(replayed)
    if weeks_passed(replayed) != weeks_passed(played):
        correction.moved.append((played, replayed))
    return len(replayed.entries)


def weeks_passed(played: Played) -> int:
    for change in played.changes:
        if isinstance(change.before, Calendar) and isinstance(change.after, Calendar):
            return change.after.week - change.before.week
    return 0


def _summarise(game: Game, correction: Correction, original: Played, action: Correct, start: int) -> None:
    verb = "Withdrew" if action.replacement is None else "Corrected"
    entries = _about(original, "correction", game.week, f"{verb} “{original.title}” in week {original.week}.")
    for played, why in correction.dropped:
        entries += _about(played, "correction", game.week, f"Dropped “{played.title}”.")
        entries.append(Entry("correction", game.week, why, secret=True))
    for entry in differences(game, game.changes(start), "correction"):
        # The replayed entries carry the changes of level; these would count them twice.
        entry.level_before = entry.level_after = None
        entries.append(entry)
    trim_headlines(entries)
    summary = correction.summary
    summary.week, summary.entries, summary.secret = game.week, entries, all(entry.secret for entry in entries)
    # With closed sheets, the differences can reach a player who may not read the action itself.
    if not original.secret and game.rules.options.party_sheets:
        summary.title = f"{verb} {original.title}"


def refuse_if_illegal(correction: Correction) -> None:
    if correction.illegal:
        reasons = " ".join(f"“{played.title}” ({played.id}): {why}" for played, why in correction.illegal[:10])
        later = count(len(correction.illegal), "later action")
        raise Refusal(f"{later} could no longer be played. Drop what is listed, or cancel. {reasons}", "drop")


def as_rolled(game: Game, played: Played) -> Action:
    """An action with the dice that it really had typed in: where a correction starts from."""
    return read_action(game.ruleset, played.request).with_dice(faces_by_label(played.tape))


def regrading(game: Game, action: Regrade, played: Played) -> Correct:
    rolled = [key(entry.who) for entry in played.entries if entry.kind == "check"]
    if not (played.kind in ("check", "group_check", "answer") or (played.kind == "decide" and rolled)):
        raise Refusal("Only a check can be regraded.", "action")
    original = as_rolled(game, played)
    if isinstance(original, GroupCheck):
        chosen = [key(check.character) == key(action.character or "") for check in original.checks]
        if not any(chosen):
            raise Refusal("Say whose check in the group to regrade. An opponent's outcome follows.", "character")
        checks: list[Check] = [
            check.model_copy(update={"outcome": action.outcome}) if regrade else check
            for check, regrade in zip(original.checks, chosen, strict=True)
        ]
        regraded: Action = original.model_copy(update={"checks": checks})
    elif key(action.character or "") in rolled[1:]:
        raise Refusal("Regrade the side that made the check. The opponent's outcome follows.", "character")
    else:
        regraded = original.model_copy(update={"outcome": action.outcome})
    return Correct(action=action.action, replacement=write_action(regraded))
