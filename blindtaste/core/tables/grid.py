"""What every format is read into: headers, and cells of text that know their row."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Grid:
    headers: Sequence[str]
    cells: pd.DataFrame  # columns by position from 0; rows by the number that a user would see
    separator: str = ","


def numbered(cells: pd.DataFrame, first_row: int) -> pd.DataFrame:
    return cells.set_axis(pd.RangeIndex(first_row, first_row + len(cells)))


def below_header(cells: pd.DataFrame, rows_above_header: int) -> pd.DataFrame:
    """Numbers the rows that follow a header as a spreadsheet would."""
    header_row = rows_above_header + 1
    return numbered(cells, header_row + 1)


def cell_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return "|".join(map(cell_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # a workbook holds the id 7 as 7.0
    if value is None or value != value:  # NaN differs from itself
        return ""
    return str(value)


def objects_as_text(column: pd.Series) -> pd.Series:
    texts = column.map(lambda value: "" if value is pd.NA else cell_text(value))
    return texts.astype("str")
