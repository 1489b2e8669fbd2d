"""Writes tables so that text stays text and numbers keep every digit."""

import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping

import pandas as pd
import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.worksheet import Worksheet

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.numerals import UNSIGNED_NUMBER

# What a spreadsheet would run as a formula. Apostrophes already in front are counted in, so that
# reading an export takes off exactly the one that was added.
FORMULA = r"'*[=+\-@\t\r]"
NEGATIVE_NUMBER = "-" + UNSIGNED_NUMBER
CHUNK_ROWS = 100_000
SHEET_ROWS = 1_048_575  # Excel's limit, less the header
BYTE_ORDER_MARK = b"\xef\xbb\xbf"  # Excel needs it to read UTF-8; other readers trip over it


def escaped(values: pd.Series) -> pd.Series:
    """With an apostrophe before any text that a spreadsheet would run as a formula."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        categories = escaped(pd.Series(values.cat.categories))
        return values.cat.rename_categories(list(categories))
    if pd.api.types.is_numeric_dtype(values):
        return values
    text = values.astype("str")
    is_formula = text.str.match(FORMULA) & ~text.str.fullmatch(NEGATIVE_NUMBER)
    return text.mask(is_formula, "'" + text)


def unescaped(text: pd.Series) -> pd.Series:
    return text.mask(text.str.match("'" + FORMULA), text.str[1:])


def csv_chunks(
    frame: pd.DataFrame, for_excel: bool = False, header: bool = True
) -> Iterator[bytes]:
    safe = frame.apply(escaped) if len(frame) else frame
    safe_headers = escaped(pd.Series(frame.columns, dtype="str"))
    safe = safe.set_axis(safe_headers, axis=1)
    if for_excel:
        yield BYTE_ORDER_MARK
    # A table with no rows still has a chunk, for its header.
    for start in range(0, max(len(safe), 1), CHUNK_ROWS):
        chunk = safe.iloc[start : start + CHUNK_ROWS]
        with_header = header and start == 0
        yield chunk.to_csv(index=False, header=with_header, lineterminator="\r\n").encode()


def as_records(frame: pd.DataFrame) -> list[dict[str, object]]:
    """For JSON, where an empty cell is null."""
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def parquet(frame: pd.DataFrame) -> bytes:
    """Categories and mixed values become text, so a column has one type in every export."""
    mixed = frame.select_dtypes(["object", "category", "str"]).columns
    return frame.astype(dict.fromkeys(mixed, "str")).to_parquet(index=False)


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
