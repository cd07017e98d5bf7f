"""Streams, against the real server."""

import asyncio

import pytest
from django.test import Client

from campaign.access import seat_of
from campaign.live import streams
from campaign.live.watch import Watch, look
from campaign.models import Campaign, Role, User
from campaign.people import accounts, lifecycle, seating
from tests.campaign.live.listener import END, LOOK
from tests.factories import Group, UserFactory
from tests.support.loops import run_async

CLIMB = {"character": "Bill", "skill": "Climb", "target": 10}


@pytest.fixture
def group(transactional_db):
    group = Group()
    group.add("Bill", skills={"Climb": 2})
    group.player = group.seat("Bill")
    return group


def assert_heard_nothing(group, *listening):
    """Ends the campaign's streams. Events come in order, so any that was sent would come before the end."""
    lifecycle.delete_campaign(campaign_id=group.id, actor=group.gm)
    assert {stream.next() for stream in listening} == {END}


def test_a_check_reaches_every_open_page_of_its_campaign_and_no_other(group, listen):
    elsewhere = Group()
    gm, player, outsider = listen(group, group.gm), listen(group, group.player), listen(elsewhere, elsewhere.gm)
    group.do("check", **CLIMB)
    assert (gm.next(), player.next()) == (LOOK, LOOK)
    assert_heard_nothing(elsewhere, outsider)


def as_players(group, listen):
    return listen(group, group.player), listen(group, group.gm, f"?as={group.character('Bill').id}")


def test_a_secret_check_wakes_the_gm_but_not_a_player_or_the_view_as_one(group, listen):
    gm, (player, preview) = listen(group, group.gm), as_players(group, listen)
    group.do("check", secret=True, **CLIMB)
    assert gm.next() == LOOK
    assert_heard_nothing(group, player, preview)


def test_revealing_a_secret_wakes_a_player_and_the_view_as_one(group, listen):
    secret = group.do("check", secret=True, **CLIMB)
    player, preview = as_players(group, listen)
    group.do("reveal", action=secret.id)
    assert (player.next(), preview.next()) == (LOOK, LOOK)


def test_a_stream_asks_not_to_be_buffered_or_kept(group, listen):
    headers = listen(group, group.player).reply.headers
    assert (headers["Content-Type"], headers["X-Accel-Buffering"]) == ("text/event-stream", "no")
    assert "no-store" in headers["Cache-Control"]


def test_only_a_get_from_a_seat_opens_a_stream(group, server, cookies_for):
    path = f"{group.url}events/"
    with server.client() as nobody, server.client(cookies=cookies_for(UserFactory())) as outsider:
        assert (nobody.get(path).status_code, outsider.get(path).status_code) == (302, 404)
    with server.client(cookies=cookies_for(group.gm)) as gm:
        assert gm.head(path).status_code == 200
        assert gm.post(path, headers={"X-CSRFToken": "t" * 32}).text.strip() == LOOK


def unseat(group, seat, cookies):
    seating.unseat(campaign_id=group.id, actor=group.gm, seat_id=seat.pk)


def demote(group, seat, cookies):
    seating.set_role(campaign_id=group.id, actor=group.gm, seat_id=seat.pk, role=Role.PLAYER)


def delete_the_campaign(group, seat, cookies):
    lifecycle.delete_campaign(campaign_id=group.id, actor=group.gm)


def sign_out(group, seat, cookies):
    browser = Client()
    browser.cookies.load(cookies)
    browser.post("/accounts/logout/")


def sign_out_everywhere(group, seat, cookies):
    accounts.sign_out_everywhere(user=seat.user)


def change_password(group, seat, cookies):
    seat.user.set_password("another long walk to the harbour")
    seat.user.save()


def delete_the_account(group, seat, cookies):
    accounts.delete_account(user=seat.user)


def deactivate(group, seat, cookies):
    User.objects.filter(pk=seat.user_id).update(is_active=False)


ENDINGS = [unseat, demote, delete_the_campaign, sign_out, sign_out_everywhere, change_password]


@pytest.mark.parametrize("lose_the_right", [*ENDINGS, delete_the_account, deactivate])
def test_a_stream_ends_with_the_right_to_it_and_tells_of_nothing_later(group, listen, cookies_for, lose_the_right):
    helper = group.seat(role=Role.CO_GM)
    cookies = cookies_for(helper)
    stream = listen(group, helper, cookies=cookies)
    lose_the_right(group, seat_of(helper, group.id), cookies)
    Campaign.objects.update(revision=999)
    assert stream.next() == END


def test_signing_out_ends_that_browsers_stream_even_at_a_quiet_table(group, listen, cookies_for):
    cookies = cookies_for(group.player)
    phone, laptop = listen(group, group.player, cookies=cookies), listen(group, group.player)
    sign_out(group, None, cookies)
    assert phone.next() == END
    group.do("check", **CLIMB)
    assert laptop.next() == LOOK


def test_one_stream_too_many_ends_that_persons_oldest(group, listen):
    gm = listen(group, group.gm)
    oldest, *others = [listen(group, group.player) for _ in range(streams.STREAMS_A_PERSON + 1)]
    assert oldest.next() == END
    group.do("check", **CLIMB)
    assert {each.next() for each in [gm, *others]} == {LOOK}


def test_a_closed_stream_frees_its_place(group, listen):
    first = listen(group, group.player)
    for _ in range(streams.STREAMS_A_PERSON + 1):
        listen(group, group.player).close()
    group.do("check", **CLIMB)
    assert first.next() == LOOK


def watches_of(group, cookies_for, count):
    people = [group.seat() for _ in range(count)]
    return [Watch.of(seat_of(each, group.id), cookies_for(each)["sessionid"], hears_secrets=False) for each in people]


def test_a_poll_is_one_query_and_three_with_news_however_many_watch(group, cookies_for, django_assert_num_queries):
    watches = watches_of(group, cookies_for, 10) + watches_of(Group(), cookies_for, 10)
    with django_assert_num_queries(1):
        assert look(watches, check_all=False) == ([], [])
    group.do("check", **CLIMB)
    with django_assert_num_queries(3):
        assert look(watches, check_all=False) == (watches[:10], [])


@pytest.mark.once
def test_a_quiet_stream_sends_heartbeats(monkeypatch):
    monkeypatch.setattr(streams, "BEAT_SECONDS", 0.01)
    monkeypatch.setattr(streams, "_look", lambda *_: ([], []))
    sent = []

    async def hear_two():
        enough = asyncio.Event()

        async def send(message):
            sent.append(message["body"])
            if len(sent) == 2:
                enough.set()

        async def receive():
            await enough.wait()
            return {"type": "http.disconnect"}

        await streams.Streams(None).hold(Watch("c", "s", 1, "k", ("gm", "", 0), True, 0), receive, send)

    run_async(hear_two())
    assert sent[:2] == [streams.BEAT] * 2
