from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from campaign.hosting import housekeeping
from campaign.models import Action, Campaign, Entry, Invite, Membership, Role, User
from campaign.people import accounts, invites, lifecycle, seating
from rules.basics.refusals import BadInput, Forbidden, Refusal, Stale
from tests.factories import Group, UserFactory

pytestmark = pytest.mark.django_db


@pytest.fixture
def group():
    group = Group()
    group.add("Bill", skills={"Sword": 1})
    group.add("Ted")
    group.add("The Masked Duke", npc=True)
    return group


def do(group, service, by=None, **fields):
    return service(campaign_id=group.id, actor=by or group.gm, **fields)


def link(group, name="", **fields):
    return do(group, invites.invite, character=name and group.character(name).id, **fields)


def seat_of(group, user):
    return Membership.objects.filter(campaign_id=group.id, user=user).first()


def plays(group, user):
    return [group.game.characters[ref].name for ref in seat_of(group, user).characters]


def assert_dead(code):
    with pytest.raises(invites.DeadLink):
        invites.accept(code=code, user=UserFactory())


def test_a_link_seats_one_person_and_is_not_stored(group):
    code, robin = link(group, "Bill"), UserFactory()
    assert code not in str(Invite.objects.values().get())
    assert invites.accept(code=code, user=robin).role == Role.PLAYER
    assert plays(group, robin) == ["Bill"]
    assert_dead(code)


def test_a_link_dies_when_it_expires_or_is_revoked(group):
    expired = link(group)
    Invite.objects.update(expires=timezone.now())
    revoked = link(group)
    do(group, invites.revoke_invite, invite_id=invites.open_invites().get().pk)
    assert_dead(expired)
    assert_dead(revoked)


def test_a_new_link_reseats_a_character_and_touches_no_password(group):
    old, new = group.seat("Bill", "Ted"), UserFactory()
    passwords = list(User.objects.order_by("pk").values_list("password"))
    mislaid = link(group, "Bill")
    invites.accept(code=link(group, "Bill"), user=new)
    assert (plays(group, old), plays(group, new)) == (["Ted"], ["Bill"])
    assert list(User.objects.order_by("pk").values_list("password")) == passwords
    assert_dead(mislaid)


def test_a_player_may_hold_several_characters(group):
    robin = group.seat("Bill")
    invites.accept(code=link(group, "Ted"), user=robin)
    assert plays(group, robin) == ["Bill", "Ted"]


def test_a_link_raises_a_role_and_never_lowers_one(group):
    robin = group.seat()
    assert invites.accept(code=link(group, role="gm"), user=robin).role == Role.CO_GM
    assert invites.accept(code=link(group, "Bill"), user=robin).role == Role.CO_GM
    assert invites.accept(code=link(group, role="co_gm"), user=group.gm).role == Role.GM


def test_a_hidden_character_or_another_campaigns_cannot_be_offered(group):
    other = Group()
    other.add("Stranger")
    seat = seat_of(group, group.seat()).pk
    for ref, why in [(group.character("The Masked Duke").id, "hidden"), (other.character("Stranger").id, "no such")]:
        with pytest.raises(Refusal, match=why):
            do(group, invites.invite, character=ref)
        with pytest.raises(Refusal, match=why):
            do(group, seating.give_character, seat_id=seat, character=ref)


def test_a_link_dies_with_a_character_whose_creation_is_undone(group):
    group.add("Passing Fancy")
    code = link(group, "Passing Fancy")
    group.do("undo")
    assert_dead(code)


def test_a_full_table_refuses_and_makes_no_account(group, monkeypatch):
    monkeypatch.setattr(invites, "MOST_SEATS", 1)
    code = link(group)
    with pytest.raises(Refusal, match="full"):
        invites.accept(code=code, user=User(username="Robin"))
    assert (User.objects.count(), Invite.objects.count()) == (1, 1)


@pytest.mark.django_db(transaction=True)
def test_people_racing_for_one_link_seat_one_and_make_one_account(group):
    code, start = link(group, "Bill"), Barrier(6)

    def race(number):
        start.wait()
        try:
            return invites.accept(code=code, user=User(username=f"racer{number}"))
        except invites.DeadLink:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as racers:
        assert len(list(filter(None, racers.map(race, range(6))))) == 1
    assert (User.objects.count(), Membership.objects.count()) == (2, 2)


