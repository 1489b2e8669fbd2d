"""Excel and OpenDocument workbooks. The sheet with the best header is the one that is read."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pandas as pd
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from blindtaste.core.tables import refusals
from blindtaste.core.tables.columns import Layout
from blindtaste.core.tables.grid import Grid, below_header, cell_text
from blindtaste.core.tables.headers import HEADER_WITHIN_ROWS, find_header
from blindtaste.core.tables.limits import check_shape, check_unpacked_size
from blindtaste.core.tables.sources import Source

ZIP_SIGNATURE = b"PK\x03\x04"
XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
SIGNATURES = (ZIP_SIGNATURE, XLS_SIGNATURE)
DIMENSION = re.compile(rb'<dimension ref="\w+:(?P<column>[A-Z]+)(?P<row>\d+)"')
DIMENSION_WITHIN_BYTES = 4000
ERRORS_OF_A_DAMAGED_FILE = (
    CalamineError,
    zipfile.BadZipFile,
    OSError,
    RuntimeError,
    ValueError,
    EOFError,
    zlib.error,
)


@dataclass(frozen=True)
class SheetRow:
    cells: Sequence[str]
    sheet: CalamineSheet
    rows_above: int


def read(source: Source, layout: Layout) -> Grid:
    try:
        sheets = open_sheets(source)
    except ERRORS_OF_A_DAMAGED_FILE as error:
        raise refusals.unreadable(source.name, error) from None
    header = find_header(source.name, first_rows(sheets), layout)
    check_shape(source.name, header.sheet.total_height, header.sheet.total_width)
    headers, *rows = rows_from(header)
    cells = pd.DataFrame(rows, columns=range(len(headers)), dtype="str")
    return Grid(headers, below_header(cells, header.rows_above))


def open_sheets(source: Source) -> list[CalamineSheet]:
    if source.data.startswith(ZIP_SIGNATURE):
        check_archive(source)
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
    return [
        workbook.get_sheet_by_name(name, load_merged_cells=False) for name in workbook.sheet_names
    ]


def first_rows(sheets: Iterable[CalamineSheet]) -> Iterator[SheetRow]:
    for sheet in sheets:
        rows = sheet.to_python(skip_empty_area=False, nrows=HEADER_WITHIN_ROWS)
        for rows_above, row in enumerate(rows):
            yield SheetRow(row_text(row), sheet, rows_above)


def rows_from(first: SheetRow) -> list[list[str]]:
    rows = first.sheet.to_python(skip_empty_area=False)
    return [row_text(row) for row in rows[first.rows_above :]]


def row_text(row: Iterable[object]) -> list[str]:
    return [cell_text(cell) for cell in row]


def check_archive(source: Source) -> None:
    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        check_unpacked_size(source.name, sum(entry.file_size for entry in archive.infolist()))
        for path in archive.namelist():
            if path.startswith("xl/worksheets/"):
                with archive.open(path) as sheet_file:
                    check_declared_size(source.name, sheet_file.read(DIMENSION_WITHIN_BYTES))


def check_declared_size(name: str, sheet_start: bytes) -> None:
    """A sheet is unpacked as a full grid, so one cell in the far corner could fill the memory."""
    if corner := DIMENSION.search(sheet_start):
        check_shape(name, int(corner["row"]), column_number(corner["column"].decode()))


def column_number(letters: str) -> int:
    """A is 1, Z is 26 and AA is 27."""
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number
