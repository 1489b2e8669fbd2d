"""Parquet, flat or with a list of records in one column."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from blindtaste.core.tables import refusals
from blindtaste.core.tables.grid import Grid, numbered, objects_as_text
from blindtaste.core.tables.limits import check_shape, check_unpacked_size
from blindtaste.core.tables.sources import Source

SIGNATURE = b"PAR1"


def read(source: Source) -> Grid:
    try:
        file = pq.ParquetFile(pa.BufferReader(source.data))
        check_declared_size(source.name, file.metadata)
        table = unnested(file.read())
        columns = {position: column_text(column) for position, column in enumerate(table.columns)}
    except (pa.ArrowException, OSError, ValueError) as error:
        raise refusals.unreadable(source.name, error) from None
    return Grid(table.column_names, numbered(pd.DataFrame(columns), first_row=1))


def check_declared_size(name: str, metadata: pq.FileMetaData) -> None:
    check_shape(name, metadata.num_rows, metadata.num_columns)
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    check_unpacked_size(name, sum(group.total_byte_size for group in groups))
    # A column of lists has more values than the file has rows, and each may become a row.
    rows_when_unnested = sum(longest_column(group) for group in groups)
    check_shape(name, rows_when_unnested, columns=1)


def longest_column(group: pq.RowGroupMetaData) -> int:
    return max(group.column(index).num_values for index in range(group.num_columns))


def unnested(table: pa.Table) -> pa.Table:
    """A row for each record in the first column of lists: LensKit nests each user's items so."""
    for name, column in zip(table.column_names, table.columns, strict=True):
        if pa.types.is_list(column.type) and pa.types.is_struct(column.type.value_type):
            lists = column.combine_chunks()
            outer = table.drop_columns(name).take(lists.value_parent_indices())
            inner = pa.Table.from_struct_array(lists.flatten())
            return pa.table(outer.columns + inner.columns, outer.column_names + inner.column_names)
    return table


def column_text(column: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_nested(column.type):
        return objects_as_text(pd.Series(column.to_pylist(), dtype=object))
    texts = column.cast(pa.string()).to_pandas()
    return texts.astype("str").fillna("")
