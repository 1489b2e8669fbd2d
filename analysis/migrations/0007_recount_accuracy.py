"""Stored reports may leave users with no list out of accuracy. The sweep computes them again."""

from django.db import migrations


def discard(apps, schema_editor):
    reports = apps.get_model("analysis", "Report").objects.using(schema_editor.connection.alias)
    reports.filter(study__datasets__kind="holdout", study__anonymised_at=None).delete()


class Migration(migrations.Migration):
    dependencies = [("analysis", "0006_results_version"), ("surveys", "0005_privacy")]
    operations = [migrations.RunPython(discard)]
