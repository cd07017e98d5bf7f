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
CUT_RUN = (
    "A run of {weeks} goes beyond these dates. "
    "Of that run, only training, levels, projects and counters are told."
)


def audience(view: CampaignView) -> CampaignView:
    """Returns the view that a recap is made from.

    The GM's recap is for everybody, so it has what a player with no character can see.
    """
    if view.gm:
        return CampaignView(view.seat, Viewer())
    return view


def recap(view: CampaignView, first: int, last: int) -> str:
    """Returns the recap of the weeks from `first` to `last`."""
    view = audience(view)
    heading = f"## {escaped(view.campaign.name)}: {_dates(view.game, first, last)}"
    span = spans.of_weeks(view, first, last)
    return "\n\n".join([heading, *paragraphs(view, span)]) + "\n"


def paragraphs(view: CampaignView, span: Span) -> list[str]:
    """Returns all that follows the heading, for any span read for this view."""
    game = view.game
    learning = Learning(game, span)
    characters = by_name(game.characters[id] for id in view.readable)
    written = []
    anybody_learned = False
    for character in characters:
        learned = [] if character.npc else learning.of(character.id)
        if learned:
            anybody_learned = True
        lines = _arrival(span, character) + learned + _fate(span, character)
        if lines:
            written.append(_list_under(f"**{escaped(character.name)}**", lines))
    if span.cuts_a_run:
        written.append(escaped(game.words.fill(CUT_RUN)))
    elif not anybody_learned:
        written.append(_nothing_new(game))
    if changed := _changes_of_rules(game, span):
        written.append(_list_under("### The rules change", changed))
    if close := _close_to_rising(game, characters):
        heading = f"### Close to rising, as of {escaped(game.words.week)} {game.week}"
        written.append(_list_under(heading, close))
    return written


def _list_under(heading: str, lines: list[str]) -> str:
    return "\n- ".join([heading, *lines])


def _dates(game: Game, first: int, last: int) -> str:
    text = f"{game.words.weeks} {first}–{last}"
    if first == last:
        text = f"{game.words.week} {first}"
    if start := game.when(first):
        text += f", from {start}"
    return escaped(text)


def _arrival(span: Span, character: Character) -> list[str]:
    if character.id in span.joined and not character.npc:
        return ["Joins the campaign"]
    return []


def _fate(span: Span, character: Character) -> list[str]:
    before, after = span.statuses.get(character.id, ("", ""))
    if before == after:
        return []
    return [FATES[after]]


def _nothing_new(game: Game) -> str:
    if game.rules.options.party_sheets:
        return "Nobody learned anything new."
    return "Nothing is new on the sheets that this recap may show."


def _changes_of_rules(game: Game, span: Span) -> list[str]:
    if not span.options:
        return []
    return [escaped(text) for text in options_in_words(game, *span.options)]


def _close_to_rising(game: Game, characters: list[Character]) -> list[str]:
    lines = []
    for character in characters:
        if character.npc or not character.active:
            continue
        if skills := _close_skills(game, character):
            lines.append(f"**{escaped(character.name)}**: {'; '.join(skills)}")
    return lines


def _close_skills(game: Game, character: Character) -> list[str]:
    """Returns a phrase for each reason that their skills are close to rising."""
    by_reason: dict[str, list[str]] = defaultdict(list)
    for pool in game.sheet(character.id).values():
        reason = game.rules.close_to_rising(pool)
        if reason and not game.skills[pool.skill].retired:
            by_reason[reason].append(game.skills[pool.skill].name)
    phrases = []
    for reason, names in sorted(by_reason.items()):
        names.sort(key=key)
        phrases.append(f"{listing(map(escaped, names))} ({reason})")
    return phrases
