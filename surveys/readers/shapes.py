"""Makes a row per item of a file that has a row per user, and finds whose each list is."""

import re

import pandas as pd

from blindtaste.core.errors import shortened
from blindtaste.core.file_settings import SettingNeeded
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import guesses, refusals
from blindtaste.core.tables.columns import words
from blindtaste.core.tables.frugal import repeats
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.table import ROWS_SAMPLED, Table
from surveys.readers.layouts import LIST_KEYS
from surveys.readers.packed_lists import packing_of, unpacked
from surveys.readers.rows import keys_of_lines
from surveys.readers.spread_lists import gathered, run_of

OWNER_HEADER = re.compile(rf"id|key|column 1|{guesses.NOT_A_MAKER}{guesses.LOOKS_LIKE_ID}")
SHARE_OF_TITLES_WITH_WORDS = 0.2  # the others are of one word, and look like ids


def with_a_row_per_item(table: Table, layout: Layout) -> Table:
    """Each row keeps its number in the file. The items of one row keep their order."""
    column = item_column(table)
    keys = keys_of_lines(table)
    row_per_list = has_a_row_per_list(table, keys)

    if run := run_of(table, column, row_per_list):
        table = with_owner(table)
        items = gathered(table, column, run, layout)
        table.account.tell(_("Each row holds a whole list, spread over its columns."))
    elif packing := packing_of(table, column, row_per_list):
        table = with_owner(table) if len(table) > 1 else table
        table = without_words_before_users(table)
        items = unpacked(table, column, packing, layout)
        table.account.tell(_("Each row holds a whole list in one cell."))
    else:
        if not layout.named([table.header_of(column)], {}):
            table = as_ids_or_titles(table, column, layout)
        return without_empty_lists(table, keys)

    has_no_items = pd.Series(~table.frame.index.isin(items.frame.index))
    table = table.without(has_no_items, _("an empty list"))
    if "rank" in layout.aliases and keys:  # two rankings for one user would run together
        table.unique(keys, _("a second list for “%(value)s”."))
    if not len(items):
        raise refusals.no_rows(table.name)
    return without_repeats(with_whole_items(as_ids_or_titles(items, column, layout)))


def with_whole_items(items: Table) -> Table:
    """pandas writes 13.0 in the columns that short lists leave gaps in, and 13 in the others."""
    if "item_id" not in items or not items.frame["item_id"].str.fullmatch(r"[0-9]+(\.0)?").all():
        return items
    ids = items.frame["item_id"].str.removesuffix(".0")
    return items.changed("item_id", ids, _("“.0” removed"))


def without_repeats(items: Table) -> Table:
    """Within one row, a repeated item cannot be the sign of two lists that have run together."""
    column = item_column(items)
    if column not in items or "rating" in items:
        return items
    repeated = repeats(pd.DataFrame({"row": items.frame.index, "item": items.frame[column].array}))
    rows = items.frame.index[repeated]
    items.account.note_change(items.header_of(column), rows, _("a repeated item dropped"))
    return items.only(~repeated.to_numpy()) if len(rows) else items


def item_column(table: Table) -> str:
    return "item_id" if "item_id" in table else "title"


def has_a_row_per_list(table: Table, keys: list[str]) -> bool:
    if not keys:
        return len(table) == 1
    # Nearly every file of a row per item shows that at once.
    if table.frame.head(ROWS_SAMPLED).duplicated(keys).any():
        return False
    return not repeats(table.frame[keys]).any()


def with_owner(table: Table) -> Table:
    """Several lists with nothing to tell them apart would run together into one."""
    is_said_to_be_one = len(table) == 1 and "user_id" in table.settings.columns
    if is_said_to_be_one or keys_of_lines(table):
        return table
    ids = [name for name in table.others if OWNER_HEADER.fullmatch(words(name))]
    first = table.frame.columns[0]
    if not ids and first in table.others and not holds_titles(table.frame[first]):
        ids = [first]
    if len(ids) == 1 and "user_id" not in table.settings.columns:
        return table.with_role(ids[0], "user_id")
    raise refusals.unmapped(table.name, "user_id", present=table.account.headers)


def without_words_before_users(table: Table) -> Table:
    """A script may print each list after the same words, as in “Top 10 for user 7: [1, 2]”."""
    if "user_id" not in table or table.read_with.separator != "colon":
        return table
    users = table.frame["user_id"]
    words_before = users.iloc[0].rpartition(" ")[0] + " "
    if not users.str.startswith(words_before).all():
        return table
    change = _("“%(words)s” removed") % {"words": shortened(words_before.strip())}
    return table.changed("user_id", users.str.removeprefix(words_before), change)


def without_empty_lists(table: Table, keys: list[str]) -> Table:
    """Nested data, or a join, gives a user who has no items one row with none in it."""
    column = item_column(table)
    no_item = table.frame[column] == ""
    if "user_id" not in table or not no_item.any():
        return table
    is_only_row = ~table.frame.duplicated(keys, keep=False)
    table = table.without(no_item & is_only_row, _("an empty list"))
    if not len(table):
        raise refusals.no_rows(table.name)
    return table


def as_ids_or_titles(table: Table, column: str, layout: Layout) -> Table:
    """Under a header such as `recommendations` or `book_1`, only the cells can tell which."""
    is_settled = column in table.settings.columns or "title" not in layout.aliases
    if is_settled or column not in table:
        return table
    header = words(table.header_of(column))
    cells = table.frame[column].head(ROWS_SAMPLED)
    if re.fullmatch(rf".*\bids?\b.*|{guesses.LOOKS_LIKE_ID}|key", header):
        return table
    if re.search(r"\b(title|name)s?\b", header) or holds_titles(cells):
        return table.with_role(column, "title")
    if cells.str.contains(r"\d").all() and not table.frame.index.is_unique:
        return table.with_role(column, "item_id")
    return table


def holds_titles(cells: pd.Series) -> bool:
    has_words = cells.str.contains(" ", regex=False) | ~cells.str.isascii()
    return has_words.mean() > SHARE_OF_TITLES_WITH_WORDS


def check_no_unknown_owner(table: Table) -> None:
    """Refuses to read as one list what a column with no role cuts into several."""
    if any(key in table for key in LIST_KEYS) or "user_id" in table.settings.columns:
        return
    for name in table.others:
        could_own = name == table.frame.columns[0] or OWNER_HEADER.fullmatch(words(name))
        if could_own and is_in_blocks(table.frame[name]):
            text = _(
                "%(file)s seems to have a list for each “%(column)s”. Take that column for "
                "user_id or algorithm, or say that no column is the user_id."
            )
            message = text % {"file": table.name, "column": name}
            raise SettingNeeded(message, table.name, refusals.mapping_of("user_id", name))


def is_in_blocks(cells: pd.Series) -> bool:
    """Whether it has several values, each in two or more rows that stand together."""
    sizes = cells.value_counts()
    blocks = (cells != cells.shift()).sum()
    return len(sizes) > 1 and sizes.min() > 1 and blocks == len(sizes)
