"""Text with a separator between its cells, such as CSV."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import pandas as pd

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.columns import Layout
from blindtaste.core.tables.grid import Grid, below_header, numbered
from blindtaste.core.tables.headers import HEADER_WITHIN_ROWS, find_header
from blindtaste.core.tables.limits import check_shape

SEPARATORS = ",;\t| "
# How many characters are searched, so that a file with no line breaks is not slow to refuse.
HEAD_LENGTH = 200_000
HEADER_LENGTH = 100_000
FIRST_LINE_LENGTH = 2000


@dataclass(frozen=True)
class SplitLine:
    cells: Sequence[str]
    separator: str
    lines_above: int


def read(name: str, text: str, layout: Layout) -> Grid:
    head = text[:HEAD_LENGTH]
    first_line = first_filled_line(head)[:FIRST_LINE_LENGTH]
    for pattern, separator, columns in layout.headerless:
        if re.fullmatch(pattern, first_line) and not is_header(first_line, separator, layout):
            return read_without_header(name, text, separator, columns)
    header = find_header(name, ways_to_split(head, layout), layout)
    return read_below_header(name, text, header)


def first_filled_line(head: str) -> str:
    for line in head.splitlines():
        if line.strip():
            return line.strip()
    return ""


def is_header(line: str, separator: str, layout: Layout) -> bool:
    known_columns = layout.match(re.split(separator, line))
    return not layout.missing(known_columns)


def ways_to_split(head: str, layout: Layout) -> Iterator[SplitLine]:
    """Each of the first lines, split at each separator in turn."""
    lines = io.StringIO(head, newline=None)
    for lines_above, line in enumerate(islice(lines, HEADER_WITHIN_ROWS)):
        for separator in SEPARATORS:
            reader = csv.reader([line[:HEADER_LENGTH]], delimiter=separator, skipinitialspace=True)
            cells = next(reader, [])
            # A space separates columns only if every word is a known one. Else it is in a name.
            if separator != " " or len(layout.match(cells)) == len(cells):
                yield SplitLine(cells, separator, lines_above)


def read_without_header(name: str, text: str, separator: str, columns: Sequence[str]) -> Grid:
    """A toolkit's own format, which has no quoting. `separator` is a pattern."""
    check_shape(name, text.count("\n"), len(columns))
    lines = pd.Series(re.split(r"\r\n|\r|\n", text), dtype="str").str.strip()
    cells = lines.str.split(separator, n=len(columns) - 1, expand=True, regex=True)
    cells = cells.fillna("").astype("str")
    return Grid(columns[: cells.shape[1]], numbered(cells, first_row=1))


def read_below_header(name: str, text: str, header: SplitLine) -> Grid:
    line_count = max(text.count("\n"), text.count("\r"))
    check_shape(name, line_count, len(header.cells))
    body = io.BytesIO(with_plain_line_ends(text).encode())
    for _line in range(header.lines_above):
        body.readline()
    width = len(header.cells) + 1  # one to spare, for a separator at the end of each row
    try:
        from_header_on = pd.read_csv(
            body,
            sep=header.separator,
            header=None,
            names=range(width),
            dtype="str",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        raise broken_row(name, str(error), header.lines_above) from None
    cells = below_header(from_header_on.iloc[1:], header.lines_above)
    return Grid(header.cells, cells, header.separator)


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def broken_row(name: str, error: str, lines_above: int) -> Refusal:
    """Puts an error of pandas in our words. It counts lines from 1, but rows from 0."""
    if too_long := re.search(r"fields in line (\d+)", error):
        row = lines_above + int(too_long[1])
        return refusals.in_row(name, row, refusals.too_many_cells())
    if unclosed := re.search(r"string starting at row (\d+)", error):
        row = lines_above + int(unclosed[1]) + 1
        return refusals.in_row(name, row, _("a quotation mark is opened and never closed."))
    return refusals.unreadable(name, error)
