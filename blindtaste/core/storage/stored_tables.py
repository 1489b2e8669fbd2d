"""Tables that are only ever read whole, kept as Parquet in the database.

Panels, population counts and ratings are such tables.
"""

from collections.abc import Callable, Sequence

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from blindtaste.core.models import Dataset, TableDetails
from blindtaste.core.storage import datasets
from blindtaste.core.tables.table import Table


def as_parquet(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet(index=True)  # the index holds the row numbers that errors name


def from_parquet(content: bytes, columns: Sequence[str] | None = None) -> pd.DataFrame:
    """In this thread alone: one of pyarrow's that holds the bytes as Python exits can abort it."""
    file = pq.ParquetFile(pa.BufferReader(content), pre_buffer=False)
    table = file.read(columns, use_threads=False, use_pandas_metadata=True)
    return table.to_pandas(use_threads=False)


def store_table(kind: str, table: Table, details: TableDetails | None = None) -> Dataset:
    details = details or TableDetails()
    details.settings = table.settings
    details.digest = table.account.digest
    details.decimals = table.decimals
    details.headers = table.headers
    return datasets.store(kind, table.name, as_parquet(table.frame), len(table), details)


def load_table(dataset: Dataset, columns: Sequence[str] | None = None) -> Table:
    frame = from_parquet(datasets.content_of(dataset), columns)
    details = TableDetails.of(dataset)
    return Table(dataset.name, frame, details.headers, details.decimals, details.settings)


def rewrite_table(dataset: Dataset, change: Callable[[pd.DataFrame], pd.DataFrame]) -> None:
    """Changes a table for every study that shares it. Only erasing a person does this."""
    while True:  # again if another erasure has come between
        current = Dataset.objects.get(pk=dataset.pk)
        frame = change(load_table(current).frame)
        if datasets.replace_content(current, as_parquet(frame), len(frame)):
            return
