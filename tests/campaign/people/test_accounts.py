from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from campaign.models import ApiToken, PasswordTry, SetupCode, User
from campaign.people import accounts, throttle, tokens
from tests.factories import UserFactory
from tests.support.site import PASSWORD

pytestmark = pytest.mark.django_db
NEW = "seven nights of rain"


@pytest.fixture
def morgan():
    return UserFactory(username="Morgan")


def sign_in(client, password=PASSWORD, username="Morgan", address="127.0.0.1", **fields):
    return client.post("/accounts/login/", {"username": username, "password": password, **fields}, REMOTE_ADDR=address)


def signed_in_browser():
    client = Client()
    assert sign_in(client).status_code == 302
    return client


def is_signed_in(client):
    return client.get("/accounts/").status_code == 200


def guess(times, **options):
    return [sign_in(Client(), "wrong", **options).status_code for _ in range(times)]


def new_account(name="Morgan", password=PASSWORD, again=None):
    return {"username": name, "password": password, "again": again or password}


def test_looking_at_the_setup_link_does_not_spend_it(client):
    path = f"/setup/{accounts.offer_setup()}/"
    assert client.get(path)["Referrer-Policy"] == "strict-origin"
    assert client.post(path, new_account()).status_code == 302
    assert is_signed_in(client)


def test_using_one_setup_link_spends_them_all_for_good(client):
    first, second = accounts.offer_setup(), accounts.offer_setup()
    client.post(f"/setup/{first}/", new_account())
    assert accounts.offer_setup() is None
    User.objects.all().delete()
    assert [Client().post(f"/setup/{code}/", new_account()).status_code for code in (first, second)] == [404, 404]


def test_a_setup_link_expires_and_cannot_be_made_up(client):
    code = accounts.offer_setup()
    assert client.post(f"/setup/{SetupCode.objects.get().digest}/", new_account()).status_code == 404
    SetupCode.objects.update(expires=timezone.now())
    assert client.post(f"/setup/{code}/", new_account()).status_code == 404
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        (new_account("Robin", "password1"), "too common"),
        (new_account("Robin", again="something else"), "differ"),
        (new_account("Robin", "x" * 257), "at most 256"),
        (new_account("<b>Robin"), "Use letters"),
        (new_account("R" * 41), "at most 40"),
        (new_account("Ro\0bin"), "Null characters"),
        (new_account("ÉMILE"), "already has that name"),
    ],
)
def test_a_bad_name_or_password_is_explained_and_makes_no_account(client, fields, message):
    User.objects.create_user("Émile")
    reply = client.post(f"/setup/{accounts.offer_setup()}/", fields)
    assert message in reply.text
    assert "<b>Robin" not in reply.text
    assert User.objects.count() == 1


def test_a_name_signs_in_however_a_phone_capitalises_it(client, morgan):
    assert sign_in(client, username=" mORGAN ").status_code == 302
    assert client.cookies["csrftoken"].value


@pytest.mark.parametrize(
    ("asked", "landed"),
    [("/accounts/?a=1", "/accounts/?a=1"), ("https://example.org/", "/"), ("//example.org", "/"), ("logout", "/")],
)
def test_signing_in_leads_only_to_a_page_of_this_site(client, morgan, asked, landed):
    assert sign_in(client, next=asked)["Location"] == landed


def test_five_wrong_passwords_shut_out_that_address_for_a_while(client, morgan):
    assert guess(6) == [200] * 5 + [429]
    assert "Too many wrong passwords" in sign_in(client).text
    PasswordTry.objects.update(made=timezone.now() - timedelta(minutes=throttle.MINUTES))
    assert sign_in(client).status_code == 302


def test_a_stranger_cannot_lock_the_gm_out_from_elsewhere(client, morgan):
    guess(8, address="127.0.0.2")
    assert sign_in(client).status_code == 302


def test_a_stranger_at_the_same_address_cannot_lock_the_gm_out_of_their_own_browser(morgan):
    browser = signed_in_browser()
    browser.post("/accounts/logout/")
    assert guess(6)[-1] == 429
    assert sign_in(browser).status_code == 302
    assert guess(1) == [429]


def test_a_browser_known_for_one_person_earns_no_guesses_at_another(morgan):
    User.objects.create_user("Robin", password=NEW)
    browser = signed_in_browser()
    guess(5, username="Robin")
    assert sign_in(browser, NEW, "Robin").status_code == 429


def test_one_address_cannot_try_a_password_on_every_name(morgan):
    replies = [guess(1, username=f"name{n}")[0] for n in range(throttle.TRIES_PER_SOURCE + 1)]
    assert replies[-2:] == [200, 429]


def test_an_ipv6_network_counts_as_one_address(morgan):
    assert [guess(1, address=f"2001:db8::{n}")[0] for n in range(1, 7)][-2:] == [200, 429]


