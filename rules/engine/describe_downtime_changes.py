"""Changes to plans, scheduled weeks, projects and fees, put into words."""

from collections.abc import Iterator

from rules.basics.wording import runs_of
from rules.engine import phrases
from rules.engine.describe_downtime import fee_in_words, plan_in_words, week_in_words
from rules.engine.phrases import SECRET, Sentence
from rules.state.game import Game
from rules.state.records import Booking, Character, Plan, Project, Source

Charging = Character | Source | Project


def plan_sentence(game: Game, before: Plan | None, after: Plan | None) -> Sentence:
    plan = after or before
    assert plan
    student = game.characters.get(plan.character)
    secret = student is None or student.npc
    if after is None:
        return "No plan.", secret
    return f"Plan: {plan_in_words(game, after)}.", secret


def _is_secret(game: Game, record: Booking | Project) -> bool:
    character = game.characters.get(record.character)
    return character is None or character.npc


def booking_sentence(
    game: Game, before: Booking | None, after: Booking | None
) -> Sentence:
    if after is None:
        assert before
        weeks = runs_of(game.words.week, before.weeks)
        text = f"No longer has what was scheduled for {weeks}."
        return text, _is_secret(game, before)
    what = week_in_words(game, after.tasks, away=after.away)
    text = f"Scheduled for {runs_of(game.words.week, after.weeks)}: {what}."
    return text, _is_secret(game, after)


def project_sentences(
    game: Game, before: Project | None, after: Project | None
) -> Iterator[Sentence]:
    if after is None:
        assert before
        yield f"{before.name} is no longer a project.", _is_secret(game, before)
        return
    secret = _is_secret(game, after)
    if before is None:
        yield f"{after.name} stands at {after.progress} of {after.needed}.", secret
        return
    parts = phrases.renamed(before, after)
    parts += phrases.moved("progress", before.progress, after.progress)
    parts += phrases.moved("needed", before.needed, after.needed)
    parts += phrases.moved(f"each {game.words.week}", before.per_week, after.per_week)
    if before.standing and not after.standing:
        parts.append("worked on only when scheduled")
    if after.standing and not before.standing:
        parts.append(f"worked on every {game.words.week}")
    if parts:
        yield f"{after.name}: {', '.join(parts)}.", secret
    yield from fee_sentences(game, before, after, secret=secret)


def fee_sentences(
    game: Game, before: Charging, after: Charging, *, secret: bool
) -> Iterator[Sentence]:
    if (before.fee, before.fee_counter) == (after.fee, after.fee_counter):
        return
    shown = fee_in_words(game, after)
    if shown != fee_in_words(game, before):
        yield f"{after.name} now costs {shown or 'nothing'}.", secret
    if after.fee and not shown:
        counter = game.counters[after.fee_counter].name
        fee = f"{after.fee:,} {counter} {game.words.a_week}"
        yield f"{after.name} costs {fee}.", SECRET
    elif not shown and not fee_in_words(game, before):
        yield f"{after.name} now costs nothing.", SECRET
