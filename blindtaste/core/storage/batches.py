"""A query can name only so many ids: SQLite limits its parameters."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

IDS_PER_QUERY = 900


def in_batches(values: Iterable[Any]) -> Iterator[list[Any]]:
    remaining = iter(values)
    while batch := list(islice(remaining, IDS_PER_QUERY)):
        yield batch
