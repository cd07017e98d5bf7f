import re


def test_on_a_new_site_the_demo_waits_for_the_owner_and_makes_no_account(site):
    assert "sennight serve" in site.run("demo", "--ruleset", "kore").stdout
    assert site.python("print(User.objects.count(), *{each.actor_name for each in Action.objects.all()})") == "0 The GM"
    with site.start().client() as client:
        site.make_owner(client)
        assert "Night Shift at Pellam Junction" in client.get("/", follow_redirects=True).text

        said = site.run("demo").stdout
        assert "Morgan" in said
        assert "Isolde Marr" in client.get(re.search(r"/c/\w+/", said)[0]).text

    refused = site.run("demo", "--user", "nobody", check=False)
    assert refused.returncode
    assert "Nobody here is called 'nobody'" in refused.stderr
