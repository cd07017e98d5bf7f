"""Undo, redo and corrections: which rows of the history each one works on. Callers hold the campaign's lock."""

from django.utils.crypto import salted_hmac

from campaign.ids import new_id
from campaign.ledger import read, write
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


def undo(campaign: Campaign, game: Game, action: Undo) -> Played:
    rows = read.standing(campaign).defer("tape")
    latest = rows.reverse()[0]
    if action.action not in (None, latest.ref):
        raise Stale(f"Nothing was undone: the latest action is now “{latest.title}”.")
    out, back = [latest], []
    if latest.kind in CORRECTIONS:
        out = list(rows.filter(born_of=latest.position))
        back = list(
            campaign.actions.filter(struck_by=latest.position)
            .defer("tape")
            .order_by("position")
        )
    played, _ = _reverse(campaign, game, action, latest, out, back)
    write.undo(campaign, latest)
    return played


def redo(campaign: Campaign, game: Game, action: Redo) -> Played:
    undone = read.last_undone(campaign)
    if undone is None:
        raise (Stale if action.action else Refusal)(
            "There is nothing to redo. A new action ends the chance."
        )
    if action.action not in (None, undone.ref):
        raise Stale(
            f"Nothing was put back: the latest undo is now of “{undone.title}”."
        )
    rows = campaign.actions.defer("tape").order_by("position")
    subject = rows.get(pk=undone.pk)
    out, back = [], [subject]
    if subject.kind in CORRECTIONS:
        out = story_to_retell(campaign, subject.kind, subject.request["action"])
        back = list(rows.filter(born_of=subject.position))
    played, redone = _reverse(campaign, game, action, subject, out, back)
    write.redo(campaign, subject, out, back, quiet=corrections.is_quiet(redone))
    return played


def _reverse(
    campaign: Campaign,
    game: Game,
    action: Undo | Redo,
    subject: Action,
    out: list[Action],
    back: list[Action],
) -> tuple[Played, Played]:
    """Returns the undo or redo, and the action that it is about."""
    rows = list({subject, *out, *back})
    told = dict(zip(rows, read.as_played(rows), strict=True))
    played = reverse(
        game,
        action,
        told[subject],
        id=new_id(),
        out=[told[row] for row in out],
        back=[told[row] for row in back],
    )
    write.save(campaign, game, played)
    return played, told[subject]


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
    """What a correction would put in the place of these rows. It changes only `game`, and needs no lock."""
    story = read.as_played(rows, every_line=True)
    action = (
        corrections.regrading(game, asked, story[0])
        if isinstance(asked, Regrade)
        else asked
    )
    if action.revision not in (None, campaign.revision):
        raise Stale(
            "Something has happened since that preview. Look at the new one before you save."
        )
    # Fixed until the campaign next changes, so that saving rolls the dice that the preview showed.
    seed = salted_hmac(
        "correction", f"{campaign.pk} {campaign.revision}", algorithm="sha256"
    ).hexdigest()
    regrade = asked.kind == "regrade"
    correction = corrections.correct(
        game,
        action,
        story,
        id=new_id(),
        seed=seed,
        regrade=regrade,
        progress_bar=progress_bar,
    )
    correction.summary.kind, correction.summary.request = (
        asked.kind,
        write_action(asked),
    )
    return correction


def story_to_retell(campaign: Campaign, kind: str, id: str) -> list[Action]:
    first = read.find(campaign, id)
    # To regrade a secret check as it is revealed is to regrade the check.
    if (kind, first.kind) == ("regrade", "reveal"):
        first = read.find(campaign, first.request["action"])
    return read.story_from(campaign, first)
