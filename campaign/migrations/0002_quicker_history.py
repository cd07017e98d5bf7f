import campaign.models.ledger
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('campaign', '0001_initial'),
    ]

    operations = [
        # The columns stay as they are, but SQLite would copy the table for each.
        migrations.SeparateDatabaseAndState(state_operations=[
            migrations.AlterField(
                model_name='action',
                name='changes',
                field=campaign.models.ledger.LongValues(encoder=campaign.models.ledger.PlainValues),
            ),
            migrations.AlterField(
                model_name='action',
                name='tape',
                field=campaign.models.ledger.LongValues(encoder=campaign.models.ledger.PlainValues),
            ),
        ]),
        migrations.AlterField(
            model_name='entry',
            name='action',
            field=models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='entries', to='campaign.action'),
        ),
        migrations.AlterField(
            model_name='entry',
            name='campaign',
            field=models.ForeignKey(db_constraint=False, db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='campaign.campaign'),
        ),
        migrations.AddIndex(
            model_name='action',
            index=models.Index(fields=['campaign', 'kind', 'week'], name='weeks_of_a_kind'),
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(fields=['campaign', 'skill', 'place', 'id', 'character'], name='story_of_a_skill'),
        ),
    ]
