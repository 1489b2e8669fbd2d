"""The two things that SQLite and PostgreSQL must each be told in their own words."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

WIPE_PATIENCE_MILLISECONDS = 100  # writers wait for as long as the wipe does


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the database as it was at the first.

    Nothing may be written, and no writer waits.
    """
    if connection.in_atomic_block:
        yield  # the transaction that is under way decides what is seen
    elif connection.vendor == "sqlite":
        with sqlite_snapshot():
            yield
    else:
        with postgresql_snapshot():
            yield


@contextmanager
def sqlite_snapshot() -> Iterator[None]:
    with connection.cursor() as cursor:
        # Not an atomic block: ours begin IMMEDIATE, which takes the write lock.
        cursor.execute("BEGIN DEFERRED")
        cursor.execute("PRAGMA query_only=ON")
    try:
        yield
    finally:
        connection.connection.rollback()
        connection.connection.execute("PRAGMA query_only=OFF")


@contextmanager
def postgresql_snapshot() -> Iterator[None]:
    with transaction.atomic():
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield


def wipe_log() -> None:
    """Empties SQLite's write-ahead log, where erased rows stay readable.

    A long read can put it off to the next sweep.
    """
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")  # most of the work, with nobody waiting
        (usual_patience,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={WIPE_PATIENCE_MILLISECONDS}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual_patience}")
