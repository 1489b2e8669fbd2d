"""The column that says in which labelled row of its list an item stands."""

import pandas as pd

from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.frugal import mapped, repeats
from blindtaste.core.tables.packed import mostly_bracketed
from blindtaste.core.tables.table import ROWS_SAMPLED, Table
from surveys.readers.layouts import LIST_KEYS, LISTS

NUMBERING = r"(r|row[ _]?)?[0-9]+(\.0)?|"


def without_row_numbers(table: Table) -> Table:
    """A column `row` may only count the file's lines, a list's places, or a matrix's users."""
    if "row" not in table:
        return table
    labels = table.frame["row"]
    if (labels == "").all():
        return table.without_role("row")
    if "row" in table.settings.columns or not labels.str.fullmatch(NUMBERING, case=False).all():
        return table
    for column in table.others:
        if plain(table.header_of(column)) in LISTS.plain_aliases["row"]:  # such as `row_title`
            return table.with_role(column, "row")
    return table if groups_items(table) else table.without_role("row")


def with_checked_labels(table: Table) -> Table:
    """Merged cells leave a label only on its row's first line, which would scatter the row."""
    if "row" not in table:
        return table
    labels = mapped(table.frame["row"], lambda label: " ".join(label.split()))
    table = table.changed("row", labels, _("spaces made plain"))
    is_blank = labels == ""
    if is_blank.any():
        lists = [table.frame[key].to_numpy() for key in ["user_id", "round"]]
        has_labels = (~is_blank).groupby(lists).transform("any")
        table.refuse(is_blank & has_labels, "row", _("“%(column)s” is empty."))
    return table


def groups_items(table: Table) -> bool:
    """Whether there are more rows than lists, and more items than rows."""
    keys = [key for key in LIST_KEYS if key in table]
    if not keys and table.frame.columns[0] == "row":  # it may as well say whose list this is
        return False
    lists = int((~repeats(table.frame[keys])).sum())
    rows = int((~repeats(table.frame[[*keys, "row"]])).sum())
    return lists < rows < len(table)


def keys_of_lines(table: Table) -> list[str]:
    """The columns that speak for all the items in one line of a file."""
    keys = [key for key in LIST_KEYS if key in table]
    has_one_label = "row" in table and not mostly_bracketed(table.frame["row"].head(ROWS_SAMPLED))
    return [*keys, "row"] if has_one_label else keys


def row_places(table: Table, list_keys: pd.DataFrame) -> pd.Series:
    """Numbers that put each list's rows in the order in which the file first has them.

    Where a list's ranks run on through its rows, they are the order, and its numbers are all 0.
    """
    lists = [list_keys[name].to_numpy() for name in list_keys]
    labels = table.frame["row"].factorize()[0]
    places = list_keys.groupby([*lists, labels], sort=False).ngroup()
    if "rank" not in table:
        return places
    tied = repeats(list_keys.assign(rank=table.numbers("rank")))
    starts_again = tied.groupby(lists).transform("any")
    return places * starts_again.to_numpy()
