"""Fetches a query's rows, or a study's stored file, as DataFrames."""

from collections.abc import Iterator
from itertools import islice

import pandas as pd
from django.db.models import Model, QuerySet

from blindtaste.core.storage.stored_tables import load_table
from surveys.models import Study

CHUNK_ROWS = 20_000


def chunks(query: QuerySet[Model], columns: list[str]) -> Iterator[pd.DataFrame]:
    """Always at least one, so that a query with no rows still gives its columns."""
    rows = query.values_list(*columns).iterator(CHUNK_ROWS)
    yield pd.DataFrame(list(islice(rows, CHUNK_ROWS)), columns=columns)
    while batch := list(islice(rows, CHUNK_ROWS)):
        yield pd.DataFrame(batch, columns=columns)


def whole(query: QuerySet[Model], columns: list[str]) -> pd.DataFrame:
    return pd.concat(chunks(query, columns), ignore_index=True)


def stored_file(study: Study, kind: str) -> pd.DataFrame | None:
    dataset = study.dataset(kind)
    return load_table(dataset).frame if dataset else None
