"""Long runs of values, taken a few at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

IDS_PER_QUERY = 900  # SQLite limits a query's parameters

Value = TypeVar("Value")


def in_batches(values: Iterable[Value], size: int = IDS_PER_QUERY) -> Iterator[list[Value]]:
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch
