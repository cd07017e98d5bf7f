"""Every change to a campaign comes through here: lock, load, play, and write once."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from django.db import IntegrityError, transaction
from django.http import Http404
from django.utils import timezone

from campaign import once, selectors
from campaign.access import CampaignView, seat_of, viewer_of
from campaign.ids import new_id
from campaign.ledger import revise, write
from campaign.ledger.state import load_game, lock_and_load_game
from campaign.models import Action, Campaign, Membership, Role, User
from campaign.pins import as_first_saved, follow_pins
from campaign.selectors import ActionReport
from rules import services as rules
from rules.basics.fields import Model, Name, read
from rules.basics.progress_bars import UNWATCHED, ProgressBar
from rules.basics.recording_dice import RecordingDice
from rules.basics.refusals import BadInput, Refusal
from rules.basics.wording import listing
from rules.catalogue import read_action
from rules.engine import actions
from rules.engine.entries import Played
from rules.engine.names import Ids
from rules.history.corrections import Correction
from rules.state.game import Game
from rules.state.records import Character
from rules.systems import RULESETS


class NewCampaign(Model):
    name: Name
    ruleset: str
    options: dict[str, Any] | None = None


@dataclass
class Receipt:
    """What an action did, and the campaign afterwards, as the asker may see them."""

    told: ActionReport
    view: CampaignView


class CorrectionPreview(NamedTuple):
    """A correction, the revision to save it against, and the rows that it replaces."""

    correction: Correction
    revision: int
    story: list[Action]


@transaction.atomic
def start_campaign(*, user: User, values: object) -> Membership:
    wanted = read(NewCampaign, values)
    if wanted.ruleset not in RULESETS:
        raise BadInput({"ruleset": f"Choose {listing(RULESETS, 'or')}."})
    ruleset = RULESETS[wanted.ruleset]
    game, played = rules.begin(ruleset, wanted.options or {}, id=new_id())
    campaign = Campaign.objects.create(name=wanted.name, ruleset=wanted.ruleset)
    write.write_state(campaign, game.changes(), public=True)
    write.append(campaign, played, actor=user)
    return Membership.objects.create(campaign=campaign, user=user, role=Role.GM)


def act(
    *,
    seat: Membership,
    values: object,
    key: str = "",
    ask: bool = False,
    random: Random | None = None,
    vet: Callable[[Game], None] | None = None,
    pins: Ids | None = None,
    progress_bar: ProgressBar = UNWATCHED,
) -> Receipt:
    """Applies one action, whole or not at all.

    A `key` that this person has used before gets the first receipt again. With `ask`, a
    check made with real dice asks for any further die instead of rolling it, and an
    action that would change nothing is refused. `vet` may refuse first, given the game
    as the asker sees it. `pins` are the ids behind the names that a page supplied.
    """
    sent = read_action(RULESETS[seat.campaign.ruleset], values)
    rules.refuse_unless_allowed(viewer_of(seat), sent)
    try:
        with progress_bar, transaction.atomic():
            seat, game = _lock(seat)
            before = CampaignView.of(seat, game)
            action = sent
            if pins:
                action = follow_pins(sent, pins, before.game)
            if vet:
                vet(before.game)
            dice = RecordingDice(random or Random(), ask=ask)
            played = _apply(seat, game, action, dice, progress_bar)
            write.append(
                seat.campaign,
                played,
                actor=seat.user,
                key=once.stored_key(seat.user, key),
                progress_bar=progress_bar,
            )
    except (Refusal, IntegrityError):
        # A repeat is either refused by the rules or caught by the key's index, so the
        # usual case needs no look-up.
        if first := saved_under(seat, key):
            return _first_receipt(seat, first, sent, pins or {})
        raise
    view = CampaignView.of(seat, game)
    report = ActionReport(
        id=played.id,
        kind=played.kind,
        title=played.title,
        week=played.week,
        fate=Action.Fate.STANDING,
        secret=played.secret,
        actor=seat.user.username,
        created=timezone.now(),
        entries=selectors.may_see(view, played.entries),
    )
    return Receipt(report, view)


def saved_under(seat: Membership, key: str) -> Action | None:
    """Returns the action that this person has already made here with this key."""
    if not key:
        return None
    rows = once.actions_with(seat.user, key).filter(campaign_id=seat.campaign_id)
    return rows.only("ref", "request", "names").first()


def _lock(seat: Membership) -> tuple[Membership, Game]:
    """Locks the campaign, and returns the seat and the game as they then are."""
    if game := lock_and_load_game(seat.campaign):
        return seat, game
    locked = Campaign.objects.select_for_update()
    campaign = locked.filter(pk=seat.campaign_id, deleted=None).first()
    if campaign is None:
        raise Http404
    # Every change of seats moves the revision.
    if campaign.revision != seat.campaign.revision:
        seat = seat_of(seat.user, campaign.pk)
    seat.campaign = campaign
    return seat, load_game(campaign)


def _apply(
    seat: Membership,
    game: Game,
    action: actions.Action,
    dice: RecordingDice,
    progress_bar: ProgressBar,
) -> Played:
    campaign = seat.campaign
    viewer = viewer_of(seat)
    rules.refuse_unless_allowed(viewer, action)
    if dice.asks and isinstance(action, actions.Regrade):
        _refuse_the_same_outcome(CampaignView.of(seat, game), action)
    match action:
        case actions.Undo():
            return revise.undo(campaign, game, action)
        case actions.Redo():
            return revise.redo(campaign, game, action)
        case actions.Correct() | actions.Regrade():
            return revise.correct(campaign, game, action, progress_bar)
    options = game.rules.options
    played = rules.play(
        game, action, dice, id=new_id(), viewer=viewer, progress_bar=progress_bar
    )
    if dice.asks:
        if isinstance(action, actions.SetOptions) and game.rules.options == options:
            raise Refusal("Those are the rules already, so there is nothing to save.")
        if isinstance(action, actions.SetPlan) and not played.changes:
            raise Refusal("That is the plan already, so there is nothing to save.")
    write.save(campaign, game, played)
    return played


def _refuse_the_same_outcome(view: CampaignView, regrade: actions.Regrade) -> None:
    character = view.game.named(Character, regrade.character or "")
    report = selectors.report(view, regrade.action)
    if not character or not report or report.fate != Action.Fate.STANDING:
        return
    for entry in report.entries:
        theirs = entry.kind == "check" and entry.character == character.id
        if theirs and entry.outcome == regrade.outcome:
            raise Refusal("That is the outcome already, so there is nothing to save.")


def preview_correction(
    *, seat: Membership, values: object, progress_bar: ProgressBar = UNWATCHED
) -> CorrectionPreview:
    """Returns what a `correct` action would do.

    Nothing is written, and play goes on during a long replay.
    """
    action = read(actions.Correct, values)
    with transaction.atomic():
        seat, game = _lock(seat)
        rules.refuse_unless_allowed(viewer_of(seat), action)
        story = revise.story_to_retell(seat.campaign, action.kind, action.action)
    campaign = seat.campaign
    correction = revise.work_out_correction(campaign, game, action, story, progress_bar)
    return CorrectionPreview(correction, campaign.revision, story)


def _first_receipt(
    seat: Membership, first: Action, action: actions.Action, pins: Ids
) -> Receipt:
    view = CampaignView.of(seat_of(seat.user, seat.campaign_id))
    report = selectors.report_of_row(view, first.pk)
    if first.request != as_first_saved(action, pins, first.names) or report is None:
        raise once.KeyReused(
            "That Idempotency-Key has been used for a different action."
        )
    return Receipt(report, view)
