"""Reads CSV, Excel, Parquet and JSON Lines into text cells under known column names.

Nothing becomes a number here.
"""

import csv
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineWorkbook

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import Layout, plain
from blindtaste.core.tables.sources import Source, check_size
from blindtaste.core.tables.table import Table

MAX_ROWS = 10_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 100_000_000
MAX_UNPACKED_BYTES = 1000 * 2**20
HEADER_WITHIN_ROWS = 30
SEPARATORS = ",;\t| "


def read_table(source: Source, layout: Layout, empty_ok: bool = False) -> Table:
    separator = ","
    if source.data.startswith(b"PAR1"):
        headers, cells = from_parquet(source)
    elif source.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        headers, cells = from_workbook(source, layout)
    elif source.name.lower().endswith((".yaml", ".yml")):
        raise unreadable(
            source, _("it is not a table. A study file goes to the command load_study")
        )
    elif source.data.startswith(b"\x1f\x8b"):
        raise unreadable(source, _("it is compressed, so unpack it first"))
    else:
        text = source.text()
        if "\0" in text:
            raise unreadable(source, _("it is not a table"))
        if re.match(r'\s*(\[\s*)?\{\s*"', text):
            headers, cells = from_json(source, text)
        else:
            headers, cells, separator = from_delimited(source, text, layout)
    table = labelled(source.name, headers, cells, layout, separator)
    if not (len(table) or empty_ok):
        raise Refusal(_("%(file)s has a header but no rows.") % {"file": source.name})
    return table


def from_frame(name: str, frame: pd.DataFrame, layout: Layout) -> Table:
    """A caller's DataFrame goes through the same checks as a file."""
    if not isinstance(frame, pd.DataFrame):
        raise Refusal(f"{name} must be a DataFrame, not a {type(frame).__name__}.")
    cells = pd.DataFrame(
        {position: as_text(frame.iloc[:, position]) for position in range(frame.shape[1])}
    )
    return labelled(name, [str(header) for header in frame.columns], numbered(cells, 1), layout)


def unreadable(source: Source, cause: object) -> Refusal:
    return Refusal(
        _("%(file)s cannot be read: %(cause)s.")
        % {"file": source.name, "cause": str(cause).strip(". \n")}
    )


