"""A correction replaces one action, and replays each later one with its own dice."""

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
from rules.engine.names import Ids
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

ROLLS = ("check", "group_check", "answer", "push")


@dataclass
class Correction:
    """The actions replayed from one on. It is saved only if nothing is `illegal`."""

    summary: Played
    # The action that is corrected and those after it, as they were first played.
    story: Sequence[Played]
    # The summary's lines on how the sheets now differ.
    differences: list[Entry] = field(default_factory=list)
    # Each action that still stands, as it now plays.
    replayed: list[Played] = field(default_factory=list)
    # Later actions that can no longer be played, and why. The GM has yet to drop them.
    illegal: list[tuple[Played, str]] = field(default_factory=list)
    # The same, for those that the GM has dropped.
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
    """Correct the first action in `story`, and replay those that came after it.

    One seed always rolls the same new dice.
    """
    original, *later = story
    refuse_uncorrectable(original)
    start = game.savepoint()
    correction = Correction(_blank_summary(action, id), story)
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
            typed = read_action(ruleset_of(game), action.replacement)
            replacement = _replace(game, original, typed, today, dice, progress_bar)
            correction.replayed.append(replacement)
        lines = 0
        step = "Replaying what followed"
        most = limits.REPLAYED_ENTRIES
        for played in progress_bar.through(step, later, len(later)):
            lines += _replay(game, played, correction, action, seed)
            limits.keep_within(lines, most, "lines of history to replay")
    except Refusal:
        game.rewind(start)
        raise
    _summarise(game, correction, _verb(action, regrade), start)
    return correction


def refuse_uncorrectable(played: Played) -> None:
    if played.kind in UNCORRECTABLE:
        instead = "Undo it, or correct the action that it was about."
        raise Refusal(f"That entry cannot be corrected. {instead}", "action")


def _replace(
    game: Game,
    original: Played,
    typed: Action,
    today: Ids,
    dice: RecordingDice,
    progress_bar: ProgressBar,
) -> Played:
    """Play what the GM typed in place of the original."""
    action, ids = as_a_replacement(game, original, typed, today)
    if isinstance(action, PassTime):
        # It is too late to make anybody a new plan.
        action = action.model_copy(update={"anyway": True})
    return play(game, action, dice, id=original.id, progress_bar=progress_bar, ids=ids)


def _replay(
    game: Game, played: Played, correction: Correction, action: Correct, seed: str
) -> int:
    """Replay a later action into the correction. Returns how many entries it makes."""
    keep_outcomes = action.later_outcomes == "keep"
    try:
        replayed = _play_again(game, played, seed, keep_outcomes)
    except Refusal as refusal:
        if played.id in action.drop:
            correction.dropped.append((played, refusal.message))
        else:
            correction.illegal.append((played, refusal.message))
        return 0
    correction.replayed.append(replayed)
    if weeks_passed(replayed) != weeks_passed(played):
        correction.moved.append((played, replayed))
    return len(replayed.entries)


def _play_again(game: Game, played: Played, seed: str, keep_outcomes: bool) -> Played:
    action, tape = to_play_again(game, played)
    if isinstance(action, Decide):
        action = _same_choice(game, action, played)
    random = Random(seed + played.id)
    dice = RecordingDice(
        random, earlier=tape, keep_outcomes=keep_outcomes, replaying=True
    )
    weeks = weeks_passed(played) if keep_outcomes else None
    ids = ids_to_keep(played)
    return play(game, action, dice, id=played.id, weeks_narrated=weeks, ids=ids)


def _same_choice(game: Game, decision: Decide, played: Played) -> Decide:
    """If the die that was kept has been retyped, it is still the one that was kept."""
    then = _question_as_it_was(played, decision.pending)
    now = game.pending.get(decision.pending)
    if then is None or now is None:
        return decision
    rules = ruleset_of(game)
    old = [offered.choice for offered in rules.choices(then)]
    new = [offered.choice for offered in rules.choices(now)]
    if decision.choice in new or decision.choice not in old or len(old) != len(new):
        return decision
    return decision.model_copy(update={"choice": new[old.index(decision.choice)]})


def _question_as_it_was(played: Played, id: str) -> Pending | None:
    for patch in played.changes:
        if patch.id == id and patch.before:
            return Pending(**patch.before)
    return None


def weeks_passed(played: Played) -> int:
    for record_type, _, before, after in played.changes:
        if record_type == Calendar.record_type and before and after and "week" in after:
            weeks: int = after["week"] - before["week"]
            return weeks
    return 0


def _blank_summary(action: Correct, id: str) -> Played:
    return Played(
        id=id,
        kind=action.kind,
        week=0,
        title="Correction",
        request=write_action(action),
        entries=[],
        tape=[],
        changes=[],
        secret=False,
    )