def test_changing_a_password_needs_the_old_one_and_signs_other_devices_out(morgan):
    laptop, phone = signed_in_browser(), signed_in_browser()
    change = {"password": NEW, "again": NEW}
    assert "not your password" in laptop.post("/accounts/password/", change | {"current": "wrong"}).text
    assert is_signed_in(phone)
    laptop.post("/accounts/password/", change | {"current": PASSWORD})
    assert (is_signed_in(laptop), is_signed_in(phone)) == (True, False)
    assert [sign_in(phone, password).status_code for password in (PASSWORD, NEW)] == [200, 302]


def test_an_unlocked_phone_cannot_be_used_to_guess_the_password(morgan):
    phone = signed_in_browser()
    for _ in range(throttle.TRIES_PER_NAME):
        phone.post("/accounts/delete/", {"current": "wrong"})
    assert "Too many" in phone.post("/accounts/delete/", {"current": PASSWORD}).text
    assert User.objects.exists()


def test_signing_out_everywhere_ends_every_session(morgan):
    laptop, phone = signed_in_browser(), signed_in_browser()
    assert laptop.get("/accounts/sign-out-everywhere/").status_code == 405
    laptop.post("/accounts/sign-out-everywhere/")
    assert (is_signed_in(laptop), is_signed_in(phone)) == (False, False)
    assert is_signed_in(signed_in_browser())


def test_the_host_can_reset_a_forgotten_password(morgan, monkeypatch):
    phone = signed_in_browser()
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
    call_command("changepassword", "Morgan")
    assert not is_signed_in(phone)
    assert sign_in(phone, NEW).status_code == 302


def test_a_token_is_shown_once_and_works_until_its_owner_revokes_it(morgan, client):
    browser = signed_in_browser()
    token = browser.post("/accounts/", {"label": "Dice bot"}).text.split('id="new-token">')[1].split("<")[0]
    assert token not in browser.get("/accounts/").text
    assert token not in str(ApiToken.objects.values().get())
    revoke = f"/accounts/tokens/{ApiToken.objects.get().pk}/revoke/"

    client.force_login(User.objects.create_user("Robin"))
    client.post(revoke)
    assert tokens.user_for(token) == morgan
    browser.post(revoke)
    assert tokens.user_for(token) is None


def test_the_token_command_prints_a_token_alone_on_its_last_line(morgan, capsys):
    call_command("token", "morgan")
    assert tokens.user_for(capsys.readouterr().out.splitlines()[-1]) == morgan
    with pytest.raises(CommandError, match="Nobody here is called 'Robin'"):
        call_command("token", "Robin")


@pytest.mark.parametrize("how", ["sign out everywhere", "change password", "reset by the host"])
def test_whatever_signs_every_device_out_revokes_the_api_tokens_too(morgan, monkeypatch, how):
    robin = User.objects.create_user("Robin")
    mine, theirs = (tokens.issue(user=user, label="Dice bot") for user in (morgan, robin))
    laptop = signed_in_browser()
    assert tokens.user_for(mine) == morgan
    if how == "sign out everywhere":
        laptop.post("/accounts/sign-out-everywhere/")
    elif how == "change password":
        laptop.post("/accounts/password/", {"current": PASSWORD, "password": NEW, "again": NEW})
    else:
        monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
        call_command("changepassword", "Morgan")
    assert (tokens.user_for(mine), tokens.user_for(theirs)) == (None, robin)


def test_hashing_the_same_password_more_strongly_revokes_no_token(morgan, settings):
    token = tokens.issue(user=morgan, label="Dice bot")
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.Argon2PasswordHasher"]
    signed_in_browser()
    assert User.objects.get().password != morgan.password
    assert tokens.user_for(token) == morgan


def test_a_device_that_guessed_wrongly_gets_in_once_the_password_is_reset(morgan, monkeypatch):
    assert [guess(6)[-1], guess(6, username="Robin")[-1]] == [429, 429]
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
    call_command("changepassword", "Morgan")
    assert sign_in(Client(), NEW).status_code == 302
    assert guess(1, username="Robin") == [429]


@pytest.mark.parametrize("name", ["Seán O'Brien", "राहुल", "สมศักดิ์", "علی\u200cرضا", "ジョン・スミス"])
def test_a_name_in_any_script_makes_an_account(client, name):
    assert client.post(f"/setup/{accounts.offer_setup()}/", new_account(name)).status_code == 302
    assert sign_in(Client(), username=name).status_code == 302
    User.objects.all().delete()
    call_command("createsuperuser", username=name, email="", interactive=False)
    assert User.objects.get().username == name


def test_a_phones_curled_apostrophe_signs_in_as_the_straight_one(client):
    UserFactory(username="Seán O'Brien")
    assert sign_in(client, username="Seán O’Brien").status_code == 302


@pytest.mark.parametrize("name", ["\u200d", "\u0301", "Ro\u202ebin", "Ro  bin"])
def test_a_name_that_cannot_be_read_plainly_is_refused(client, name):
    assert "Use letters" in client.post(f"/setup/{accounts.offer_setup()}/", new_account(name)).text
