"""A span of play in a few lines of Markdown, for the group's chat."""

from collections import defaultdict

from campaign import spans
from campaign.access import CampaignView
from campaign.exports.learning import Learning
from campaign.exports.markdown import escaped
from rules.basics.wording import key, listing
from rules.engine.describe_changes import options_in_words
from rules.history.spans import Span
from rules.state.game import Game, by_name
from rules.state.records import Character
from rules.state.visibility import Viewer

FATES = {"active": "Is back in play", "retired": "Has retired", "dead": "Has died"}
CUT_RUN = "A run of weeks goes beyond these dates. Of that run, only training and levels are told."


def audience(view: CampaignView) -> CampaignView:
    """The GM's recap is for everybody, so it is made from what a player with no character of their own could see."""
    return CampaignView(view.seat, Viewer()) if view.gm else view


def recap(view: CampaignView, first: int, last: int) -> str:
    view = audience(view)
    heading = f"## {escaped(view.campaign.name)}: {_dates(view.game, first, last)}"
    return (
        "\n\n".join([heading, *paragraphs(view, spans.of_weeks(view, first, last))])
        + "\n"
    )


def paragraphs(view: CampaignView, span: Span) -> list[str]:
    """All that follows the heading, for any span that was read for this table."""
    game, learning = view.game, Learning(view.game, span)
    people = by_name(game.characters[id] for id in view.readable)
    told, anybody_learned = [], False
    for character in people:
        learned = [] if character.npc else learning.of(character.id)
        anybody_learned |= bool(learned)
        if lines := _arrival(span, character) + learned + _fate(span, character):
            told.append(_list_under(f"**{escaped(character.name)}**", lines))
    if span.cuts_a_run:
        told.append(CUT_RUN)
    elif not anybody_learned:
        told.append(_nothing_new(game))
    if changed := _changes_of_rules(game, span):
        told.append(_list_under("### The rules change", changed))
    if close := [line for character in people if (line := _close(game, character))]:
        told.append(_list_under(f"### Close to rising, as of week {game.week}", close))
    return told


def _list_under(heading: str, lines: list[str]) -> str:
    return "\n- ".join([heading, *lines])


def _dates(game: Game, first: int, last: int) -> str:
    weeks = f"week {first}" if first == last else f"weeks {first}–{last}"
    start = game.date_of(first)
    return f"{weeks}, from {start.day} {start:%B} {start.year}" if start else weeks


def _arrival(span: Span, character: Character) -> list[str]:
    if character.id in span.joined and not character.npc:
        return ["Joins the campaign"]
    return []


def _fate(span: Span, character: Character) -> list[str]:
    before, after = span.statuses.get(character.id, ("", ""))
    return [FATES[after]] if before != after else []


def _nothing_new(game: Game) -> str:
    if game.rules.options.party_sheets:
        return "Nobody learned anything new."
    return "Nothing is new on the sheets that this recap may show."


def _changes_of_rules(game: Game, span: Span) -> list[str]:
    if not span.options:
        return []
    return [escaped(text) for text in options_in_words(game, *span.options)]


def _close(game: Game, character: Character) -> str:
    if character.npc or not character.active:
        return ""
    near: dict[str, list[str]] = defaultdict(list)
    for pool in game.sheet(character.id).values():
        if (why := game.rules.close_to_rising(pool)) and not game.skills[
            pool.skill
        ].retired:
            near[why].append(game.skills[pool.skill].name)
    parts = [
        f"{listing(map(escaped, sorted(skills, key=key)))} ({why})"
        for why, skills in sorted(near.items())
    ]
    return f"**{escaped(character.name)}**: {'; '.join(parts)}" if parts else ""
