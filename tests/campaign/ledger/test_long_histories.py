import pytest

from campaign.ledger import read, write
from campaign.models import Action, Entry
from tests.factories import Group

pytestmark = pytest.mark.django_db


def test_more_actions_than_fit_in_a_statement_are_written_and_go_with_their_campaign():
    group, other = Group(), Group()
    (played,) = read.as_played(list(group.campaign.actions.all()))
    told = [(write.row_for(group.campaign, played, position=n), played.entries) for n in range(2, 4_001)]
    write.write_history(told)
    assert Entry.objects.filter(campaign=group.id, action__position=4_000).count() == len(played.entries)
    group.campaign.delete()
    assert {row.campaign_id for table in (Action, Entry) for row in table.objects.all()} == {other.id}