def _verb(action: Correct, regrade: bool) -> str:
    if regrade:
        return "Regraded"
    if action.replacement is None:
        return "Withdrew"
    return "Corrected"


def _summarise(game: Game, correction: Correction, verb: str, start: int) -> None:
    """Fill in the summary. Players hear only of what alters something they can read."""
    original, *later = correction.story
    again = {played.id: played for played in correction.replayed}
    replacement = again.get(original.id)
    heard = _as_players_read(original) != _as_players_read(replacement)
    named = original
    if heard and original.secret and replacement:
        # A secret action that becomes an open one goes by its new title.
        named = replacement
    text = f"{verb} “{named.title}” {game.words.during_week(original.week)}."
    opening = entry_about(named, "correction", game.week, text)
    opening.secret = not heard

    entries = [opening]
    if not heard:
        entries += _first_that_players_notice(game, later, again)
    for played, why in correction.dropped:
        text = f"Dropped “{played.title}”."
        entries.append(entry_about(played, "correction", game.week, text))
        entries.append(Entry("correction", game.week, why, secret=True))
    correction.differences = list(differences(game, game.changes(start), "correction"))
    for entry in correction.differences:
        # The replayed entries carry the changes of level; these would count them twice.
        entry.level_before = entry.level_after = None
    entries += correction.differences
    trim_headlines(entries)

    summary = correction.summary
    summary.week = game.week
    summary.entries = entries
    summary.secret = all(entry.secret for entry in entries)
    # With closed sheets, the differences can reach a player who may not read the action
    # itself, so the title does not name it.
    if summary.secret or (heard and game.rules.options.party_sheets):
        summary.title = f"{verb} {named.title}"


def _first_that_players_notice(
    game: Game, later: list[Played], again: dict[str, Played]
) -> list[Entry]:
    """An entry about the first later action that now reads differently, if any does."""
    for was in later:
        now = again.get(was.id)
        if now is None or _as_players_read(was) == _as_players_read(now):
            continue
        named = now if was.secret else was
        text = f"Corrected “{named.title}” {game.words.during_week(was.week)}."
        return [entry_about(named, "correction", game.week, text)]
    return []


def _as_players_read(played: Played | None) -> tuple[str, list[Entry]] | None:
    if played is None or played.secret:
        return None
    return played.title, [entry for entry in played.entries if not entry.secret]


def is_quiet(summary: Played) -> bool:
    """Whether the action that a correction replaced still reads the same to players."""
    return summary.entries[0].secret


def refuse_if_illegal(correction: Correction) -> None:
    if not correction.illegal:
        return
    later = count(len(correction.illegal), "later action")
    message = f"{later} could no longer be played. Drop what is listed, or cancel."
    for played, why in correction.illegal[:10]:
        message += f" “{played.title}” ({played.id}): {why}"
    raise Refusal(message, "drop")


def as_rolled(game: Game, played: Played) -> Action:
    """The action with the dice that it had typed in, under today's names.

    A correction starts from this.
    """
    refuse_uncorrectable(played)
    action = read_action(ruleset_of(game), played.request)
    action = action.with_dice(faces_by_label(played.tape))
    return in_todays_names(game, played, action)


def regrading(game: Game, action: Regrade, played: Played) -> Correct:
    """The correction that gives a check another outcome and keeps its dice."""
    rollers = _rollers(game, played)
    kept_a_die = played.kind == "decide" and rollers
    if played.kind not in ROLLS and not kept_a_die:
        raise Refusal("Only a check can be regraded.", "action")
    original = as_rolled(game, played)
    whose = key(action.character or "")
    if isinstance(original, GroupCheck):
        regraded = _regrade_in_group(original, whose, action.outcome)
    elif whose in rollers[1:]:
        why = "The opponent’s outcome follows."
        raise Refusal(f"Regrade the side that made the check. {why}", "character")
    else:
        regraded = original.model_copy(update={"outcome": action.outcome})
    return Correct(action=action.action, replacement=write_action(regraded))


def _rollers(game: Game, played: Played) -> list[str]:
    """The key of each name that made a check in this action, with the asker's first."""
    names = []
    for entry in played.entries:
        if entry.kind == "check" and entry.character in game.characters:
            names.append(key(game.characters[entry.character].name))
    return names


def _regrade_in_group(group: GroupCheck[Check], whose: str, outcome: str) -> Action:
    if all(key(check.character) != whose for check in group.checks):
        why = "An opponent’s outcome follows."
        raise Refusal(f"Say whose check in the group to regrade. {why}", "character")
    checks = []
    for check in group.checks:
        if key(check.character) == whose:
            check = check.model_copy(update={"outcome": outcome})
        checks.append(check)
    return group.model_copy(update={"checks": checks})