def check_shape(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise Refusal(
            _("%(file)s is past the limit of 10 million rows, 1,000 columns or 100 million cells.")
            % {"file": name}
        )


def numbered(cells: pd.DataFrame, first_row: int) -> pd.DataFrame:
    return cells.set_axis(pd.RangeIndex(first_row, first_row + len(cells)))


def cell_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "|".join(map(cell_text, value))
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # a workbook holds the id 7 as 7.0
    return "" if value is None or value != value else str(value)


def as_text(column: pd.Series) -> pd.Series:
    if column.dtype == object:
        return column.map(lambda value: "" if value is pd.NA else cell_text(value)).astype("str")
    text = column.astype("str").fillna("")
    return text.str.removesuffix(".0") if pd.api.types.is_float_dtype(column) else text


def find_header(name: str, candidates: Iterable[tuple[Any, Sequence[str]]], layout: Layout) -> Any:
    """The key of the candidate row that names most of the layout's columns: a title may stand above
    it.
    """
    rows = [(key, row) for key, row in candidates if any(cell.strip() for cell in row)]
    if not rows:
        raise Refusal(_("%(file)s is empty.") % {"file": name})

    def fit(candidate: tuple[Any, Sequence[str]]) -> tuple[int, int]:
        found = layout.match(candidate[1])
        return -len(layout.missing(found)), len(found)

    best = max(rows, key=fit)
    return (
        best[0]
        if layout.match(best[1])
        else max(rows[: len(SEPARATORS) - 1], key=lambda row: len(row[1]))[0]
    )


def from_delimited(
    source: Source, text: str, layout: Layout
) -> tuple[Sequence[str], pd.DataFrame, str]:
    head = text[:200_000]
    first_line = next((line.strip() for line in head.splitlines() if line.strip()), "")[:2000]
    for pattern, separator, columns in layout.headerless:
        if re.fullmatch(pattern, first_line) and layout.missing(
            layout.match(re.split(separator, first_line))
        ):
            check_shape(source.name, text.count("\n"), len(columns))
            lines = pd.Series(re.split(r"\r\n|\r|\n", text), dtype="str").str.strip()
            cells = lines.str.split(separator, n=len(columns) - 1, expand=True, regex=True).fillna(
                ""
            )
            return columns[: cells.shape[1]], numbered(cells.astype("str"), 1), ","

    def candidates() -> Iterable[tuple[Any, Sequence[str]]]:
        for skipped, line in enumerate(islice(io.StringIO(head, newline=None), HEADER_WITHIN_ROWS)):
            for separator in SEPARATORS:
                row = next(
                    csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True), []
                )
                # A space separates columns only if every word is a known one; else it is part of a
                # name.
                if separator != " " or len(layout.match(row)) == len(row):
                    yield (skipped, separator, row), row

    skipped, separator, headers = find_header(source.name, candidates(), layout)
    check_shape(source.name, max(text.count("\n"), text.count("\r")), len(headers))
    body = io.BytesIO(text.replace("\r\n", "\n").replace("\r", "\n").encode())
    for _line in range(skipped):
        body.readline()
    try:
        # One column to spare, for a separator at the end of each row.
        cells = pd.read_csv(
            body,
            sep=separator,
            header=None,
            names=range(len(headers) + 1),
            dtype="str",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        raise broken_row(source, str(error), skipped) from None
    return headers, numbered(cells.iloc[1:], skipped + 2), separator


def too_many_cells() -> str:
    return _("it has more cells than the header. Put quotes around text that holds the separator.")


def broken_row(source: Source, error: str, skipped: int) -> Refusal:
    if found := re.search(r"fields in line (\d+)", error):
        row, cause = int(found[1]), too_many_cells()
    elif found := re.search(r"string starting at row (\d+)", error):
        row, cause = int(found[1]) + 1, _("a quotation mark is opened and never closed.")
    else:
        return unreadable(source, error)
    return Refusal(
        _("%(file)s, row %(row)s: %(cause)s")
        % {"file": source.name, "row": row + skipped, "cause": cause}
    )


def from_workbook(source: Source, layout: Layout) -> tuple[Sequence[str], pd.DataFrame]:
    try:
        if source.data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
                check_size(
                    source.name,
                    sum(entry.file_size for entry in archive.infolist()),
                    MAX_UNPACKED_BYTES,
                )
                for entry in archive.namelist():
                    if entry.startswith("xl/worksheets/"):
                        with archive.open(entry) as sheet_file:
                            check_declared_size(source.name, sheet_file.read(4000))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(source.data))
        sheets = [
            workbook.get_sheet_by_name(name, load_merged_cells=False)
            for name in workbook.sheet_names
        ]
    except (
        CalamineError,
        zipfile.BadZipFile,
        OSError,
        RuntimeError,
        ValueError,
        EOFError,
        zlib.error,
    ) as error:
        raise unreadable(source, error) from None
    candidates = (
        ((sheet, skipped), [cell_text(cell) for cell in row])
        for sheet in sheets
        for skipped, row in enumerate(
            sheet.to_python(skip_empty_area=False, nrows=HEADER_WITHIN_ROWS)
        )
    )
    sheet, skipped = find_header(source.name, candidates, layout)
    check_shape(source.name, sheet.total_height, sheet.total_width)
    headers, *rows = (
        [cell_text(cell) for cell in row]
        for row in sheet.to_python(skip_empty_area=False)[skipped:]
    )
    return headers, numbered(
        pd.DataFrame(rows, columns=range(len(headers)), dtype="str"), skipped + 2
    )


def check_declared_size(name: str, sheet_start: bytes) -> None:
    """A sheet is unpacked as a full grid, so one cell in the far corner would take all
    the memory.
    """
    if corner := re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet_start):
        columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))
        check_shape(name, int(corner[2]), columns)


