import sqlite3
import tempfile
from argparse import ArgumentParser
from contextlib import closing
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Dataset, Piece, User
from blindtaste.management import base
from surveys.models import Study

BACKUP = "backup"  # the name of the second database, which the rows come from
ROWS_PER_BATCH = 500


class Command(base.Command):
    help = (
        "Fills an empty database, SQLite or PostgreSQL, from a file that backup wrote: all or "
        "nothing."
    )
    shows_progress = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, file: Path, **options: object) -> None:
        if User.objects.exists() or Study.objects.exists() or Dataset.objects.exists():
            raise Refusal(
                "This database is not empty. Point BLINDTASTE_HOME or DATABASE_URL at a new one."
            )
        with tempfile.TemporaryDirectory() as folder:
            # The backup may need migrating, so it is copied and the file itself is not touched.
            copy = Path(folder, "copy.sqlite3")
            copy_file(file, copy)
            connect_to(copy)
            if is_from_a_newer_version():
                raise Refusal(f"{file} comes from a newer version of blindtaste.")
            call_command("migrate", database=BACKUP, verbosity=0)
            copy_rows()
            connections[BACKUP].close()
        count = Study.objects.count()
        self.facts["studies"] = count
        self.stdout.write(f"Restored {count} studies.")


def copy_file(file: Path, copy: Path) -> None:
    read_only = f"{file.resolve().as_uri()}?mode=ro"
    try:
        with (
            closing(sqlite3.connect(read_only, uri=True)) as original,
            closing(sqlite3.connect(copy)) as target,
        ):
            original.execute(f"SELECT 1 FROM {Study._meta.db_table}")  # fails on any other file
            original.backup(target)
    except sqlite3.Error as error:
        raise Refusal(f"{file} is not a blindtaste backup: {error}.") from None


def connect_to(copy: Path) -> None:
    sqlite = {"ENGINE": "django.db.backends.sqlite3", "NAME": copy, "OPTIONS": {}}
    connections.settings[BACKUP] = connection.settings_dict | sqlite


def is_from_a_newer_version() -> bool:
    loader = MigrationLoader(connections[BACKUP])
    unknown_migrations = loader.applied_migrations.keys() - loader.disk_migrations.keys()
    return bool(unknown_migrations)


def copy_rows() -> None:
    models = apps.get_models(include_auto_created=True)
    # Foreign keys are checked at the end of the transaction, so the tables can go in any order.
    with transaction.atomic(), connection.cursor() as cursor:
        # This takes the permissions with it: the backup has its own of both, under other ids.
        ContentType.objects.all().delete()
        for number, model in enumerate(models, 1):
            copy_table(model)
            progress.report(number / len(models))
        # The rows kept their ids, so PostgreSQL must be told where to count on from.
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def copy_table(model: type[Model]) -> None:
    batch_size = 1 if model is Piece else ROWS_PER_BATCH  # each piece has megabytes
    rows = model._base_manager.using(BACKUP).iterator(batch_size)
    while batch := list(islice(rows, batch_size)):
        model._base_manager.bulk_create(batch)
