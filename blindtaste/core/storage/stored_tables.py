"""Tables that are only ever read whole (panels, population counts, ratings) are kept as Parquet in
the database.
"""

import io
from collections.abc import Callable, Sequence
from typing import Any

import pandas as pd
from django.db import transaction

from blindtaste.core.models import Blob, Dataset, TableDetails
from blindtaste.core.storage import datasets
from blindtaste.core.tables.table import Table


def store_table(kind: str, table: Table, details: TableDetails | None = None) -> Dataset:
    details = details or TableDetails()
    details.separator = table.separator
    details.headers = table.headers
    return datasets.store(kind, table.name, table.frame.to_parquet(index=True), len(table), details)


def load_table(dataset: Dataset, columns: Sequence[str] | None = None) -> Table:
    frame = pd.read_parquet(
        io.BytesIO(datasets.content_of(dataset)), columns=columns and list(columns)
    )
    details = TableDetails.of(dataset)
    return Table(dataset.name, frame, details.separator, details.headers)


def rewrite_table(dataset: Dataset, change: Callable[[pd.DataFrame], pd.DataFrame]) -> None:
    """Only erasing a person changes a stored table; every study that shares it loses
    the rows too.
    """
    with transaction.atomic():
        locked = Dataset.objects.select_for_update().get(pk=dataset.pk)
        frame = change(load_table(locked).frame)
        Blob.objects.filter(dataset=locked).update(content=frame.to_parquet(index=True))
        Dataset.objects.filter(pk=locked.pk).update(rows=len(frame))


def preview(table: Table, *facts: str) -> dict[str, Any]:
    """What the researcher sees of an upload before keeping it."""
    head = table.frame.iloc[:5, :12].astype("str").fillna("")
    return {
        "name": table.name,
        "count": len(table),
        "columns": [
            {"header": table.headers.get(name, name), "read_as": name * (name in table.headers)}
            for name in head
        ],
        "rows": [[cell[:120] for cell in row] for row in head.to_numpy().tolist()],
        "facts": list(facts),
    }
