import pytest

from campaign import history_pages
from campaign.selectors import HistoryFilter
from tests.factories import Group

pytestmark = pytest.mark.django_db


@pytest.fixture
def group():
    group = Group()
    group.add("Ann", skills={"Law": 1, "Rowing": 1})
    group.add("Judge", npc=True, skills={"Law": 60, "Teaching": 5})
    return group


def test_a_skills_history_is_paged_with_nothing_lost_or_told_twice(group):
    rowing = HistoryFilter(skill=group.pool("Ann", "Rowing").skill, kind="check")
    made = []
    for _ in range(history_pages.ACTIONS_A_PAGE + 2):
        made.append(group.do("check", character="Ann", skill="Rowing", target=12).id)
        group.do("check", character="Ann", skill="Law", target=12)
    first, second = (history_pages.history(group.view(), rowing, page) for page in (1, 2))
    assert (len(first.items), first.more, second.more) == (history_pages.ACTIONS_A_PAGE, True, False)
    assert [told.id for told in first.items + second.items] == made[::-1]


def test_a_characters_history_has_what_was_corrected_but_not_what_was_only_replayed(group):
    check = {"character": "Ann", "skill": "Law", "target": 12}
    wrong, later = (group.do("check", **check).id for _ in range(2))
    group.do("correct", action=wrong, replacement={"kind": "check", "dice": [9, 9], **check})
    found = history_pages.history(group.view(), HistoryFilter(group.character("Ann").id, kind="check")).items
    assert [(told.id, told.fate) for told in found] == [(later, "standing"), (wrong, "standing"), (wrong, "corrected")]


def test_a_weeks_history_has_an_undone_run_that_reached_it_from_further_back(group):
    group.do("plan", character="Ann", skill="Law", teacher="Judge")
    undone = group.do("pass_time", weeks=9, stop_early=False)
    group.do("undo")
    _, through = (group.do("pass_time", weeks=3, stop_early=False) for _ in range(2))
    found = history_pages.history(group.view(), HistoryFilter(week=5, kind="pass_time")).items
    assert [told.id for told in found] == [through.id, undone.id]
