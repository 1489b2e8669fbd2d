"""Sorts one algorithm's rows into lists, one for each user and round. No Django."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.frugal import repeats
from blindtaste.core.tables.table import Table
from surveys.readers.headerless import TREC_RANK
from surveys.readers.rows import row_places, with_checked_labels
from surveys.readers.title_ids import ids_by_details

MAX_ROUNDS = 10


def ranked(table: Table, known_ids: Collection[str] = ()) -> Table:
    """The rows in the order of showing: by rank, else by score, else as in the file.

    Each has a `user_id`, which is blank for a list that is everyone's, an `item_id` and a `round`.
    `known_ids` are the items of the other files, by which a list with only titles goes.
    """
    table = with_ids(table, known_ids)
    table = table.with_columns({"round": rounds_of(table)})
    table = with_each_item_once(with_checked_labels(table))
    users = table.frame["user_id"].factorize()[0]
    list_keys = pd.DataFrame(
        {"user": users, "round": table.frame["round"].array}, table.frame.index
    )
    keys = sort_keys(table, list_keys)
    # lexsort is stable, and sorts by its last key first.
    order = np.lexsort([keys[name].to_numpy() for name in reversed(keys.columns)])
    already_in_order = (np.diff(order) > 0).all()
    if already_in_order:
        return table
    return replace(table, frame=table.frame.take(order))


def with_ids(table: Table, known_ids: Collection[str]) -> Table:
    users = table.ids("user_id") if "user_id" in table else ""
    items = table.ids("item_id") if "item_id" in table else ids_by_details(table, known_ids)
    return table.with_columns({"user_id": users, "item_id": items})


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


def with_each_item_once(table: Table) -> Table:
    """It may stand in several labelled rows."""
    keys = [key for key in ["user_id", "round", "row", "item_id"] if key in table]
    twice = repeats(table.frame[keys])
    cause = _("item “%(value)s” appears twice in one list.")
    column = "item_id" if "item_id" in table.headers else "title"
    if "user_id" not in table.headers and not table.settings.repeats:
        refuse_twice(table, twice, column, cause)
    return table.without_repeated(twice, column, cause)


def refuse_twice(table: Table, twice: pd.Series, column: str, cause: str) -> None:
    """Most likely the file has several lists, told apart by a column that has no role."""
    if "user_id" in table.headers:
        table.refuse(twice, column, cause)
    else:
        cause += " " + _("Personal lists need a column user_id.")
        table.refuse(twice, column, cause, refusals.mapping_of("user_id"))


def sort_keys(table: Table, list_keys: pd.DataFrame) -> pd.DataFrame:
    """The columns to sort by, the weightiest first. A score breaks ties between ranks."""
    keys = list_keys
    if "row" in table:
        keys = keys.assign(row=row_places(table, list_keys))
    if "rank" in table:
        keys = keys.assign(rank=table.numbers("rank"))
        tied = repeats(keys)
        if not tied.any():
            return keys
        if "score" not in table:
            refuse_twice(table, tied, "rank", _("rank %(value)s appears twice in one list."))
    if "score" in table:
        keys = keys.assign(score=-scores_of(table, list_keys))
    if TREC_RANK in table:
        # trec_eval breaks a tie by the ids, the last first.
        keys = keys.assign(item=-table.frame["item_id"].factorize(sort=True)[0])
    return keys


def scores_of(table: Table, list_keys: pd.DataFrame) -> pd.Series:
    """A list that has none at all keeps its order. One that lacks some has no order."""
    # Toolkits give -inf to the items that a user has had already.
    scores = table.numbers("score", required=False, finite=False)
    if scores.isna().any():
        lists = [list_keys[name].to_numpy() for name in list_keys]
        has_scores = scores.notna().groupby(lists).transform("any")
        table.only(has_scores).numbers("score", finite=False)
    return scores
