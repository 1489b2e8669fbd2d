"""Lists that are packed into one cell: 11 12 13, Emma|Dune, or [11, 12, 13]."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
import pandas as pd

from blindtaste.core.errors import some
from blindtaste.core.file_settings import NONE, SEPARATORS, FileSettings
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import words
from blindtaste.core.tables.grid import Collector, batches_of, text_cells
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.numerals import NUMBER
from blindtaste.core.tables.packed import BETWEEN_IDS, SEVERAL_IDS, mostly_bracketed
from blindtaste.core.tables.table import NO_VALUE, ROWS_SAMPLED, Table
from surveys.readers.layouts import LIST_KEYS, RECOMMENDED, SEVERAL_ITEMS
from surveys.readers.list_entries import UNREADABLE, Records, in_brackets
from surveys.readers.rows import keys_of_lines
from surveys.readers.spread_lists import check_repeated_size

SEVERAL_WORDS = r"[a-z_]+( [a-z_]+)+"  # in lower case, so no title
# The first of these that most cells have. A comma is last, since titles have them too.
BETWEEN_TITLES = [
    r"\|",
    r"\n",
    "[;；]",
    "、",
    r"(?<=》)[\s,，]*(?=《)",
    r"(?<=\([0-9]{4}\)),",
    "[,，]",
]
ELISION = "..."  # numpy's, in the middle of a long array

Packing = Callable[[str], list[object]]  # gives the entries of a cell


def packing_of(table: Table, column: str, row_per_list: bool) -> Packing | None:
    """How the column's cells hold lists, if they do."""
    stated = table.settings.inner_separator
    cells = table.frame[column].head(ROWS_SAMPLED)
    cells = cells[~cells.isin(NO_VALUE)]
    if stated == NONE or has_a_number_each(table, "rank"):
        return None
    if mostly_bracketed(cells):
        return partial(in_brackets, is_ranking="rank" in table.account.roles)
    if stated and row_per_list:
        return split_at(re.escape(SEPARATORS[stated]))
    # The digits after a point may be an id's, or the score that follows each item.
    if is_most(cells.str.replace(".", "").str.fullmatch(SEVERAL_IDS)):
        return split_at(BETWEEN_IDS)
    return packing_of_words(table, column, cells, row_per_list)


def packing_of_words(
    table: Table, column: str, cells: pd.Series, row_per_list: bool
) -> Packing | None:
    """Titles have separators of their own, so all else must speak for a list too."""
    says_list = re.fullmatch(f"{RECOMMENDED}|{SEVERAL_ITEMS}", words(table.header_of(column)))
    may_be_lists = row_per_list if any(key in table for key in LIST_KEYS) else says_list
    if not may_be_lists or has_a_number_each(table, "score") or has_a_number_each(table, "rating"):
        return None
    if column == "item_id" and is_most(cells.str.fullmatch(SEVERAL_WORDS)):
        return split_at(BETWEEN_IDS)
    for separator in BETWEEN_TITLES:
        if is_most(cells.map(re.compile(separator).search).notna()):
            check_commas(table, column, separator)
            return split_at(separator)
    return None


def has_a_number_each(table: Table, role: str) -> bool:
    """A row with one rank or one score is about one item."""
    return role in table and is_most(table.frame[role].head(ROWS_SAMPLED).str.fullmatch(NUMBER))


def is_most(flags: pd.Series) -> bool:
    return 2 * int(flags.sum()) > len(flags)


def check_commas(table: Table, column: str, separator: str) -> None:
    """A comma in a title makes one list longer than the others, or has “The” after it."""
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
    has_article = cells.str.contains(r", The\s*(?:,|$)")
    table.refuse(uneven | has_article, column, cause, FileSettings(inner_separator="comma"))


def split_at(separator: str) -> Packing:
    pattern = re.compile(separator)

    def split(cell: str) -> list[object]:
        if cell in NO_VALUE:
            return []
        return list(filter(None, map(str.strip, pattern.split(cell))))

    return split


def unpacked(table: Table, column: str, packing: Packing, layout: Layout) -> Table:
    """A row for each entry. Another column's lists go with them, if they are as long."""
    items, lengths = entries_in(table, column, packing, layout)
    keys = keys_of_lines(table)
    check_repeated_size(table, keys, lengths)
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
        cause = _("an entry of the list is not an item, with at most a title and a number.")
        table.refuse(table.frame[column] == UNREADABLE, column, cause)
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
    if records.dropped_numbers:
        table.account.tell(_("The number beside each item is not used."))
    if records.unused_fields:
        text = _("Passed over within the lists: %(names)s.")
        table.account.tell(text % {"names": some(sorted(records.unused_fields))})
    return collector.cells().set_axis(collector.names, axis=1), np.array(lengths)
