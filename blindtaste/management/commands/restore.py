import sqlite3
import tempfile
from argparse import ArgumentParser
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.loader import MigrationLoader

from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, User
from blindtaste.management import base
from surveys.models import Study

SOURCE = "backup"


def open_copy(file: Path, copy: Path) -> None:
    """Makes the backup a second database, migrated to this version without touching the file
    itself.
    """
    try:
        with (
            closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as original,
            closing(sqlite3.connect(copy)) as target,
        ):
            original.execute(f"SELECT 1 FROM {Study._meta.db_table}")
            original.backup(target)
    except sqlite3.Error as error:
        raise Refusal(f"{file} is not a blindtaste backup: {error}.") from None
    connections.settings[SOURCE] = connection.settings_dict | {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": copy,
        "OPTIONS": {},
    }
    loader = MigrationLoader(connections[SOURCE])
    if loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise Refusal(f"{file} comes from a newer version of blindtaste.")
    call_command("migrate", database=SOURCE, verbosity=0)


def copy_rows() -> None:
    models = apps.get_models(include_auto_created=True)
    with (
        transaction.atomic(),
        connection.cursor() as cursor,
    ):  # foreign keys are checked at the end, so any order will do
        # With the permissions: the backup has its own, under other ids.
        ContentType.objects.all().delete()
        for number, model in enumerate(models, 1):
            rows = model._base_manager.using(SOURCE).iterator(500)
            while batch := list(islice(rows, 500)):
                model._base_manager.bulk_create(batch)
            progress.report(number / len(models))
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


class Command(base.Command):
    help = (
        "Fills an empty database, SQLite or PostgreSQL, from a file that backup wrote: all or "
        "nothing."
    )
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: Any) -> None:
        if User.objects.exists() or Study.objects.exists() or Dataset.objects.exists():
            raise Refusal(
                "This database is not empty. Point BLINDTASTE_HOME or DATABASE_URL at a new one."
            )
        with tempfile.TemporaryDirectory() as folder:
            open_copy(file, Path(folder, "copy.sqlite3"))
            copy_rows()
            connections[SOURCE].close()
        self.stdout.write(f"Restored {Study.objects.count()} studies.")
