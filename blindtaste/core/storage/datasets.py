"""Storing and discarding imported data."""

import io
import json
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from typing import Any

from django.db import connection, models, transaction
from django.db.models import F
from django.utils import timezone

from blindtaste.core.models import Dataset, Details, Piece
from blindtaste.core.storage.pacing import delete_in_steps, short_steps

BATCH_ROWS = 5000
PIECE_BYTES = 2 * 1024 * 1024
LONGEST_NAME = 255
ABANDONED_AFTER = timedelta(days=1)
# A model with a field of this name is part of a dataset. Any other that points to one uses it.
PART_OF_DATASET = "dataset"
PARTIAL = "partial"  # the kind of any dataset while its pieces are being written or deleted

Row = Sequence[Any]  # each value is of its own field's type

# The datasets that have been made inside `discarding_on_error`.
_created_ids: ContextVar[list[int] | None] = ContextVar("created", default=None)


def insert_rows(template: models.Model, names: Sequence[str], rows: Iterable[Row]) -> None:
    """Inserts copies of `template` that differ in the named fields, in short steps.

    It is several times faster than `bulk_create`.
    """
    meta = template._meta
    fields = {field.attname: field for field in meta.concrete_fields if not field.primary_key}
    varying = [fields[name] for name in names]
    fixed = [field for name, field in fields.items() if name not in names]
    columns = [str(field.column) for field in [*varying, *fixed]]
    is_json = [isinstance(field, models.JSONField) for field in varying]
    fixed_cells = [
        field.get_db_prep_save(getattr(template, field.attname), connection) for field in fixed
    ]

    def whole_row(row: Row) -> Row:
        pairs = zip(row, is_json, strict=True)
        return [json.dumps(value) if as_json else value for value, as_json in pairs] + fixed_cells

    for batch in short_steps(map(whole_row, rows)):
        insert_batch(meta.db_table, columns, batch)


def insert_batch(table: str, columns: Sequence[str], batch: Sequence[Row]) -> None:
    column_list = ", ".join(map(connection.ops.quote_name, columns))
    with transaction.atomic(), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            statement = f"COPY {table} ({column_list}) FROM STDIN"
            with connection.wrap_database_errors, cursor.copy(statement) as copy:
                for row in batch:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(columns))
            statement = f"INSERT INTO {table} ({column_list}) VALUES ({marks})"
            cursor.executemany(statement, batch)


def create(kind: str, name: str, rows: int = 0, details: Details | None = None) -> Dataset:
    dataset = Dataset.objects.create(
        kind=kind,
        name=name[-LONGEST_NAME:],  # the end of a long path says more than its start
        rows=rows,
        details=details.model_dump(mode="json") if details else {},
    )
    created_ids = _created_ids.get()
    if created_ids is not None:
        created_ids.append(dataset.pk)
    return dataset


@contextmanager
def discarding_on_error() -> Iterator[list[int]]:
    """An import that fails halfway leaves nothing behind. Gives the ids of what it has made."""
    created_ids: list[int] = []
    token = _created_ids.set(created_ids)
    try:
        yield created_ids
    except BaseException:
        discard_unused(created_ids)
        raise
    finally:
        _created_ids.reset(token)


def store(
    kind: str, name: str, content: bytes, rows: int = 0, details: Details | None = None
) -> Dataset:
    """A dataset that is kept as bytes, and not as rows."""
    dataset = create(PARTIAL, name, rows, details)
    try:
        write_pieces(dataset, content)
        dataset.kind = kind
        dataset.save(update_fields=["kind"])
    except BaseException:
        discard_unused([dataset.pk])
        raise
    return dataset


def write_pieces(dataset: Dataset, content: bytes, edition: int = 0) -> None:
    starts = range(0, len(content), PIECE_BYTES) or [0]  # an empty file has one empty piece
    for step in short_steps(enumerate(starts), first_size=1):
        for position, start in step:
            part = content[start : start + PIECE_BYTES]
            with transaction.atomic():
                Piece.objects.create(
                    dataset=dataset, edition=edition, position=position, content=part
                )


def replace_content(dataset: Dataset, content: bytes, rows: int) -> bool:
    """False, with nothing changed, if it has been replaced since `dataset` was read."""
    edition = max(time.time_ns(), dataset.edition + 1)
    try:
        write_pieces(dataset, content, edition)
        unchanged = Dataset.objects.filter(pk=dataset.pk, edition=dataset.edition)
        return bool(unchanged.update(edition=edition, rows=rows))
    finally:
        # After an interruption, only the database knows which of the two is in use.
        both = Piece.objects.filter(dataset=dataset, edition__in=[dataset.edition, edition])
        delete_in_steps(both.exclude(edition=F("dataset__edition")), first_size=1)


def content_of(dataset: Dataset) -> bytes:
    """One statement reads all the pieces, so they are of one moment, whatever is written since."""
    pieces = Piece.objects.filter(dataset=dataset, edition=F("dataset__edition"))
    pieces = pieces.exclude(dataset__kind=PARTIAL)
    parts = pieces.order_by("position").values_list("content", flat=True)
    content = io.BytesIO()
    sizes = [content.write(part) for part in parts.iterator(chunk_size=1)]
    if not sizes:
        raise Dataset.DoesNotExist(f"Dataset {dataset.pk} is not stored whole.")
    return content.getvalue()


def unused() -> models.QuerySet[Dataset]:
    """The datasets that no study, algorithm or panel refers to."""
    relations = Dataset._meta.related_objects
    uses = [relation.name for relation in relations if relation.field.name != PART_OF_DATASET]
    return Dataset.objects.filter(**{f"{use}__isnull": True for use in uses})


def discard_unused(candidates: Iterable[int]) -> None:
    pointers = [relation.field for relation in Dataset._meta.related_objects]
    parts = [field.model._default_manager for field in pointers if field.name == PART_OF_DATASET]
    for dataset in list(unused().filter(pk__in=list(candidates))):
        discard_pieces(dataset)
        for part in parts:
            delete_in_steps(part.filter(dataset=dataset))
        dataset.delete()


def discard_pieces(dataset: Dataset) -> None:
    pieces = Piece.objects.filter(dataset=dataset)
    if pieces.exists():
        Dataset.objects.filter(pk=dataset.pk).update(kind=PARTIAL)
        delete_in_steps(pieces, first_size=1)


def discard_abandoned() -> None:
    """Uploads that nobody confirmed, and what a crashed import or erasure left."""
    old = Dataset.objects.filter(created_at__lt=timezone.now() - ABANDONED_AFTER)
    discard_unused(old.values_list("pk", flat=True))
    discard_replaced()
    long_ago = time.time_ns() - int(ABANDONED_AFTER.total_seconds() * 10**9)
    never_finished = Piece.objects.filter(edition__gt=F("dataset__edition"), edition__lt=long_ago)
    delete_in_steps(never_finished, first_size=1)


def discard_replaced() -> None:
    delete_in_steps(Piece.objects.filter(edition__lt=F("dataset__edition")), first_size=1)
