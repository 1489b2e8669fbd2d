from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("surveys", "0027_merged_catalogues_in_order")]
    operations = [
        migrations.AddIndex(
            model_name="participation",
            index=models.Index(
                condition=models.Q(("decision", "released")), fields=["study"], name="released"
            ),
        )
    ]
