"""A query can name only so many ids: SQLite limits its parameters."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

IDS_PER_QUERY = 900

Value = TypeVar("Value")


def in_batches(values: Iterable[Value]) -> Iterator[list[Value]]:
    remaining = iter(values)
    while batch := list(islice(remaining, IDS_PER_QUERY)):
        yield batch
