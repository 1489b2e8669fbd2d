"""What every format is read into: cells of text that know their row."""

import json
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, TypeVar

import pandas as pd
import pyarrow as pa

from blindtaste.core.batches import in_batches
from blindtaste.core.file_settings import Decimals
from blindtaste.core.tables.limits import check_shape, check_unpacked_size

ROWS_PER_BATCH = 2000
TEXT = pa.large_string()  # what pandas keeps text in, so that it copies nothing

Row = TypeVar("Row")


@dataclass(frozen=True)
class Grid:
    cells: pd.DataFrame  # columns by position from 0; rows by the number that a user would see
    headers: Sequence[str] | None = None  # None while the header, if any, is among the rows
    decimals: Decimals = Decimals.TYPED
    first_lengths: Sequence[int] = ()  # in text, how many cells each of the first rows has
    has_row_names: bool = False  # perhaps: R gives its own no header, not even an empty one


class Collector:
    """Packs a file's cells a batch at a time: as Python objects they take ten times the room."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.chunks: dict[Hashable, list[pa.Array]] = {}  # by column
        self.rows = 0
        self.size = 0  # of the text, in bytes

    def add_columns(self, columns: Mapping[Hashable, pa.Array], rows: int) -> None:
        """A column may be new, or missing: it is empty in the other batches."""
        check_shape(self.file, self.rows + rows, len(self.chunks.keys() | columns.keys()))
        for name in columns:
            if name not in self.chunks:
                self.chunks[name] = [empty_cells(self.rows)]
        for name, chunks in self.chunks.items():
            chunks.append(columns[name] if name in columns else empty_cells(rows))
        self.rows += rows
        self.size += sum(column.buffers()[-1].size for column in columns.values())
        check_unpacked_size(self.file, self.size)

    def add_rows(self, rows: Sequence[Sequence[object]]) -> None:
        check_shape(self.file, len(rows), max(map(len, rows)))
        columns = zip_longest(*rows, fillvalue="")
        self.add_columns(dict(enumerate(map(text_cells, columns))), len(rows))

    def add_records(self, records: Sequence[Mapping[str, object]]) -> None:
        names = list({name: None for record in records for name in record})
        check_shape(self.file, len(records), len(names))
        columns: dict[Hashable, pa.Array] = {}
        size = self.size
        for name in names:
            texts = as_texts([record.get(name, "") for record in records])
            # A record's long text may stand in each of its rows, and packing copies it.
            size += sum(map(len, texts))
            check_unpacked_size(self.file, size)
            columns[name] = pa.array(texts, TEXT)
        self.add_columns(columns, len(records))

    @property
    def names(self) -> list[str]:
        return [str(name) for name in self.chunks]

    def cells(self) -> pd.DataFrame:
        """With rows numbered from 1. Joining the batches would copy them all."""
        index = pd.RangeIndex(1, self.rows + 1)
        columns = {
            position: pd.Series(pa.chunked_array(chunks), index=index, dtype="str")
            for position, chunks in enumerate(self.chunks.values())
        }
        return pd.DataFrame(columns, index=index, copy=False)


def batches_of(rows: Iterable[Row]) -> Iterator[list[Row]]:
    return in_batches(rows, ROWS_PER_BATCH)


def empty_cells(count: int) -> pa.Array:
    return pa.repeat(pa.scalar("", TEXT), count)


def as_texts(values: Sequence[Any]) -> Sequence[str]:
    return values if set(map(type, values)) == {str} else [cell_text(value) for value in values]


def text_cells(values: Sequence[object]) -> pa.Array:
    return pa.array(as_texts(values), TEXT)


def cell_text(value: object) -> str:
    """A value of any type as a CSV file would hold it. A list or a record is written as JSON."""
    if isinstance(value, str):
        return value
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=cell_text)
    if hasattr(value, "tolist"):  # an array or a number of numpy's
        return cell_text(value.tolist())
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # a workbook holds the id 7 as 7.0
    if value is None or value is pd.NA or value != value:  # NaN differs from itself
        return ""
    return str(value)
