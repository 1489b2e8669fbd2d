"""Changes to all of a large study's people, which take too long for one transaction.

The transaction that decides one attaches a table of what is to be written. Whoever decided then
writes it in short steps, and a sweep finishes what a crash has left.
"""

import pandas as pd
from django.db.models import QuerySet
from django.utils import timezone

from blindtaste.core.models import Dataset, TableDetails
from blindtaste.core.storage import datasets
from blindtaste.core.storage.stored_tables import as_parquet
from surveys.models import Study


class Overtaken(Exception):
    """Another process has written from the table since this one read it, or the study is gone."""


def stage(kind: str, table: pd.DataFrame) -> Dataset:
    details = TableDetails(headers={"email": "email"} if "email" in table else {})
    return datasets.store(kind, kind, as_parquet(table), len(table), details)


def tables_of(study: Study, kind: str) -> QuerySet[Dataset]:
    return study.datasets.filter(kind=kind).order_by("pk")


def note_progress(table: Dataset) -> None:
    """Call in each step's transaction. It keeps the sweep away, and lets only one process go on."""
    now = timezone.now()
    if not Dataset.objects.filter(pk=table.pk, created_at=table.created_at).update(created_at=now):
        raise Overtaken
    table.created_at = now


def finish(study: Study, table: Dataset) -> None:
    study.datasets.remove(table)
    datasets.discard_unused([table.pk])
