"""Stored jobs get their names in place of Python paths."""

from django.db import migrations

NAMES = {
    "surveys.uploads.stage": "read-study-files",
    "surveys.readiness.check_job": "check-draft",
    "surveys.lifecycle.open_job": "open-study",
    "surveys.rehearsal.rehearse_job": "rehearse",
    "surveys.waves.draw_job": "draw-wave",
    "surveys.mail.sending.send_batch": "send-mail",
    "surveys.anonymising.anonymise_job": "anonymise",
}


def upgrade(apps, schema_editor):
    jobs = apps.get_model("core", "Job").objects.using(schema_editor.connection.alias)
    for path, name in NAMES.items():
        jobs.filter(name=path).update(name=name)


class Migration(migrations.Migration):
    dependencies = [("core", "0003_job_names"), ("surveys", "0010_not_given_and_readings")]
    operations = [migrations.RunPython(upgrade)]
