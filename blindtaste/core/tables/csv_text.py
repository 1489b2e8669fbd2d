"""A table as CSV, in which text stays text and numbers keep every digit.

An export has a hundred million cells, but few different ones. So each different value is worded
once, and pyarrow copies those words into place. Its own writer would quote every text.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from blindtaste.core.tables.numerals import UNSIGNED_NUMBER

# What a spreadsheet would run as a formula. Apostrophes already in front are counted in, so that
# reading an export takes off exactly the one that was added.
FORMULA = r"'*[=+\-@\t\r]"
NEGATIVE_NUMBER = "-" + UNSIGNED_NUMBER
NEEDS_QUOTES = r'[,"\r\n]'
BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # Excel needs it to read UTF-8; other readers trip over it
CELLS_PER_CHUNK = 50_000
MOST_COMBINATIONS = 20_000  # up to which neighbouring columns are worded together


class Worded(NamedTuple):
    """One or more neighbouring columns."""

    words: pa.Array  # each ends in the comma, or in the end of the line
    codes: np.ndarray  # for each row, the place of its word


def escaped(text: pd.Series) -> pd.Series:
    """With an apostrophe before whatever a spreadsheet would run as a formula."""
    is_formula = text.str.match(FORMULA)
    if not is_formula.any():
        return text
    return text.mask(is_formula & ~text.str.fullmatch(NEGATIVE_NUMBER), "'" + text)


def unescaped(text: pd.Series) -> pd.Series:
    return text.mask(text.str.match("'" + FORMULA), text.str[1:])


def as_cells(values: pd.Index) -> pd.Series:
    text = pd.Series(values).astype("str")
    if pd.api.types.is_numeric_dtype(values):
        return text
    text = escaped(text)
    needs_quotes = text.str.contains(NEEDS_QUOTES)
    if not needs_quotes.any():
        return text
    return text.mask(needs_quotes, '"' + text.str.replace('"', '""') + '"')


def worded(column: pd.Series, ending: str, blank: str) -> Worded:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, distinct = column.cat.codes.to_numpy(), column.cat.categories
    else:
        # As objects, 1 and 1.0 and True would be one value.
        codes, distinct = pd.factorize(column.astype("str") if column.dtype == object else column)
    cells = as_cells(distinct)
    if (codes < 0).any():
        codes = np.where(codes < 0, len(cells), codes.astype(np.int64))
        cells = pd.concat([cells, pd.Series([""], dtype="str")])
    words = pa.array(cells.replace("", blank) + ending, pa.large_string())
    return Worded(words.combine_chunks() if isinstance(words, pa.ChunkedArray) else words, codes)


def combined(left: Worded, right: Worded) -> Worded:
    """With a word for every pair of their words."""
    firsts, seconds = np.divmod(np.arange(len(left.words) * len(right.words)), len(right.words))
    nothing = pa.scalar("", pa.large_string())
    words = pc.binary_join_element_wise(left.words.take(firsts), right.words.take(seconds), nothing)
    if len(right.words) == 1:
        return Worded(words, left.codes)
    return Worded(words, left.codes.astype(np.int32) * len(right.words) + right.codes)


def parts_of(frame: pd.DataFrame) -> list[Worded]:
    """Its columns from left to right, in as few parts as is cheap."""
    width = frame.shape[1]
    blank = '""' if width == 1 else ""  # an empty line would be no row
    most_words = min(MOST_COMBINATIONS, len(frame))
    parts: list[Worded] = []
    for place, (_name, column) in enumerate(frame.items(), 1):
        part = worded(column, "\r\n" if place == width else ",", blank)
        if parts and len(parts[-1].words) * len(part.words) <= most_words:
            part = combined(parts.pop(), part)
        parts.append(part)
    return parts


def lines_of(frame: pd.DataFrame) -> Iterator[bytes]:
    if frame.empty:
        return
    parts = parts_of(frame)
    vocabulary = pa.concat_arrays([part.words for part in parts])
    starts = np.cumsum([0, *(len(part.words) for part in parts[:-1])])
    rows_per_chunk = max(CELLS_PER_CHUNK // len(parts), 1)
    for first in range(0, len(frame), rows_per_chunk):
        codes = np.column_stack([part.codes[first : first + rows_per_chunk] for part in parts])
        text = vocabulary.take((codes + starts).ravel())
        _validity, _offsets, characters = text.buffers()
        yield characters.to_pybytes()


def csv_chunks(
    frame: pd.DataFrame, for_excel: bool = False, header: bool = True
) -> Iterator[bytes]:
    if for_excel:
        yield BYTE_ORDER_MARK
    if header:
        names = as_cells(pd.Index(frame.columns, dtype="str"))
        yield (",".join(names) + "\r\n").encode()
    yield from lines_of(frame)
