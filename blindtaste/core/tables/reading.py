"""Reads CSV, Excel, Parquet and JSON into text cells under known column names.

A module of `formats` makes a `Grid` of the file, and `labelling` makes a `Table` of that. Nothing
becomes a number here.
"""

import pandas as pd

from blindtaste.core.errors import Refusal
from blindtaste.core.file_settings import FileSettings
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.account import Account
from blindtaste.core.tables.formats import delimited, json_records, parquet, workbook
from blindtaste.core.tables.grid import Grid, cell_text
from blindtaste.core.tables.labelling import labelled
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table

GZIP_SIGNATURE = b"\x1f\x8b"
OPENING_LENGTH = 200


def read_table(source: Source, layout: Layout, empty_ok: bool = False) -> Table:
    """What becomes of the file is written into `source.account`, which the table shares."""
    source.account.start_over()
    table = labelled(read_grid(source, layout), layout, source.settings, source.account)
    if len(table) == 0 and not empty_ok:
        raise refusals.no_rows(source.name)
    return table


def read_grid(source: Source, layout: Layout) -> Grid:
    """Tells the format by the file's content, since its name may mislead."""
    if workbook.is_workbook(source):
        return workbook.read(source, layout)
    if source.data.startswith(parquet.SIGNATURE):
        return parquet.read(source, layout)
    if source.name.lower().endswith((".yaml", ".yml")):
        raise refusals.unreadable(
            source.name,
            _("it is a study file. Give it to “Load a study file”, or to the command load_study"),
        )
    if source.data.startswith(GZIP_SIGNATURE):
        raise refusals.unreadable(source.name, _("it is compressed, so unpack it first"))
    try:
        return read_text(source, layout)
    except UnicodeError:
        raise source.undecodable() from None


def read_text(source: Source, layout: Layout) -> Grid:
    source.note_encoding()
    opening = source.opened().read(OPENING_LENGTH)
    if "\0\0" in opening:
        raise refusals.unreadable(source.name, _("it is not a table"))
    if json_records.OPENING.match(opening) and not source.settings.separator:
        return json_records.read(source, layout)
    return delimited.read(source, layout)


def from_frame(name: str, frame: pd.DataFrame, layout: Layout) -> Table:
    """A caller's DataFrame goes through the same checks as a file."""
    if not isinstance(frame, pd.DataFrame):
        raise Refusal(f"{name} must be a DataFrame, not a {type(frame).__name__}.")
    headers = [str(header) for header in frame.columns]
    numbered = frame.set_axis(pd.RangeIndex(1, len(frame) + 1))
    columns = {position: as_text(numbered.iloc[:, position]) for position in range(len(headers))}
    return labelled(Grid(pd.DataFrame(columns), headers), layout, FileSettings(), Account(name))


def as_text(column: pd.Series) -> pd.Series:
    """A column of any type as a file would hold it: a gap is empty, and 7.0 is 7."""
    if column.dtype == object:
        return column.map(cell_text).astype("str")
    text = column.astype("str").fillna("")
    if pd.api.types.is_float_dtype(column):
        return text.str.removesuffix(".0")
    return text
