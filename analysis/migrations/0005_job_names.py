"""Stored jobs get their names in place of Python paths."""

from django.db import migrations

NAMES = {
    "analysis.tasks.aggregate": "aggregate",
    "analysis.tasks.evaluate": "evaluate-offline",
}


def upgrade(apps, schema_editor):
    jobs = apps.get_model("core", "Job").objects.using(schema_editor.connection.alias)
    for path, name in NAMES.items():
        jobs.filter(name=path).update(name=name)


class Migration(migrations.Migration):
    dependencies = [("core", "0003_job_names"), ("analysis", "0004_recompute_verdicts")]
    operations = [migrations.RunPython(upgrade)]