def from_parquet(source: Source) -> tuple[Sequence[str], pd.DataFrame]:
    try:
        file = pq.ParquetFile(pa.BufferReader(source.data))
        check_shape(source.name, file.metadata.num_rows, file.metadata.num_columns)
        groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
        check_size(source.name, sum(group.total_byte_size for group in groups), MAX_UNPACKED_BYTES)
        check_shape(
            source.name,
            sum(max(g.column(i).num_values for i in range(g.num_columns)) for g in groups),
            1,
        )
        table = file.read()
        for name, column in zip(table.column_names, table.columns, strict=True):
            if pa.types.is_list(column.type) and pa.types.is_struct(column.type.value_type):
                # LensKit nests each user's items in one cell.
                lists = column.combine_chunks()
                outer = table.drop_columns(name).take(lists.value_parent_indices())
                inner = pa.Table.from_struct_array(lists.flatten())
                table = pa.table(
                    outer.columns + inner.columns, outer.column_names + inner.column_names
                )
                break
        cells = {
            position: as_text(pd.Series(column.to_pylist(), dtype=object))
            if pa.types.is_nested(column.type)
            else column.cast(pa.string()).to_pandas().astype("str").fillna("")
            for position, column in enumerate(table.columns)
        }
    except (pa.ArrowException, OSError, ValueError) as error:
        raise unreadable(source, error) from None
    return table.column_names, numbered(pd.DataFrame(cells), 1)


def from_json(source: Source, text: str) -> tuple[Sequence[str], pd.DataFrame]:
    check_shape(source.name, text.count("\n"), 1)
    rows: dict[int, Any] = {}
    number = 1
    try:
        if text.lstrip().startswith("["):
            rows = dict(enumerate(json.loads(text), 1))
        else:
            for number, line in enumerate(text.split("\n"), 1):
                if line.strip():
                    rows[number] = json.loads(line)
        for number, row in rows.items():
            rows[number] = {key: cell_text(value) for key, value in row.items()}
            "".join(
                [*row, *rows[number].values()]
            ).encode()  # half a surrogate pair is valid JSON, but not text
    except (ValueError, AttributeError, RecursionError):
        cause = _("this is not a JSON object.")
        raise Refusal(
            _("%(file)s, row %(row)s: %(cause)s")
            % {"file": source.name, "row": number, "cause": cause}
        ) from None
    headers = list(dict.fromkeys(key for row in rows.values() for key in row))
    check_shape(source.name, len(rows), len(headers))
    cells = pd.DataFrame(
        [[row.get(key, "") for key in headers] for row in rows.values()], list(rows), dtype="str"
    )
    return headers, cells


def tidied(column: pd.Series) -> pd.Series:
    """Stripped, and with one spelling for each accented letter: macOS likes the other."""
    column = column.str.strip()
    return column if column.str.isascii().all() else column.str.normalize("NFC")


def whole_ids(column: pd.Series) -> pd.Series:
    """pandas saves ids as 7.0 once a column has had a gap.

    Only a column that is like that throughout is mended.
    """
    floats = column.head(100).str.endswith(".0").all() and column.str.fullmatch(r"[0-9]+\.0").all()
    return column.str.removesuffix(".0") if floats else column


def labelled(
    name: str, headers: Sequence[str], cells: pd.DataFrame, layout: Layout, separator: str = ","
) -> Table:
    headers = [header.strip().replace("\0", "") for header in headers]
    found = layout.match(headers)
    for group in layout.missing(found):
        raise Refusal(
            _("%(file)s has no column “%(column)s”. It has: %(columns)s.")
            % {"file": name, "column": group[0], "columns": some(filter(None, headers), 20)}
        )
    cells = pd.DataFrame(
        {position: tidied(cells[position]) for position in cells}, index=cells.index
    )
    filled = (cells != "").any(axis=1)
    raw = Table(name, cells if filled.all() else cells[filled])
    names = {position: column for column, position in found.items()}
    known = {plain(headers[position]) for position in names}
    for position in cells:
        header = headers[position] if position < len(headers) else ""
        raw.refuse(
            raw.frame[position].str.contains("\0", regex=False),
            position,
            _("a cell holds a NUL character."),
        )
        if position >= len(headers) or (
            not header and position > max(names, default=0) and not any(headers[position:])
        ):
            raw.refuse(raw.frame[position] != "", position, too_many_cells())
        elif position not in names and not re.fullmatch(
            r"(Unnamed: \d+|__index_level_\d+__|index|#)?", header
        ):
            if header in names.values() or plain(header) in known:
                raise Refusal(
                    _("%(file)s has two columns named “%(column)s”.")
                    % {"file": name, "column": header}
                )
            names[position] = header
    frame = raw.frame[sorted(names)].rename(columns=names)
    frame = frame.assign(
        **{name: whole_ids(frame[name]) for name in ("user_id", "item_id") if name in found}
    )
    return Table(
        name, frame, separator, {column: headers[position] for column, position in found.items()}
    )
