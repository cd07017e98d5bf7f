from typing import Any

from django.db import migrations, models

from campaign.models.ledger import SparseValues
from campaign.upgrades.version2 import ENTRIES_WITH_FACTS, HistoryUpgrade, Lifetime, entry_upgrade


def upgrade_histories(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    actions = apps.get_model("campaign", "Action").objects.using(database)
    for campaign in apps.get_model("campaign", "Campaign").objects.using(database).all():
        upgrade = HistoryUpgrade(campaign.ruleset)
        keys = list(actions.filter(campaign=campaign).order_by("place", "pk").values_list("pk", flat=True))
        for start in range(0, len(keys), 200):
            for row in actions.filter(pk__in=keys[start : start + 200]).order_by("place", "pk").iterator(chunk_size=10):
                rolled = {name for label, _ in row.tape for name in label[1:3]}
                lifetime = Lifetime(row.place, row.born_of, row.struck_by)
                actions.filter(pk=row.pk).update(**upgrade.action(lifetime, row.request, row.changes, rolled)._asdict())
        campaign.scenario = upgrade.scenario
        campaign.save(update_fields=["scenario"])


def upgrade_entries(apps: Any, schema_editor: Any) -> None:
    entries = apps.get_model("campaign", "Entry").objects.using(schema_editor.connection.alias)
    for key, *said in list(entries.filter(kind__in=ENTRIES_WITH_FACTS).values_list("pk", "kind", "working", "outcome")):
        if changed := entry_upgrade(*said):
            entries.filter(pk=key).update(**changed)


class Migration(migrations.Migration):
    dependencies = [("campaign", "0002_quicker_history")]

    operations = [
        migrations.AddField(model_name="campaign", name="scenario", field=models.PositiveIntegerField(default=1)),
        migrations.AddField(model_name="action", name="names", field=models.JSONField(default=dict)),
        migrations.AddField(model_name="entry", name="facts", field=SparseValues(null=True)),
        migrations.AlterField(
            model_name="action",
            name="fate",
            field=models.CharField(
                choices=[
                    ("standing", "Standing"),
                    ("undone", "Undone"),
                    ("corrected", "Corrected"),
                    ("amended", "Amended"),
                    ("withdrawn", "Withdrawn"),
                    ("replayed", "Replayed"),
                ],
                default="standing",
                max_length=10,
            ),
        ),
        migrations.RunPython(upgrade_histories),
        migrations.RunPython(upgrade_entries),
    ]
