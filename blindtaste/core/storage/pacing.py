"""Long writes in short steps. SQLite has one write lock, and participants must get their turn."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, transaction
from django.db.models import QuerySet

from blindtaste.core.batches import in_batches

STEP_SECONDS = 0.08
# A writer that has waited for one step tries again every 25 milliseconds.
GAP_SECONDS = 0.03
FIRST_SIZE = 500
LARGEST_SIZE = 20_000

Value = TypeVar("Value")
Rows = QuerySet[Any]


def short_steps(values: Iterable[Value], first_size: int | None = None) -> Iterator[list[Value]]:
    """Batches, each of which the caller writes in a transaction of its own.

    Their size follows the time that takes. Inside an outer transaction they get no pauses.
    """
    remaining = iter(values)
    size = first_size or FIRST_SIZE
    ended = float("-inf")
    while batch := list(islice(remaining, size)):
        if connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(max(ended + GAP_SECONDS - time.monotonic(), 0))
        began = time.monotonic()
        yield batch
        ended = time.monotonic()
        fitting = int(size * STEP_SECONDS / max(ended - began, STEP_SECONDS / 2))
        size = min(max(fitting, 1), LARGEST_SIZE)


def change_in_steps(
    rows: Rows, change: Callable[[Rows], object], first_size: int | None = None
) -> None:
    """For the rows that match at the start. `change` gets them by their keys alone."""
    keys = list(rows.order_by("pk").values_list("pk", flat=True))
    for step in short_steps(keys, first_size):
        with transaction.atomic():
            for batch in in_batches(step):
                change(rows.model._base_manager.filter(pk__in=batch))


def delete_in_steps(rows: Rows, first_size: int | None = None) -> None:
    """Give a `first_size` of 1 where a row has megabytes."""
    change_in_steps(rows, lambda some: some.only("pk").delete(), first_size)