def deeds(group):
    """Each change of seats, with the least role that may make it."""
    player, co_gm = (seat_of(group, group.seat(role=role)).pk for role in (Role.PLAYER, Role.CO_GM))
    link(group), link(group, role="co_gm")
    links, bill = dict(Invite.objects.values_list("role", "pk")), group.character("Bill").id
    return [
        (Role.CO_GM, invites.invite, {}),
        (Role.CO_GM, invites.revoke_invite, {"invite_id": links["player"]}),
        (Role.CO_GM, seating.give_character, {"seat_id": player, "character": bill}),
        (Role.CO_GM, seating.take_character, {"seat_id": player, "character": bill}),
        (Role.CO_GM, seating.unseat, {"seat_id": player}),
        (Role.GM, invites.invite, {"role": "gm"}),
        (Role.GM, invites.revoke_invite, {"invite_id": links["co_gm"]}),
        (Role.GM, seating.unseat, {"seat_id": co_gm}),
        (Role.GM, seating.set_role, {"seat_id": player, "role": "co_gm"}),
        (Role.GM, seating.hand_over, {"seat_id": co_gm}),
        (Role.GM, lifecycle.rename, {"name": "New Town"}),
        (Role.GM, lifecycle.delete_campaign, {}),
    ]


@pytest.mark.parametrize("which", range(12))
def test_each_change_needs_its_role_and_refreshes_open_pages(group, which):
    least, service, fields = deeds(group)[which]
    ranks = [Group().gm, group.seat(), group.seat(role=Role.CO_GM), group.gm]
    enough = 2 if least == Role.CO_GM else 3
    revisions = Campaign.objects.filter(pk=group.id).values_list("revision", "public_revision")
    before = revisions.get()
    for person in ranks[:enough]:
        with pytest.raises(Forbidden):
            do(group, service, person, **fields)
    assert revisions.get() == before
    do(group, service, ranks[enough], **fields)
    assert revisions.get() == (before[0] + 1, before[1] + 1)


def test_another_campaigns_seats_and_links_are_out_of_reach(group):
    other = Group()
    seat = seat_of(other, other.seat()).pk
    link(other)
    for service, fields in [
        (seating.unseat, {"seat_id": seat}),
        (seating.hand_over, {"seat_id": seat}),
        (seating.set_role, {"seat_id": seat, "role": "co_gm"}),
        (invites.revoke_invite, {"invite_id": Invite.objects.get().pk}),
    ]:
        with pytest.raises(Stale):
            do(group, service, **fields)


@pytest.mark.parametrize(("service", "fields"), [(seating.unseat, {}), (seating.set_role, {"role": "player"})])
def test_a_co_gm_who_loses_the_role_loses_their_links(group, service, fields):
    robin = group.seat(role=Role.CO_GM)
    code = link(group, by=robin)
    do(group, service, seat_id=seat_of(group, robin).pk, **fields)
    assert_dead(code)


def test_the_gm_cannot_leave_a_campaign_ownerless(group):
    own, robin = seat_of(group, group.gm).pk, group.seat()
    for attempt in [
        lambda: do(group, seating.leave),
        lambda: do(group, seating.unseat, seat_id=own),
        lambda: do(group, seating.set_role, seat_id=own, role="player"),
        lambda: accounts.delete_account(user=group.gm),
    ]:
        with pytest.raises(Refusal, match=r"(?i)hand it over"):
            attempt()
    do(group, seating.hand_over, seat_id=seat_of(group, robin).pk)
    assert seat_of(group, group.gm).role == Role.CO_GM
    do(group, seating.leave)
    assert [(seat.user, seat.role) for seat in Membership.objects.all()] == [(robin, Role.GM)]


def test_the_history_survives_a_deleted_account(group):
    robin = group.seat("Bill", role=Role.CO_GM)
    name, before = robin.username, group.state()
    group.do("check", by=robin, character="Bill", skill="Sword", target=10)
    entries = Entry.objects.count()
    accounts.delete_account(user=robin)
    assert Action.objects.values_list("actor", "actor_name").get(kind="check") == (None, name)
    assert Entry.objects.count() == entries
    group.do("undo")
    assert group.state() == before
    group.assert_verified()


def test_a_name_is_tidied_and_may_not_be_empty(group):
    do(group, lifecycle.rename, name="  New   Town ")
    with pytest.raises(BadInput):
        do(group, lifecycle.rename, name=" ")
    assert Campaign.objects.get().name == "New Town"


def test_a_deleted_campaign_can_be_taken_back_by_its_gm_for_thirty_days(group):
    before, code, co_gm = group.state(), link(group), group.seat(role=Role.CO_GM)
    do(group, lifecycle.delete_campaign)
    assert_dead(code)
    Campaign.objects.update(deleted=timezone.now() - timedelta(days=29, hours=23))
    lifecycle.purge_deleted_campaigns()
    with pytest.raises(Stale):
        do(group, lifecycle.take_back, co_gm)
    do(group, lifecycle.take_back)
    assert group.view().game.characters
    assert group.state() == before


@pytest.mark.django_db(transaction=True)
def test_after_thirty_days_the_server_erases_a_deleted_campaign_and_no_other(group, caplog):
    kept = Group()
    Campaign.objects.filter(pk=group.id).update(deleted=timezone.now() - timedelta(days=30))
    with pytest.raises(Stale):
        do(group, lifecycle.take_back)
    housekeeping.do_chores()
    assert not caplog.records
    assert {row.campaign_id for table in (Action, Entry, Membership) for row in table.objects.all()} == {kept.id}
