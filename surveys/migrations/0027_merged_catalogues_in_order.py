from django.db import migrations
from django.db.models import Count, F


def renumber(apps, schema_editor):
    """Anonymising merged catalogues and kept each one's numbers, but a draw goes by number."""
    items = apps.get_model("surveys", "Item").objects.using(schema_editor.connection.alias)
    sizes = items.values("dataset").annotate(rows=Count("pk"), numbers=Count("number", distinct=True))
    for merged in list(sizes.filter(numbers__lt=F("rows"))):
        own = items.filter(dataset=merged["dataset"])
        in_order = list(own.order_by("number", "pk").only("number"))
        for number, item in enumerate(in_order):
            item.number = number
        items.bulk_update(in_order, ["number"], batch_size=1000)


class Migration(migrations.Migration):
    dependencies = [("surveys", "0026_series_and_api")]
    operations = [migrations.RunPython(renumber, migrations.RunPython.noop)]
