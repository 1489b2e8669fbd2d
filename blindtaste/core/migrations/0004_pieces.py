"""A dataset's bytes move from one row into ordered pieces."""

import django.db.models.deletion
from django.db import migrations, models

PIECE_BYTES = 2 * 1024 * 1024


def cut_into_pieces(apps, schema_editor):
    database = schema_editor.connection.alias
    blobs = apps.get_model("core", "Blob").objects.using(database)
    pieces = apps.get_model("core", "Piece").objects.using(database)
    for dataset_id in list(blobs.values_list("pk", flat=True)):
        content = blobs.get(pk=dataset_id).content
        blobs.filter(pk=dataset_id).delete()  # first, so that SQLite uses its space again
        starts = range(0, len(content), PIECE_BYTES) or [0]
        for position, start in enumerate(starts):
            part = content[start : start + PIECE_BYTES]
            pieces.create(dataset_id=dataset_id, position=position, content=part)


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0003_job_names"),
        ("surveys", "0010_not_given_and_readings"),  # which reads a Blob
    ]
    operations = [
        migrations.CreateModel(
            name="Piece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("content", models.BinaryField()),
                (
                    "dataset",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="core.dataset",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("dataset", "position"), name="one_piece_per_position"
                    )
                ],
            },
        ),
        migrations.RunPython(cut_into_pieces),
        migrations.DeleteModel("Blob"),
    ]
