import sqlite3
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection

from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.management import base
from surveys.models import Study

OWNER_ONLY = 0o600


class Command(base.Command):
    help = (
        "Writes a consistent copy of the SQLite database, even while people answer. For "
        "PostgreSQL, use pg_dump."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="must not exist yet")

    def handle(self, file: Path, **options: object) -> None:
        if connection.vendor != "sqlite":
            raise Refusal("This backs up SQLite. For PostgreSQL, use pg_dump.")
        if file.exists():
            raise Refusal(f"{file} exists already.")
        if not (Study.objects.exists() or User.objects.exists()):
            raise Refusal(f"There is nothing to back up in {settings.HOME}.")
        write_copy(file)
        self.facts["file"] = file
        key_file = settings.HOME / "secret-key"
        self.stdout.write(
            f"Wrote {file}. Keep the secret key with it: SECRET_KEY, or else {key_file}."
        )


def write_copy(file: Path) -> None:
    file.touch(mode=OWNER_ONLY, exist_ok=False)  # SQLite would make it readable by everyone
    connection.ensure_connection()
    try:
        with closing(sqlite3.connect(file)) as copy:
            connection.connection.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")  # one file, with no log beside it
    except sqlite3.Error as error:
        file.unlink()
        raise Refusal(f"{file} could not be written: {error}.") from None
