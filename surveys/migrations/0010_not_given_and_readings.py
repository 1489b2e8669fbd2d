"""Opened studies get the panel's count of people with no raking value. A closed one's results count as read."""

import io

import pandas as pd
from django.db import migrations

from blindtaste.core.tables.columns import plain


def variables_from_outside(apps, database, study):
    table = study.datasets.filter(kind="population").order_by("pk").last()
    if table is None:
        return set()
    content = apps.get_model("core", "Blob").objects.using(database).get(dataset=table).content
    return set(map(plain, pd.read_parquet(io.BytesIO(content))["variable"]))


def count_not_given(apps, database, study):
    eligible = sum(study.cells.values_list("population", flat=True))
    outside = variables_from_outside(apps, database, study)
    for name, counts in study.frozen["margins"].items():
        lacking = eligible - sum(counts.values())
        if plain(name) not in outside and lacking > 0:
            counts["not given"] = counts.get("not given", 0) + lacking


def upgrade(apps, schema_editor):
    database = schema_editor.connection.alias
    for study in apps.get_model("surveys", "Study").objects.using(database).exclude(state="draft"):
        count_not_given(apps, database, study)
        study.frozen.pop("same_lists", None)
        study.save(update_fields=["frozen"])
        if study.state == "closed" and not study.unblinded_at:
            study.events.create(action="read", detail="assumed at the upgrade")


class Migration(migrations.Migration):
    dependencies = [("surveys", "0009_looks_and_directions"), ("core", "0001_initial")]
    operations = [migrations.RunPython(upgrade)]
