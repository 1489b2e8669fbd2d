"""Where the tables of answers come from: a folder, or a caller's DataFrames."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from blindtaste.core.errors import Refusal
from blindtaste.core.file_settings import Decimals
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.account import Account
from blindtaste.core.tables.csv_text import unescaped
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.reading import from_frame, read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table

# In order of preference.
SUFFIXES = [".csv", ".tsv", ".txt", ".xlsx", ".xls", ".parquet", ".jsonl", ".json"]


class Reader(ABC):
    """Gives the table that a layout names, such as "responses", and keeps its account."""

    def __init__(self) -> None:
        self.accounts: list[Account] = []

    @abstractmethod
    def table(self, layout: Layout) -> Table | None:
        """None if there is none."""

    def __call__(self, layout: Layout) -> Table | None:
        table = self.table(layout)
        if table is not None:
            self.accounts.append(table.account)
        return table

    def details(
        self, name: str, columns: Sequence[str], numeric: Collection[str] = ()
    ) -> pd.DataFrame:
        """One of the further tables that our own exports have. It is empty if there is none."""
        required = [[column] for column in columns]
        table = self(Layout(name, aliases=dict.fromkeys(columns, ()), required=required))
        if table is None:
            return pd.DataFrame(columns=columns)
        cells = {}
        for column in columns:
            cells[column] = table.numbers(column) if column in numeric else table.frame[column]
        return pd.DataFrame(cells)


def files_in(folder: Path) -> dict[str, Path]:
    """By their names in lower case."""
    if not folder.is_dir():
        text = _("%(folder)s is not a folder.")
        raise Refusal(text % {"folder": folder})
    return {path.name.lower(): path for path in folder.iterdir()}


class FolderReader(Reader):
    def __init__(
        self, folder: Path, open_file: Callable[[Path], Source] = Source.from_path
    ) -> None:
        super().__init__()
        self.paths = files_in(folder)
        self.open_file = open_file

    def table(self, layout: Layout) -> Table | None:
        names = [layout.name + suffix for suffix in SUFFIXES]
        path = next((self.paths[name] for name in names if name in self.paths), None)
        if not path:
            return None
        table = without_escapes(read_table(self.open_file(path), layout, empty_ok=True))
        if "analysis.json" in self.paths and table.decimals == Decimals.LIKELY_POINT:
            return replace(
                table, decimals=Decimals.TYPED
            )  # our own export, where 1.234 is no doubt
        return table


class FrameReader(Reader):
    def __init__(self, frames: Mapping[str, pd.DataFrame | None]) -> None:
        super().__init__()
        self.frames = frames

    def table(self, layout: Layout) -> Table | None:
        frame = self.frames.get(layout.name)
        return None if frame is None else from_frame(layout.name, frame, layout)


def without_escapes(table: Table) -> Table:
    """Our exports escape the cells and headers that a spreadsheet would take for formulas."""
    for column in table.frame:
        change = _("the apostrophe before a formula's sign removed")
        table = table.changed(column, unescaped(table.frame[column]), change)
    headers = unescaped(pd.Series(table.frame.columns, dtype="str"))
    return replace(table, frame=table.frame.set_axis(headers, axis=1))
