"""Stored results are computed again under the corrected rules. An anonymised study's outcomes cannot be, and are kept."""

from django.db import migrations


def with_verdicts(results):
    results["outcome_notes"] = []
    if table := results["tables"].get("outcome_differences"):
        p_holm = table["columns"].index("p_holm")
        table["columns"].append("clear")
        for row in table["data"]:
            row.append(int(row[p_holm] is not None and row[p_holm] < 0.05))
    return results


def upgrade(apps, schema_editor):
    database = schema_editor.connection.alias
    apps.get_model("analysis", "Report").objects.using(database).delete()
    evaluations = apps.get_model("analysis", "Evaluation").objects.using(database)
    evaluations.filter(study__anonymised_at=None).delete()
    for evaluation in evaluations.exclude(results={}):
        evaluation.results = with_verdicts(evaluation.results)
        evaluation.save(update_fields=["results"])


class Migration(migrations.Migration):
    dependencies = [("analysis", "0003_privacy"), ("surveys", "0010_not_given_and_readings")]
    operations = [migrations.RunPython(upgrade)]
