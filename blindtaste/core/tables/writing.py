"""Tables as JSON, Parquet or a workbook, and files as a zip. Text stays text in each."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _

SHEET_ROWS = 1_048_575  # Excel's limit, less the header


def as_records(frame: pd.DataFrame) -> list[dict[str, object]]:
    """For JSON, where an empty cell is null."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def parquet(*parts: pd.DataFrame) -> bytes:
    """One table, from parts with the same columns."""
    table = pa.concat_tables(map(typed, parts), promote_options="permissive")
    output = io.BytesIO()
    pq.write_table(table, output)
    return output.getvalue()


def typed(frame: pd.DataFrame) -> pa.Table:
    """Categories and mixed values become text, so a column has one type in every export."""
    mixed = frame.select_dtypes(["object", "category", "str"]).columns
    return pa.Table.from_pandas(frame.astype(dict.fromkeys(mixed, "str")), preserve_index=False)


class Pipe(io.RawIOBase):
    """Holds what ZipFile writes until the response takes it."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.chunks.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        written = b"".join(self.chunks)
        self.chunks.clear()
        return written


def zip_chunks(files: Iterable[tuple[str, Iterable[bytes]]]) -> Iterator[bytes]:
    """A zip archive of these names and contents, piece by piece, so it is never held whole."""
    pipe = Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, chunks in files:
            with archive.open(name, "w") as member:
                for chunk in chunks:
                    member.write(chunk)
                    yield pipe.take()
    yield pipe.take()


def workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    for name, frame in tables.items():
        if len(frame) > SHEET_ROWS:
            text = _("The table “%(name)s” has more rows than an Excel sheet holds. Use CSV.")
            raise Refusal(text % {"name": name})
    output = io.BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "constant_memory": True}
    with xlsxwriter.Workbook(output, options) as book:
        bold = book.add_format({"bold": True})
        for name, frame in tables.items():
            write_sheet(book.add_worksheet(name), frame, header_format=bold)
    return output.getvalue()


def write_sheet(sheet: Worksheet, frame: pd.DataFrame, header_format: Format) -> None:
    sheet.freeze_panes(1, 0)
    # write() alone would still turn {=…} into an array formula.
    sheet.add_write_handler(str, Worksheet.write_string)
    sheet.write_row(0, 0, list(frame.columns), header_format)
    filled = frame.notna() & (frame != "")
    cells = frame.astype(object).where(filled, None)
    for number, row in enumerate(cells.itertuples(index=False), 1):
        sheet.write_row(number, 0, row)
