from django.db import migrations, transaction

from surveys.search_text import of_item

BATCH_ROWS = 5000


def respell(apps, schema_editor):
    """A batch at a time, since a catalogue may have millions of items. It can safely run again."""
    connection = schema_editor.connection
    items = apps.get_model("surveys", "Item").objects.using(connection.alias).order_by("pk")
    rows = items.values_list("pk", "title", "subtitle")
    last = 0
    while batch := list(rows.filter(pk__gt=last)[:BATCH_ROWS]):
        texts = [(of_item(title, subtitle), pk) for pk, title, subtitle in batch]
        with transaction.atomic(using=connection.alias), connection.cursor() as cursor:
            cursor.executemany("UPDATE surveys_item SET search_text = %s WHERE id = %s", texts)
        last = batch[-1][0]


class Migration(migrations.Migration):
    atomic = False
    dependencies = [("surveys", "0022_lists_per_person")]
    operations = [migrations.RunPython(respell, migrations.RunPython.noop)]
