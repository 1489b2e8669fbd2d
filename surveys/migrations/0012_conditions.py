"""Each algorithm gets a condition with its code. They share an id, so no exposure's row changes."""

from django.core.management.color import no_style
from django.db import migrations, models

import surveys.models.lists


def upgrade(apps, schema_editor):
    connection = schema_editor.connection
    Condition = apps.get_model("surveys", "Condition")
    algorithms = apps.get_model("surveys", "Algorithm").objects.using(connection.alias)
    Condition.objects.using(connection.alias).bulk_create(
        Condition(pk=pk, study_id=study_id, algorithm_id=pk, code=code)
        for pk, study_id, code in algorithms.values_list("pk", "study", "code")
    )
    for statement in connection.ops.sequence_reset_sql(no_style(), [Condition]):
        schema_editor.execute(statement)


class Migration(migrations.Migration):
    dependencies = [("surveys", "0011_job_names")]
    operations = [
        migrations.CreateModel(
            name="Condition",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        default=surveys.models.lists.new_arm_code, editable=False, max_length=10
                    ),
                ),
                (
                    "algorithm",
                    models.ForeignKey("surveys.algorithm", models.CASCADE, related_name="conditions"),
                ),
                (
                    "study",
                    models.ForeignKey("surveys.study", models.CASCADE, related_name="conditions"),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("study", "code"), name="condition_code")
                ]
            },
        ),
        migrations.RunPython(upgrade),
    ]
