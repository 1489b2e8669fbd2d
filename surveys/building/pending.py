"""Changes to all of a large study's people, which take too long for one transaction.

The transaction that decides one attaches a table of what is to be written. Whoever decided then
writes it in short steps, and a sweep finishes what a crash has left.
"""

import time
from collections.abc import Callable

import pandas as pd
from django.db.models import QuerySet
from django.utils import timezone

from blindtaste.core.models import Dataset, TableDetails
from blindtaste.core.storage import datasets
from blindtaste.core.storage.stored_tables import as_parquet
from surveys.models import Study
from surveys.models.locks import LockedStudy
from surveys.models.pending_kinds import stalled_if_before

SECONDS_BETWEEN_CHECKS = 0.5


class Overtaken(Exception):
    """Another process has written from the table since this one read it, or the study is gone."""


def stage(kind: str, table: pd.DataFrame) -> Dataset:
    details = TableDetails(headers={"email": "email"} if "email" in table else {})
    return datasets.store(kind, kind, as_parquet(table), len(table), details)


def mark(study: LockedStudy, kind: str) -> None:
    """Attaches a table with no rows, for a change that can tell by itself what is left to do."""
    study.datasets.add(datasets.create(kind, kind))


def tables_of(study: Study) -> QuerySet[Dataset]:
    """None for a study that has been deleted meanwhile."""
    return Dataset.objects.filter(studies=study, studies__deleted=False).order_by("pk")


def write_out(study: Study, kind: str, write: Callable[[Study, Dataset], None]) -> None:
    """Returns when all is written, by this process or by another.

    `write` must go on from wherever the last one stopped, and call `note_progress` in each step.
    """
    while table := tables_of(study).filter(kind=kind).first():
        try:
            write(study, table)
        except Overtaken:
            wait_while_written(study, table)
        else:
            study.datasets.remove(table)
            datasets.discard_unused([table.pk])


def note_progress(study: Study, table: Dataset) -> None:
    """Call in each step's transaction. It keeps the sweep away, and lets only one process go on."""
    now = timezone.now()
    as_last_seen = tables_of(study).filter(pk=table.pk, worked_at=table.worked_at)
    if not as_last_seen.update(worked_at=now):
        raise Overtaken
    table.worked_at = now


def wait_while_written(study: Study, table: Dataset) -> None:
    own_row = tables_of(study).filter(pk=table.pk)
    while own_row.filter(worked_at__gt=stalled_if_before()).exists():
        time.sleep(SECONDS_BETWEEN_CHECKS)
