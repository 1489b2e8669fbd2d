"""Reads CSV, Excel, Parquet and JSON Lines into text cells under known column names.

A module of `formats` makes a `Grid` of the file, and `labelling` makes a `Table` of that. Nothing
becomes a number here.
"""

import pandas as pd

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.columns import Layout
from blindtaste.core.tables.formats import delimited, json_objects, parquet, workbook
from blindtaste.core.tables.grid import Grid, numbered, objects_as_text
from blindtaste.core.tables.labelling import labelled
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table

GZIP_SIGNATURE = b"\x1f\x8b"


def read_table(source: Source, layout: Layout, empty_ok: bool = False) -> Table:
    table = labelled(source.name, read_grid(source, layout), layout)
    if len(table) == 0 and not empty_ok:
        raise Refusal(_("%(file)s has a header but no rows.") % {"file": source.name})
    return table


def read_grid(source: Source, layout: Layout) -> Grid:
    """Tells the format by the file's content, since its name may mislead."""
    if source.data.startswith(parquet.SIGNATURE):
        return parquet.read(source)
    if source.data.startswith(workbook.SIGNATURES):
        return workbook.read(source, layout)
    if source.name.lower().endswith((".yaml", ".yml")):
        cause = _("it is not a table. A study file goes to the command load_study")
        raise refusals.unreadable(source.name, cause)
    if source.data.startswith(GZIP_SIGNATURE):
        raise refusals.unreadable(source.name, _("it is compressed, so unpack it first"))

    text = source.text()
    if "\0" in text:
        raise refusals.unreadable(source.name, _("it is not a table"))
    if json_objects.OPENING.match(text):
        return json_objects.read(source.name, text)
    return delimited.read(source.name, text, layout)


def from_frame(name: str, frame: pd.DataFrame, layout: Layout) -> Table:
    """A caller's DataFrame goes through the same checks as a file."""
    if not isinstance(frame, pd.DataFrame):
        raise Refusal(f"{name} must be a DataFrame, not a {type(frame).__name__}.")
    headers = [str(header) for header in frame.columns]
    columns = {position: as_text(frame.iloc[:, position]) for position in range(len(headers))}
    cells = numbered(pd.DataFrame(columns), first_row=1)
    return labelled(name, Grid(headers, cells), layout)


def as_text(column: pd.Series) -> pd.Series:
    """A column of any type as a file would hold it: a gap is empty, and 7.0 is 7."""
    if column.dtype == object:
        return objects_as_text(column)
    text = column.astype("str").fillna("")
    if pd.api.types.is_float_dtype(column):
        return text.str.removesuffix(".0")
    return text
