"""Finds the header among a file's first rows. A title may stand above it, or there may be none."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from blindtaste.core.file_settings import NONE, FileSettings
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.layout import Layout, Rows

HEADER_WITHIN_ROWS = 30
ROWS_TO_JUDGE_WIDTH = 5
NUMBER = re.compile(r"[+-]?[0-9]+([.,][0-9]+)?")
NUMBERED_NAME = re.compile(r"(?P<stem>[^0-9]*)(?P<number>[0-9]{1,4})")


@dataclass(frozen=True)
class Heading:
    """Where a table starts among the rows of its file, and what its columns are called."""

    rows_above: int  # titles and the like
    names: Sequence[str]  # as far as they are known
    is_row: bool = True  # false if the names are ours, and the table starts with its data


def find_heading(rows: Rows, layout: Layout, settings: FileSettings) -> Heading:
    """`rows` are the file's first, of which at least one is filled."""
    if settings.header and settings.header != NONE:
        rows_above = int(settings.header) - 1
        return Heading(rows_above, rows[rows_above] if rows_above < len(rows) else [])

    start = first_table_row(rows)
    first_filled = next(number for number, row in enumerate(rows) if width(row))
    data = filled_rows(rows[start:])
    if settings.header == NONE:
        return Heading(first_filled, layout.headerless(data) or [], is_row=False)

    # A column that is chosen by its number is found in any row, so it shows no header.
    chosen = {role: name for role, name in settings.columns.items() if not name.isdecimal()}
    best = likeliest_header(rows, layout, chosen)
    has_known_names = bool(layout.named(rows[best], chosen))
    fits = layout.fits(rows[best], chosen) and not looks_like_data(rows[best], layout)
    if not (fits and has_known_names) and not is_numbered_run(data[0]):
        # A narrow first row may be no title, but a short list.
        for first in dict.fromkeys([first_filled, start]):
            if names := layout.headerless(filled_rows(rows[first:])):
                return Heading(first, names, is_row=False)
        if looks_like_data(data[0], layout) and not has_known_names:
            return Heading(start, [], is_row=False)
    if fits or has_known_names:
        return Heading(best, rows[best])
    return Heading(start, rows[start])


def filled_rows(rows: Rows) -> Rows:
    """Without the spaces around their cells, or the empty cells at their ends."""
    return [[cell.strip() for cell in row[: width(row)]] for row in rows if width(row)]


def width(row: Sequence[str]) -> int:
    """Up to its last filled cell."""
    return max((position for position, cell in enumerate(row, 1) if cell.strip()), default=0)


def first_table_row(rows: Rows) -> int:
    """The first that is more than half as wide as those that follow. A title is narrower."""
    widths = [width(row) for row in rows]
    widest = max([own for own in widths if own][:ROWS_TO_JUDGE_WIDTH])
    return next(number for number, own in enumerate(widths) if 2 * own > widest)


def likeliest_header(rows: Rows, layout: Layout, chosen: Mapping[str, str]) -> int:
    """Of the rows that could be the header, the first that fits the layout best."""
    start = first_table_row(rows)
    numbers = range(min(len(rows), HEADER_WITHIN_ROWS))
    candidates = [
        number
        for number in numbers
        if number <= start or stands_out(rows[number], rows[number - 1], layout, chosen)
    ]
    return max(candidates, key=lambda number: fit(rows[number], layout, chosen))


def stands_out(
    row: Sequence[str], above: Sequence[str], layout: Layout, chosen: Mapping[str, str]
) -> bool:
    """Whether a row that has wide ones above it may be the header all the same.

    One common word is not enough, for a cell of data may well say “Book”.
    """
    named = layout.named(row, chosen)
    if len(named) != 1 or not width(above):
        return bool(named)
    [(role, position)] = named.items()
    return role in chosen or plain(row[position]) == plain(role)


def fit(row: Sequence[str], layout: Layout, chosen: Mapping[str, str]) -> tuple[int, int, int]:
    matched = layout.match(row, chosen)
    return -len(layout.missing(matched)), len(layout.named(row, chosen)), len(matched)


def looks_like_data(row: Sequence[str], layout: Layout) -> bool:
    """It has a number in it, and no name that we know. Numbered columns start at 0 or 1."""
    numbers = [cell.strip() for cell in row if NUMBER.fullmatch(cell.strip())]
    counts_columns = len(numbers) > 1 and is_numbered_run(["", *numbers]) and row[0] != numbers[0]
    return bool(numbers) and not counts_columns and len(layout.named(row, {})) < 2


def is_numbered_run(row: Sequence[str]) -> bool:
    """Whether it is the header that a program gives unnamed columns: V1, V2, V3 or 0, 1, 2."""
    parts = [NUMBERED_NAME.fullmatch(cell.strip()) for cell in row if cell.strip()]
    matches = [part for part in parts if part]
    if len(matches) < max(len(parts), 2) or len({part["stem"] for part in matches}) > 1:
        return False
    numbers = [int(part["number"]) for part in matches]
    # A row of data may well begin 1, 2, 3.
    may_start_at_one = bool(matches[0]["stem"]) or not row[0].strip()
    first = numbers[0] if may_start_at_one else 0
    return first <= 1 and numbers == list(range(first, first + len(numbers)))
