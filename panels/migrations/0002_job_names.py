"""Stored jobs get their names in place of Python paths."""

from django.db import migrations

NAMES = {
    "panels.imports.stage_upload": "read-panel",
}


def upgrade(apps, schema_editor):
    jobs = apps.get_model("core", "Job").objects.using(schema_editor.connection.alias)
    for path, name in NAMES.items():
        jobs.filter(name=path).update(name=name)


class Migration(migrations.Migration):
    dependencies = [("core", "0003_job_names"), ("panels", "0001_initial")]
    operations = [migrations.RunPython(upgrade)]
