"""What the kept files do not show of the step from version 1."""

from campaign.upgrades.version2 import HistoryUpgrade, Lifetime


def standing(position):
    return Lifetime(position, None, None)


def person(name, **fields):
    return {"name": name, "known": False, "notes": "Long notes"} | fields


def test_a_name_means_whoever_had_it_when_the_action_was_played():
    upgrade = HistoryUpgrade("kore")
    upgrade.action(standing(2), {}, [["characters", "a", None, person("Bill")]], ())
    upgrade.action(standing(3), {}, [["characters", "a", person("Bill"), person("William")]], ())
    upgrade.action(Lifetime(4, None, 5), {}, [["characters", "undone", None, person("Bill")]], ())
    upgrade.action(standing(6), {}, [["characters", "b", None, person("Bill")]], ())
    check = upgrade.action(standing(7), {"character": "bill"}, [], ["william"])
    assert check.names == {"characters": {"a": "William", "b": "Bill"}}


def test_scenarios_are_numbered_in_each_telling_of_the_story():
    upgrade = HistoryUpgrade("kore")
    # Two ends, played again by a correction at position 5, which is undone at position 6.
    lifetimes = [standing(3), Lifetime(3, 5, 6), standing(4), Lifetime(4, 5, 6), Lifetime(7, None, 8), standing(9)]
    ended = [upgrade.action(each, {"kind": "end_scenario"}, [], ()).changes[0][2]["scenario"] for each in lifetimes]
    assert (ended, upgrade.scenario) == ([1, 1, 2, 2, 3, 3], 4)


def test_a_plan_that_made_its_teacher_known_does_so_again():
    change = ["characters", "cook", person("Cook"), person("Cook", known=True)]
    plan = HistoryUpgrade("kore").action(standing(2), {"kind": "plan"}, [change], ())
    assert (plan.request["make_known"], plan.changes) == (
        True,
        [["characters", "cook", {"known": False}, {"known": True}]],
    )
