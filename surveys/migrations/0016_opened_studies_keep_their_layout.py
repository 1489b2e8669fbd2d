from django.db import migrations


def keep_lists(apps, schema_editor):
    """Opening fixes a study's layout, and the list was the only one."""
    studies = apps.get_model("surveys", "Study").objects.using(schema_editor.connection.alias)
    studies.exclude(state="draft").update(layout="list")


class Migration(migrations.Migration):
    dependencies = [("surveys", "0015_presentation_and_factors")]
    operations = [migrations.RunPython(keep_lists, migrations.RunPython.noop)]
