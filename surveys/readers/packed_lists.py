"""Lists that are packed into one cell: 11 12 13, Emma|Dune, or [11, 12, 13]."""

import re
from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from blindtaste.core.file_settings import NONE, SEPARATORS, FileSettings
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import words
from blindtaste.core.tables.grid import Collector, batches_of, cell_text, text_cells
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.packed import BETWEEN_IDS, SEVERAL_IDS, listed, mostly_bracketed
from blindtaste.core.tables.table import NO_VALUE, ROWS_SAMPLED, Table
from surveys.readers.layouts import LIST_KEYS, RECOMMENDED, SEVERAL_ITEMS

SEVERAL_WORDS = r"[a-z_]+( [a-z_]+)+"  # in lower case, so no title
# The first of these that most cells have. A comma is last, since titles have them too.
BETWEEN_TITLES = [r"\|", r"\n", "[;；]", "、", r"(?<=\([0-9]{4}\)),", "[,，]"]
ITEM_AND_SCORE = re.compile(r"(\S+):(-?[0-9]*\.[0-9]+)")  # as Mahout writes it
DECIMAL = re.compile(r"-?[0-9]*\.[0-9]+")
ELISION = "..."  # numpy's, in the middle of a long array

Record = dict[str, object]  # an item's cells, by role
Packing = Callable[[str], list[object]]  # gives the entries of a cell


def packing_of(table: Table, column: str, row_per_list: bool) -> Packing | None:
    """How the column's cells hold lists, if they do."""
    stated = table.settings.inner_separator
    cells = table.frame[column].head(ROWS_SAMPLED)
    cells = cells[~cells.isin(NO_VALUE)]
    if stated == NONE:
        return None
    if mostly_bracketed(cells):
        return in_brackets
    has_keys = any(key in table for key in LIST_KEYS)
    if has_keys and not row_per_list:
        return None
    if stated and row_per_list:
        return split_at(re.escape(SEPARATORS[stated]))
    # The digits after a point may be an id's, or the score that follows each item.
    if is_most(cells.str.replace(".", "").str.fullmatch(SEVERAL_IDS)):
        return split_at(BETWEEN_IDS)
    says_list = re.fullmatch(f"{RECOMMENDED}|{SEVERAL_ITEMS}", words(table.header_of(column)))
    if not (has_keys or says_list):
        return None
    if column == "item_id" and is_most(cells.str.fullmatch(SEVERAL_WORDS)):
        return split_at(BETWEEN_IDS)
    for separator in BETWEEN_TITLES:
        if is_most(cells.map(re.compile(separator).search).notna()):
            check_commas(table, column, separator)
            return split_at(separator)
    return None


def is_most(flags: pd.Series) -> bool:
    return 2 * int(flags.sum()) > len(flags)


def check_commas(table: Table, column: str, separator: str) -> None:
    """A comma in a title would make one list longer than the others."""
    if separator != BETWEEN_TITLES[-1]:
        return
    cells = table.frame[column]
    commas = cells.str.count(separator)
    is_list = ~cells.isin(NO_VALUE)
    uneven = is_list & (commas != commas[is_list].mode().min())
    cause = _(
        "in “%(value)s” a comma may be part of a title. Put | between the items, or say what "
        "separates them."
    )
    table.refuse(uneven, column, cause, FileSettings(inner_separator="comma"))


def split_at(separator: str) -> Packing:
    pattern = re.compile(separator)

    def split(cell: str) -> list[object]:
        if cell in NO_VALUE:
            return []
        return list(filter(None, map(str.strip, pattern.split(cell))))

    return split


def in_brackets(cell: str) -> list[object]:
    if cell in NO_VALUE:
        return []
    entries = listed(cell)
    if isinstance(entries, dict):
        return [Scored(item, score) for item, score in entries.items()]
    return entries


class Scored(NamedTuple):
    """An entry of a map from items to scores, whose order means nothing."""

    item: object
    score: object


def unpacked(table: Table, column: str, packing: Packing, layout: Layout) -> Table:
    """A row for each entry. Another column's lists go with them, if they are as long."""
    items, lengths = entries_in(table, column, packing, layout)
    keys = [key for key in LIST_KEYS if key in table]
    frame = table.frame[keys].take(np.repeat(np.arange(len(table)), lengths))
    headers = {role: table.headers[role] for role in keys}

    for role in table.headers.keys() - {column, *keys}:
        parallel, own_lengths = entries_in(table, role, packing, layout)
        if role in parallel and np.array_equal(own_lengths, lengths):
            frame[role] = parallel[role].array
            headers[role] = table.headers[role]
        else:
            table = table.without_role(role)  # it is about the row, and so about none of its items

    for role in items:
        frame[role] = items[role].array
        headers[role] = table.headers[column]
    table = replace(table, frame=frame, headers=headers)
    if column in table:
        cause = _("the list was cut short with “...” when it was printed. Save it whole.")
        table.refuse(table.frame[column] == ELISION, column, cause)
    return table


def entries_in(
    table: Table, column: str, packing: Packing, layout: Layout
) -> tuple[pd.DataFrame, np.ndarray]:
    """A row per entry with a column per role, and the number of entries in each cell."""
    collector = Collector(table.name)
    records = Records(column, layout)
    lengths: list[int] = []
    for cells in batches_of(table.frame[column]):
        lists = [packing(cell) for cell in cells]
        lengths += map(len, lists)
        entries = list(chain.from_iterable(lists))
        if all(isinstance(entry, str) and ":" not in entry for entry in entries):
            collector.add_columns({column: text_cells(entries)}, len(entries))
        else:
            collector.add_records([records.of(entry) for entry in entries])
    return collector.cells().set_axis(collector.names, axis=1), np.array(lengths)


class Records:
    """An entry is an item, an item with its number, or an object with named fields."""

    def __init__(self, column: str, layout: Layout) -> None:
        self.column = column
        self.layout = layout
        self.number_role = "score" if "score" in layout.aliases else "rating"
        self.roles: dict[tuple[str, ...], dict[str, int]] = {}  # by an object's names

    def of(self, entry: object) -> Record:
        if isinstance(entry, dict):
            return self.of_object(entry)
        if isinstance(entry, Scored):
            return {self.column: entry.item, self.number_role: entry.score}
        if isinstance(entry, str) and (parts := ITEM_AND_SCORE.fullmatch(entry)):
            return self.of_pair(*parts.groups())
        if isinstance(entry, list | tuple) and len(entry) == 2:
            return self.of_pair(*map(cell_text, entry))
        return {self.column: entry}

    def of_pair(self, first: str, second: str) -> Record:
        score_is_first = DECIMAL.fullmatch(first) and not DECIMAL.fullmatch(second)
        item, number = (second, first) if score_is_first else (first, second)
        # A list is in its order already, and its numbers might be distances.
        if self.number_role == "score":
            return {self.column: item}
        return {self.column: item, self.number_role: number}

    def of_object(self, fields: dict[Hashable, object]) -> Record:
        names = tuple(map(str, fields))
        if names not in self.roles:
            self.roles[names] = self.layout.match(names)
        cells = list(fields.values())
        positions = self.roles[names].items()
        return {role: cells[position] for role, position in positions if role not in LIST_KEYS}
