"""Sorts one algorithm's rows into lists, one for each user and round. No Django."""

from dataclasses import replace

import numpy as np
import pandas as pd

from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.table import Table

MAX_ROUNDS = 10
ROWS_TO_SAMPLE = 1000
WHOLE_LIST = r"\[.*[,\s].*\]|[^|]+(\|[^|]+){2,}"  # [1, 2] or 1|2|3


def ranked(table: Table) -> Table:
    """The rows in the order of showing: by rank, else by score, else as in the file.

    Each has a `user_id`, which is blank for a list that is everyone's, an `item_id` and a `round`.
    """
    table = with_ids(table)
    rounds = rounds_of(table)
    table = replace(table, frame=table.frame.assign(round=rounds))
    users = table.frame["user_id"].factorize()[0]
    list_keys = pd.DataFrame({"user": users, "round": rounds}, index=table.frame.index)
    check_no_item_twice(table, list_keys)
    keys = sort_keys(table, list_keys)
    # lexsort is stable, and sorts by its last key first.
    order = np.lexsort([keys[name].to_numpy() for name in reversed(keys.columns)])
    already_in_order = (np.diff(order) > 0).all()
    if already_in_order:
        return table
    return replace(table, frame=table.frame.take(order))


def with_ids(table: Table) -> Table:
    """Without ids of their own, items go by their titles."""
    users = table.ids("user_id") if "user_id" in table else ""
    items = table.ids("item_id") if "item_id" in table else table.filled("title")
    if "user_id" in table and "item_id" in table:
        check_a_row_per_item(table)
    return replace(table, frame=table.frame.assign(user_id=users, item_id=items))


def check_a_row_per_item(table: Table) -> None:
    """A file with only one row for each user may have a whole list in each cell."""
    if table.frame["user_id"].head(ROWS_TO_SAMPLE).duplicated().any():
        return
    whole_lists = table.frame["item_id"].str.fullmatch(WHOLE_LIST)
    table.refuse(whole_lists, "item_id", _("“%(value)s” is a whole list. Give a row per item."))


def rounds_of(table: Table) -> pd.Series:
    if "round" in table:
        numbers = table.numbers("round")
        out_of_range = ~numbers.isin(range(1, MAX_ROUNDS + 1))
        table.refuse(out_of_range, "round", _("the round must be 1 to 10, not “%(value)s”."))
        return numbers.astype(int)
    if "context" in table:
        return rounds_by_context(table)
    return pd.Series(1, index=table.frame.index)


def rounds_by_context(table: Table) -> pd.Series:
    """Each of a user's contexts is a round."""
    frame = table.frame
    # Alphabetical, so that a context falls in the same round for every algorithm.
    contexts = pd.Series(frame["context"].factorize(sort=True)[0], index=frame.index)
    contexts_by_user = contexts.groupby(frame["user_id"])
    user_has_several = contexts_by_user.transform("nunique") > 1
    blank = frame["context"] == ""
    table.refuse(blank & user_has_several, "context", _("“%(column)s” is empty."))
    return contexts_by_user.rank(method="dense").astype(int)


def check_no_item_twice(table: Table, list_keys: pd.DataFrame) -> None:
    # One number for each list and item, as that is quicker to compare than three columns.
    lists = list_keys["user"] * (list_keys["round"].max() + 1) + list_keys["round"]
    items = table.frame["item_id"].factorize()[0]
    entries = lists * len(table) + items
    cause = _("item “%(value)s” appears twice in one list.")
    if "user_id" not in table.headers:
        cause += " " + _("Personal lists need a column user_id.")
    table.refuse(entries.duplicated(), "item_id", cause)


def sort_keys(table: Table, list_keys: pd.DataFrame) -> pd.DataFrame:
    """The columns to sort by, the weightiest first. A score breaks ties between ranks."""
    keys = list_keys
    if "rank" in table:
        keys = keys.assign(rank=table.numbers("rank"))
        tied = keys.duplicated()
        if not tied.any():
            return keys
        if "score" not in table:
            # Most likely several lists in one file, told apart by a column that is not known.
            table.refuse(tied, "rank", _("rank %(value)s appears twice in one list."))
    if "score" in table:
        keys = keys.assign(score=-table.numbers("score"))
    return keys
