import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0006_positions"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="conditions",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="character",
            name="counters",
            field=models.JSONField(default=dict),
        ),
        migrations.CreateModel(
            name="Counter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("ref", models.CharField(max_length=40)),
                ("name", models.CharField(max_length=80)),
                ("low", models.IntegerField(default=None, null=True)),
                ("high", models.IntegerField(default=None, null=True)),
                ("rollable", models.BooleanField(default=False)),
                ("hidden", models.BooleanField(default=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        fields=("campaign", "ref"), name="one_counter_per_ref"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SecondChance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True,
                        primary_key=True,
                        serialize=False,
                        verbose_name="ID",
                    ),
                ),
                ("ref", models.CharField(max_length=40)),
                ("character", models.CharField(max_length=16)),
                ("skill", models.CharField(max_length=16)),
                ("subject", models.CharField(max_length=80)),
                ("rolled_in", models.CharField(max_length=80)),
                ("told_in", models.CharField(max_length=80)),
                ("number", models.PositiveIntegerField()),
                ("no_push", models.TextField(default="")),
                ("no_sale", models.TextField(default="")),
                ("counter", models.TextField(default="")),
                ("cost", models.PositiveIntegerField(default=0)),
                ("cost_is_secret", models.BooleanField(default=False)),
                ("setup", models.JSONField(default=dict)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="campaign.campaign",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        fields=("campaign", "ref"), name="one_secondchance_per_ref"
                    )
                ],
            },
        ),
    ]
