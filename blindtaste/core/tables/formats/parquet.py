"""Parquet, flat or with its rows in a column of lists."""

from collections.abc import Hashable
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from blindtaste.core.tables import refusals
from blindtaste.core.tables.grid import TEXT, Collector, Grid, text_cells
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.limits import check_shape, check_unpacked_size
from blindtaste.core.tables.nesting import Flattener, outer_name
from blindtaste.core.tables.sources import Source

SIGNATURE = b"PAR1"
ROWS_PER_BATCH = 10_000


def read(source: Source, layout: Layout) -> Grid:
    collector = Collector(source.name)
    try:
        file = pq.ParquetFile(pa.BufferReader(source.data))
        check_declared_size(source.name, file.metadata)
        holder = holder_of_rows(file.schema_arrow, Flattener(layout, source.settings.columns))
        # The first batch is empty, so that a file with no rows still has its columns.
        no_rows = pa.RecordBatch.from_pylist([], file.schema_arrow)
        for batch in chain([no_rows], file.iter_batches(ROWS_PER_BATCH)):
            rows = unnested(batch, holder) if holder else batch
            columns: dict[Hashable, pa.Array] = dict(enumerate(map(column_text, rows.columns)))
            collector.add_columns(columns, len(rows))
    except (pa.ArrowException, OSError, ValueError) as error:
        raise refusals.unreadable(source.name, error) from None
    return Grid(collector.cells(), rows.schema.names)


def check_declared_size(name: str, metadata: pq.FileMetaData) -> None:
    check_shape(name, metadata.num_rows, metadata.num_columns)
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    check_unpacked_size(name, sum(group.total_byte_size for group in groups))
    # A column of lists has more values than the file has rows, and each may become a row.
    rows_when_unnested = sum(longest_column(group) for group in groups)
    check_shape(name, rows_when_unnested, columns=1)


def longest_column(group: pq.RowGroupMetaData) -> int:
    return max((group.column(index).num_values for index in range(group.num_columns)), default=0)


def holder_of_rows(schema: pa.Schema, flattener: Flattener) -> str | None:
    candidates = [field.name for field in schema if is_list_of_records(field.type)]
    others = dict.fromkeys(name for name in schema.names if name not in candidates)
    return flattener.holder_among(candidates, others)


def is_list_of_records(kind: pa.DataType) -> bool:
    is_list = pa.types.is_list(kind) or pa.types.is_large_list(kind)
    return is_list and pa.types.is_struct(kind.value_type)


def unnested(batch: pa.RecordBatch, holder: str) -> pa.RecordBatch:
    """A row for each record in the lists. An empty list keeps one row, with no record."""
    lists = batch.column(holder)
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    parents = np.repeat(np.arange(len(batch)), np.maximum(lengths, 1))
    has_record = lengths[parents] > 0
    places = pa.array(np.cumsum(has_record) - 1, mask=~has_record)
    outer = batch.drop_columns(holder).take(parents)
    inner = lists.flatten().take(places)
    names = [*map(outer_name, outer.schema.names), *inner.type.names]
    return pa.record_batch([*outer.columns, *inner.flatten()], names=names)


def column_text(column: pa.Array) -> pa.Array:
    if pa.types.is_nested(column.type):
        return text_cells(column.to_pylist())
    return column.cast(TEXT).fill_null("")
