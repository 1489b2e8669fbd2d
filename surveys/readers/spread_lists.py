"""Lists that are spread over numbered columns: book_1, book_2, book_3."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

from blindtaste.core.file_settings import NONE
from blindtaste.core.tables.columns import words
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.limits import check_shape, check_unpacked_size
from blindtaste.core.tables.table import NO_VALUE, Table
from surveys.readers.layouts import LIST_KEYS
from surveys.readers.rows import keys_of_lines

NUMBERED = re.compile(r"(?P<before>\D*)(?P<number>\d{1,4})( (st|nd|rd|th)\b)?(?P<after>\D*)")
UNNAMED = "column"  # the stem of the names that the reader gives to columns with no header

Run = list[str]  # a table's columns, in the order of their numbers


def stem_and_number(header: str) -> tuple[str, int] | None:
    if parts := NUMBERED.fullmatch(words(header)):
        stem = " ".join((parts["before"] + parts["after"]).split())
        return stem, int(parts["number"])
    return None


def runs_in(table: Table, columns: list[str]) -> dict[str, Run]:
    """By the words that their headers share."""
    numbered = defaultdict(list)
    for column in columns:
        if parts := stem_and_number(table.header_of(column)):
            stem, number = parts
            numbered[stem].append((number, column))
    return {stem: [column for _number, column in sorted(run)] for stem, run in numbered.items()}


def run_of(table: Table, column: str, row_per_list: bool) -> Run | None:
    """The columns of the list whose first item is in this one, if there are any more."""
    runs = runs_in(table, [column, *table.others])
    if row_per_list and table.read_with.header == NONE:
        places = list(table.frame.columns)
        further = [name for name in places[places.index(column) + 1 :] if name in table.others]
        is_unnamed = set(further) <= set(runs.get(UNNAMED, []))
        return [column, *further] if further and is_unnamed else None
    for stem, run in runs.items():
        if column in run[:-1] and stem != UNNAMED:
            return run[run.index(column) :]
    return None


def gathered(table: Table, column: str, run: Run, layout: Layout) -> Table:
    """A row for each filled cell of the run. Other runs as long, such as title_1…, go with it."""
    runs = {column: run}
    others = [name for name in table.others if name not in run]
    for stem, other_run in runs_in(table, others).items():
        roles = layout.named([stem], {}).keys() - {*LIST_KEYS, *runs, "rank", "score"}
        if roles and len(other_run) == len(run):
            runs[roles.pop()] = other_run

    keys = keys_of_lines(table)
    for role in table.headers.keys() - {column, *keys}:
        table = table.without_role(role)  # it is about the row, and so about none of its items

    # A short list ends in empty cells, or in what a program writes for them.
    is_filled = ~table.frame[run].isin(NO_VALUE).to_numpy()
    check_shape(table.name, int(is_filled.sum()), len(keys) + len(runs))
    check_repeated_size(table, keys, is_filled.sum(axis=1))
    rows, places = np.nonzero(is_filled)
    frame = table.frame[keys].take(rows)
    headers = dict(table.headers)
    for role, columns in runs.items():
        column_by_column = pd.concat([table.frame[name] for name in columns], ignore_index=True)
        frame[role] = column_by_column.array.take(places * len(table) + rows)
        headers[role] = table.header_of(columns[0])
        table.account.use(map(table.header_of, columns[1:]))
        table.account.use([headers[role]], role)
    return replace(table, frame=frame, headers=headers)


def check_repeated_size(table: Table, keys: list[str], lengths: np.ndarray) -> None:
    """Each of a list's items gets a copy of its user and its context."""
    check_unpacked_size(table.name, sum(int(table.frame[key].str.len() @ lengths) for key in keys))
