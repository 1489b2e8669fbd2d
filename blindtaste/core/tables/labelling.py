"""Turns a grid into a table: tidies the cells, drops blank rows and names the columns."""

import re
from collections.abc import Mapping, Sequence

import pandas as pd

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.columns import Layout, plain
from blindtaste.core.tables.grid import Grid
from blindtaste.core.tables.table import ROWS_SAMPLED, Table

# No header at all, or what a tool writes above its row numbers. Such a column is dropped.
INDEX_HEADER = re.compile(r"(Unnamed: \d+|__index_level_\d+__|index|#)?")
ID_COLUMNS = ("user_id", "item_id")


def labelled(name: str, grid: Grid, layout: Layout) -> Table:
    """The layout's columns get its names for them. Any others keep their headers."""
    headers = [header.strip().replace("\0", "") for header in grid.headers]
    positions = layout.match(headers)
    if missing := layout.missing(positions):
        usual_name = missing[0][0]
        raise refusals.missing_column(name, usual_name, present=filter(None, headers))

    unnamed = Table(name, tidied(grid.cells))
    names = column_names(unnamed, headers, positions)
    frame = unnamed.frame[sorted(names)].rename(columns=names)
    ids = {column: whole_ids(frame[column]) for column in ID_COLUMNS if column in positions}
    headers_in_file = {column: headers[position] for column, position in positions.items()}
    return Table(name, frame.assign(**ids), grid.separator, headers_in_file)


def tidied(cells: pd.DataFrame) -> pd.DataFrame:
    """With tidy text, and without the blank rows."""
    columns = {position: tidy_text(cells[position]) for position in cells}
    cells = pd.DataFrame(columns, index=cells.index)
    filled = (cells != "").any(axis=1)
    return cells if filled.all() else cells[filled]


def tidy_text(column: pd.Series) -> pd.Series:
    """Stripped, and with one spelling for each accented letter: macOS likes the other."""
    column = column.str.strip()
    return column if column.str.isascii().all() else column.str.normalize("NFC")


def column_names(
    unnamed: Table, headers: Sequence[str], positions: Mapping[str, int]
) -> dict[int, str]:
    """The name of each column that is kept, by its position. Refuses what cannot be kept."""
    names = {position: column for column, position in positions.items()}
    known_headers = {plain(headers[position]) for position in names}
    for position, cells in unnamed.frame.items():
        has_nul = cells.str.contains("\0", regex=False)
        unnamed.refuse(has_nul, position, _("a cell holds a NUL character."))
        if is_past_header(position, headers, last_named=max(names, default=0)):
            unnamed.refuse(cells != "", position, refusals.too_many_cells())
            continue
        header = headers[position]
        if position in names or INDEX_HEADER.fullmatch(header):
            continue
        if header in names.values() or plain(header) in known_headers:
            text = _("%(file)s has two columns named “%(column)s”.")
            raise Refusal(text % {"file": unnamed.name, "column": header})
        names[position] = header
    return names


def is_past_header(position: int, headers: Sequence[str], last_named: int) -> bool:
    """Empty cells at the end of the header do not count as part of it."""
    if position >= len(headers):
        return True
    return position > last_named and not any(headers[position:])


def whole_ids(column: pd.Series) -> pd.Series:
    """Mends ids such as 7.0, which pandas saves once a column has had a gap.

    Only a column that is like that throughout is mended.
    """
    starts_so = column.head(ROWS_SAMPLED).str.endswith(".0").all()
    if starts_so and column.str.fullmatch(r"[0-9]+\.0").all():
        return column.str.removesuffix(".0")
    return column
