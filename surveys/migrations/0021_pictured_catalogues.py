from django.db import migrations
from django.db.models import Exists, OuterRef


def note_images(apps, schema_editor):
    """A draft's default layout goes by this. An opened study has its own layout stored."""
    alias = schema_editor.connection.alias
    datasets = apps.get_model("core", "Dataset").objects.using(alias)
    items = apps.get_model("surveys", "Item").objects.using(alias)
    with_image = items.filter(dataset=OuterRef("pk"), image__startswith="http")
    for dataset in datasets.filter(Exists(with_image)):
        datasets.filter(pk=dataset.pk).update(details=dataset.details | {"pictured": True})


class Migration(migrations.Migration):
    dependencies = [("surveys", "0020_media_and_what_cards_carry")]
    operations = [migrations.RunPython(note_images, migrations.RunPython.noop)]
