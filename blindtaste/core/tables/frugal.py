"""What pandas has methods for, in a fraction of their memory on ten million cells of text."""

from collections.abc import Callable, Collection

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from blindtaste.core.tables.grid import ROWS_PER_BATCH, TEXT

CELLS_SAMPLED = 100_000


def mapped(cells: pd.Series, function: Callable[[str], str]) -> pd.Series:
    """`cells.map`, but with only a batch of them as Python objects at a time."""
    batches = (
        cells.array[start : start + ROWS_PER_BATCH]
        for start in range(0, len(cells), ROWS_PER_BATCH)
    )
    chunks = [pa.array(map(function, batch.tolist()), TEXT) for batch in batches]
    return pd.Series(pa.chunked_array(chunks, TEXT), index=cells.index, dtype="str")


def among(cells: pd.Series, known: Collection[str]) -> pd.Series:
    """`cells.isin`, which makes a Python object of each of the known."""
    known_cells = pa.array(pd.Series(known, dtype="str"), TEXT)
    flags = pc.is_in(pa.array(cells, TEXT), known_cells)
    return pd.Series(np.asarray(flags), index=cells.index)


def codes_of(cells: pd.Series) -> np.ndarray:
    """A number for each different value, from 0 and below the number of cells."""
    sample = cells.head(CELLS_SAMPLED)
    if len(sample) < len(cells) and cells.dtype == "str" and 2 * sample.nunique() > len(sample):
        # Sorting so many different values takes no longer than hashing, in a third of the room.
        ranks = pc.rank(pa.array(cells, TEXT), tiebreaker="dense")
        return ranks.to_numpy().astype(np.int64) - 1
    return pd.factorize(cells, use_na_sentinel=False)[0]


def repeats(frame: pd.DataFrame) -> pd.Series:
    """`frame.duplicated`: the rows that are the same as an earlier one."""
    rows = np.zeros(len(frame), np.int64)
    for position, (_name, cells) in enumerate(frame.items()):
        if position > 1:  # so that the product stays within 64 bits
            rows = np.unique(rows, return_inverse=True)[1]
        rows = rows * len(frame) + codes_of(cells)
    is_repeat = np.ones(len(frame), bool)
    is_repeat[np.unique(rows, return_index=True)[1]] = False
    return pd.Series(is_repeat, index=frame.index)
