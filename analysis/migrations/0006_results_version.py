"""Stored results get the version of their form. An anonymised study's cannot be computed again."""

from django.db import migrations

COLUMNS = {"Report": ["results"], "Evaluation": ["results"], "FinalReport": ["named", "blind"]}


def upgrade(apps, schema_editor):
    for model, columns in COLUMNS.items():
        rows = apps.get_model("analysis", model).objects.using(schema_editor.connection.alias)
        for key in list(rows.values_list("pk", flat=True)):  # one large row in memory at a time
            row = rows.filter(pk=key)
            for column, results in row.values(*columns).get().items():
                if results:  # an evaluation may be a placeholder, and `blind` may be null
                    row.update(**{column: {**results, "version": 1}})


class Migration(migrations.Migration):
    dependencies = [("analysis", "0005_job_names")]
    operations = [migrations.RunPython(upgrade)]
