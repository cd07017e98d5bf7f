"""Undo, redo and corrections: each finds its rows, plays them and writes the result.

Callers hold the campaign's lock.
"""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.crypto import salted_hmac

from campaign.ids import new_id
from campaign.ledger import bookkeeping, read, write
from campaign.models import Action, Campaign
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.basics.refusals import Refusal, Stale
from rules.catalogue import write_action
from rules.engine.actions import Correct, Redo, Regrade, Undo
from rules.engine.entries import Played
from rules.history import corrections
from rules.history.corrections import Correction
from rules.history.undo import CORRECTIONS, reverse
from rules.state.game import Game

NOTHING_TO_REDO = "There is nothing to redo. A new action ends the chance."
STALE_PREVIEW = (
    "Something has happened since that preview. Look at the new one before you save."
)


@dataclass
class _StoredRows:
    """A campaign's history, as `bookkeeping` asks for it."""

    campaign: Campaign

    def born_of(self, position: int) -> QuerySet[Action]:
        rows = read.standing(self.campaign).filter(born_of=position)
        return rows.defer("tape").reverse()

    def struck_by(self, position: int) -> QuerySet[Action]:
        rows = self.campaign.actions.filter(struck_by=position)
        return rows.defer("tape").order_by("position")


def undo(campaign: Campaign, game: Game, action: Undo) -> Played:
    latest = read.standing(campaign).defer("tape").reverse()[0]
    if action.action not in (None, latest.ref):
        raise Stale(f"Nothing was undone: the latest action is now “{latest.title}”.")
    swap = bookkeeping.undoing(latest, _StoredRows(campaign))
    leaving = list(swap.leaving)
    leaving.reverse()
    returning = list(swap.returning)
    played, _ = _reverse(campaign, game, action, latest, leaving, returning)
    write.undo(campaign, latest, leaving, returning)
    return played


def redo(campaign: Campaign, game: Game, action: Redo) -> Played:
    undone = read.last_undone(campaign)
    if undone is None:
        if action.action:
            raise Stale(NOTHING_TO_REDO)
        raise Refusal(NOTHING_TO_REDO)
    if action.action not in (None, undone.ref):
        message = f"Nothing was put back: the latest undo is now of “{undone.title}”."
        raise Stale(message)
    rows = campaign.actions.defer("tape").order_by("position")
    subject = rows.get(pk=undone.pk)
    if subject.kind in CORRECTIONS:
        leaving = story_to_retell(campaign, subject.kind, subject.request["action"])
        returning = list(rows.filter(born_of=subject.position))
    else:
        leaving = []
        returning = [subject]
    played, redone = _reverse(campaign, game, action, subject, leaving, returning)
    quiet = corrections.is_quiet(redone)
    write.redo(campaign, subject, leaving, returning, quiet=quiet)
    return played


def _reverse(
    campaign: Campaign,
    game: Game,
    action: Undo | Redo,
    subject: Action,
    leaving: list[Action],
    returning: list[Action],
) -> tuple[Played, Played]:
    """Returns the undo or redo, and the action that it is about.

    Both lists are in the order played.
    """
    rows = list({subject, *leaving, *returning})
    as_played = dict(zip(rows, read.as_played(rows), strict=True))
    played = reverse(
        game,
        action,
        as_played[subject],
        id=new_id(),
        out=[as_played[row] for row in leaving],
        back=[as_played[row] for row in returning],
    )
    write.save(campaign, game, played)
    return played, as_played[subject]


def correct(
    campaign: Campaign, game: Game, action: Correct | Regrade, progress_bar: ProgressBar
) -> Played:
    story = story_to_retell(campaign, action.kind, action.action)
    correction = work_out_correction(campaign, game, action, story, progress_bar)
    corrections.refuse_if_illegal(correction)
    write.save(campaign, game, correction.summary)
    write.retell(campaign, story, correction, progress_bar)
    return correction.summary


def work_out_correction(
    campaign: Campaign,
    game: Game,
    asked: Correct | Regrade,
    rows: list[Action],
    progress_bar: ProgressBar = UNWATCHED,
) -> Correction:
    """Returns what would replace the rows. It changes only `game`, with no lock."""
    story = read.as_played(rows, every_line=True)
    if isinstance(asked, Regrade):
        action = corrections.regrading(game, asked, story[0])
    else:
        action = asked
    if action.revision not in (None, campaign.revision):
        raise Stale(STALE_PREVIEW)
    correction = corrections.correct(
        game,
        action,
        story,
        id=new_id(),
        seed=_seed(campaign),
        regrade=isinstance(asked, Regrade),
        progress_bar=progress_bar,
    )
    correction.summary.kind = asked.kind
    correction.summary.request = write_action(asked)
    return correction


def _seed(campaign: Campaign) -> str:
    """Stays the same until the campaign changes, so a save rolls its preview's dice."""
    moment = f"{campaign.pk} {campaign.revision}"
    return salted_hmac("correction", moment, algorithm="sha256").hexdigest()


def story_to_retell(campaign: Campaign, kind: str, id: str) -> list[Action]:
    """Returns the rows that a correction or a regrade of this action replaces."""
    first = read.find(campaign, id)
    # To regrade a secret check as it is revealed is to regrade the check.
    if kind == "regrade" and first.kind == "reveal":
        first = read.find(campaign, first.request["action"])
    return read.story_from(campaign, first)
