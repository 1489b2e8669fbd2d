"""Storing and discarding imported data."""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db import connection, models, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Blob, Dataset, Details
from blindtaste.core.tables.sources import Source

BATCH_ROWS = 5000
Staged = tuple[
    list[Dataset], dict[str, Any]
]  # datasets that nothing uses yet, and what to show of them
_created: ContextVar[list[int] | None] = ContextVar("created", default=None)


def insert_rows(
    template: models.Model, names: Sequence[str], rows: Iterable[Sequence[Any]]
) -> None:
    """Inserts copies of `template` that differ in the named fields, several times faster than
    bulk_create.

    Each batch is its own transaction, so that SQLite's write lock is never held for long.
    """
    options = template._meta
    fields = {field.attname: field for field in options.concrete_fields if not field.primary_key}
    varying = [fields.pop(name) for name in names]
    fixed = [
        field.get_db_prep_save(getattr(template, name), connection)
        for name, field in fields.items()
    ]
    as_json = [isinstance(field, models.JSONField) for field in varying]
    columns = ", ".join(
        connection.ops.quote_name(str(field.column)) for field in [*varying, *fields.values()]
    )
    prepared = (
        [json.dumps(value) if dump else value for value, dump in zip(row, as_json, strict=True)]
        + fixed
        for row in rows
    )
    while batch := list(islice(prepared, BATCH_ROWS)):
        with transaction.atomic(), connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                with (
                    connection.wrap_database_errors,
                    cursor.copy(f"COPY {options.db_table} ({columns}) FROM STDIN") as copy,
                ):
                    for row in batch:
                        copy.write_row(row)
            else:
                marks = ", ".join(["%s"] * len(batch[0]))
                cursor.executemany(
                    f"INSERT INTO {options.db_table} ({columns}) VALUES ({marks})", batch
                )


def create(kind: str, name: str, rows: int = 0, details: Details | None = None) -> Dataset:
    stored = details.model_dump() if details else {}
    dataset = Dataset.objects.create(kind=kind, name=name[-255:], rows=rows, details=stored)
    if (created := _created.get()) is not None:
        created.append(dataset.pk)
    return dataset


@contextmanager
def discarding_on_error() -> Iterator[None]:
    """An import that fails halfway leaves nothing behind."""
    created: list[int] = []
    token = _created.set(created)
    try:
        yield
    except BaseException:
        discard_unused(created)
        raise
    finally:
        _created.reset(token)


def store(
    kind: str, name: str, content: bytes, rows: int = 0, details: Details | None = None
) -> Dataset:
    with transaction.atomic():
        dataset = create(kind, name, rows, details)
        Blob.objects.create(dataset=dataset, content=content)
    return dataset


def content_of(dataset: Dataset) -> bytes:
    return bytes(Blob.objects.get(dataset=dataset).content)


def store_upload(source: Source) -> Dataset:
    return store("upload", source.name, zlib.compress(source.data, 1))


def stage_uploads(uploads: list[int], stager: Callable[[Source], Staged]) -> dict[str, Any]:
    """Reads each stored upload into datasets that nothing uses yet."""
    result: dict[str, Any] = {"datasets": [], "previews": []}
    try:
        with discarding_on_error():
            for number, pk in enumerate(uploads):
                if not (upload := Dataset.objects.filter(pk=pk, kind="upload").first()):
                    raise Refusal(_("The upload is no longer here. Please upload it again."))
                with progress.part(number / len(uploads), (number + 1) / len(uploads)):
                    staged, preview = stager(
                        Source(upload.name, zlib.decompress(content_of(upload)))
                    )
                result["datasets"] += [dataset.pk for dataset in staged]
                result["previews"].append(preview)
    except Refusal:
        discard_unused(uploads)  # after any other error they stay, for the next attempt
        raise
    discard_unused(uploads)
    return result


def unused() -> models.QuerySet[Dataset]:
    """The datasets that no study, algorithm or panel refers to."""
    users = [
        relation.name
        for relation in Dataset._meta.related_objects
        if relation.field.name != "dataset"
    ]
    return Dataset.objects.filter(**{f"{name}__isnull": True for name in users})


def discard_unused(candidates: Iterable[int]) -> None:
    contents = [
        relation.field.model
        for relation in Dataset._meta.related_objects
        if relation.field.name == "dataset"
    ]
    for dataset in list(unused().filter(pk__in=list(candidates))):
        for model in contents:
            rows = model._default_manager.filter(dataset=dataset)
            while batch := list(rows.values_list("pk", flat=True)[:BATCH_ROWS]):
                model._default_manager.filter(pk__in=batch).delete()
        dataset.delete()


def discard_abandoned() -> None:
    """Uploads that nobody confirmed, and what a crashed import left."""
    old = Dataset.objects.filter(created_at__lt=timezone.now() - timedelta(days=1))
    discard_unused(old.values_list("pk", flat=True))
