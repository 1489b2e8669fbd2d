"""Results of version 2 have further columns, and paths in place of the parts of a gap.

Reports are computed again. An anonymised study's cannot be, so its new cells stay empty.
"""

from django.db import migrations

NEW_COLUMNS = {
    "scores": ["sd"],
    "reliability": ["omega", "ave"],
    "item_rest": ["loading"],
    "correlations": ["htmt"],
    "person_constructs": ["p", "omega", "ave"],
}
PATH_COLUMNS = ["a", "b", "via", "outcome", "estimate", "se", "low", "high"]


def add_column(table, name, value=None):
    table["columns"].append(name)
    for row in table["data"]:
        row.append(value)


def as_paths(gap_parts, outcome):
    """What the parts leave over is the direct one, for which no interval was stored."""
    paths = []
    left_over = {}
    for cells in gap_parts["data"]:
        part = dict(zip(gap_parts["columns"], cells, strict=True))
        if part["estimate"] is None or part["gap"] is None:
            continue
        pair = (part["a"], part["b"])
        figures = [part[name] for name in ["estimate", "se", "low", "high"]]
        paths.append([*pair, part["construct"], outcome, *figures])
        left_over[pair] = left_over.get(pair, part["gap"]) - part["estimate"]
    for pair, estimate in left_over.items():
        paths.append([*pair, "direct", outcome, estimate, None, None, None])
    return {"columns": PATH_COLUMNS, "data": paths}


def in_version_2(results):
    tables = results["tables"]
    for name in NEW_COLUMNS.keys() & tables.keys():
        for column in NEW_COLUMNS[name]:
            add_column(tables[name], column)
    outcome = results["summary"].get("outcome")
    if "regression" in tables:
        add_column(tables["regression"], "outcome", outcome)
    if "gap_parts" in tables:
        tables["paths"] = as_paths(tables.pop("gap_parts"), outcome)
    return {**results, "version": 2}


def upgrade(apps, schema_editor):
    alias = schema_editor.connection.alias
    apps.get_model("analysis", "Report").objects.using(alias).all().delete()
    for model, columns in {"Evaluation": ["results"], "FinalReport": ["named", "blind"]}.items():
        rows = apps.get_model("analysis", model).objects.using(alias)
        for key in list(rows.values_list("pk", flat=True)):  # one large row in memory at a time
            row = rows.filter(pk=key)
            for column, results in row.values(*columns).get().items():
                if results:  # an evaluation may be a placeholder, and `blind` may be null
                    row.update(**{column: in_version_2(results)})


class Migration(migrations.Migration):
    dependencies = [("analysis", "0008_drawings_and_preregistration")]
    operations = [migrations.RunPython(upgrade)]
