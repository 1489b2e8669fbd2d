"""Stands in for broker and worker."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error as DatabaseError
from django.db import connection

from blindtaste.core.jobs import ledger

POLL_SECONDS = 0.25
RECONNECT_SECONDS = 2

logger = logging.getLogger(__name__)


@contextmanager
def outliving_the_database() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        logger.warning("Jobs wait for the database: %s", error)
        with suppress(DatabaseError):
            connection.close()
        time.sleep(RECONNECT_SECONDS)


def keep_sweeping() -> None:
    while True:
        with outliving_the_database():
            ledger.sweep()
        time.sleep(ledger.SWEEP_SECONDS)


def run_jobs(patience: float) -> None:
    """Returns when it has had no job for so many seconds."""
    last_work = time.monotonic()
    while time.monotonic() - last_work < patience:
        with outliving_the_database():
            while job_ids := ledger.due_in_turn():
                ledger.run(job_ids[0])
                last_work = time.monotonic()
        time.sleep(POLL_SECONDS)
