from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0005_names_in_any_script"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="action",
            name="campaign_ac_campaig_fbf6d8_idx",
        ),
        migrations.RemoveIndex(
            model_name="action",
            name="campaign_ac_campaig_507879_idx",
        ),
        migrations.RemoveIndex(
            model_name="entry",
            name="campaign_en_campaig_8e8f87_idx",
        ),
        migrations.RemoveIndex(
            model_name="entry",
            name="story_of_a_skill",
        ),
        migrations.RenameField(
            model_name="action",
            old_name="place",
            new_name="position",
        ),
        migrations.RenameField(
            model_name="entry",
            old_name="place",
            new_name="position",
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(fields=["campaign", "position"], name="campaign_ac_campaig_2cbb30_idx"),
        ),
        migrations.AddIndex(
            model_name="action",
            index=models.Index(fields=["campaign", "kind", "position"], name="campaign_ac_campaig_297f1f_idx"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["campaign", "character", "position"], name="campaign_en_campaig_f83dda_idx"),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["campaign", "skill", "position", "id", "character"], name="story_of_a_skill"),
        ),
    ]
