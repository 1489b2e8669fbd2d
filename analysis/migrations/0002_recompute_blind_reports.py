"""A stored report of a blind study may show figures by arm from too few people. The sweep computes it again."""

from django.db import migrations


def discard(apps, schema_editor):
    reports = apps.get_model("analysis", "Report").objects.using(schema_editor.connection.alias)
    reports.filter(study__double_blind=True, study__unblinded_at=None, study__simulated=False).delete()


class Migration(migrations.Migration):
    dependencies = [("analysis", "0001_initial")]
    operations = [migrations.RunPython(discard)]
