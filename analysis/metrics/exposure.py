"""All of an algorithm's lists together: what they cover, how evenly, and overlap with another's.

Only the top k items count (default 10). Where no catalogue is given, the items in all the files
stand for it.
"""

import numpy as np

from analysis.metrics.arithmetic import Figure, mean_of
from analysis.metrics.coding import NONE, Lists
from analysis.metrics.evidence import Run


def catalogue_coverage(run: Run) -> Figure:
    """How much of the catalogue anyone is shown.

        items in any list / items in the catalogue

    Source: Herlocker, Konstan, Terveen and Riedl (2004).
    """
    return mean_of(run.times_listed > 0)


def exposure_shares(run: Run) -> np.ndarray:
    """Each catalogue item's share of the places in all lists, in ascending order."""
    ascending = np.sort(run.times_listed)
    return ascending / max(ascending.sum(), 1)


def gini(run: Run) -> Figure:
    """0 if all items are listed equally often, and 1 if only one ever is.

        sum over j of (2j - n - 1) * p_j / (n - 1)

    Here p_1 … p_n are the exposure shares of all n items in the catalogue, in ascending order.
    Source: Shani and Gunawardana (2011).
    """
    shares = exposure_shares(run)
    n = len(shares)
    if n < 2:
        return Figure(np.nan, n)
    j = np.arange(1, n + 1)
    return Figure((2 * j - n - 1) @ shares / (n - 1), n)


def entropy(run: Run) -> Figure:
    """In bits: 0 if only one item is ever listed, and log2(n) if n are listed equally often.

        -sum of p * log2(p), over the exposure shares p that are not 0

    Source: Shani and Gunawardana (2011).
    """
    shares = exposure_shares(run)
    positive = shares[shares > 0]
    bits = -positive @ np.log2(positive)
    return Figure(bits + 0.0, len(shares))  # adding 0.0 turns -0.0 into 0.0


def user_coverage(run: Run) -> Figure:
    """How many users the algorithm can serve at all.

        users with a list / users in the history, the holdout or any algorithm's lists

    Source: Shani and Gunawardana (2011).
    """
    return mean_of(run.has_list)


def cold_item_coverage(run: Run) -> Figure:
    """Catalogue coverage among the items with fewer than `cold_below` rows of history.

        cold items in any list / cold items in the catalogue

    Default: `cold_below` is 5.
    Source: Shani and Gunawardana (2011), on cold start.
    """
    rows_per_item = run.evidence.history.rows_per_item[: run.coded.catalogue_size]
    is_cold = rows_per_item < run.options.cold_below
    return mean_of(run.times_listed[is_cold] > 0)


def cold_user_coverage(run: Run) -> Figure:
    """User coverage among the users with fewer than `cold_below` rows of history.

        cold users with a list / cold users

    Default: `cold_below` is 5.
    Source: Shani and Gunawardana (2011), on cold start.
    """
    rows_per_user = run.evidence.history.rows_per_user[run.coded.named_users]
    is_cold = rows_per_user < run.options.cold_below
    return mean_of(run.has_list[is_cold])


def overlap(one: Lists, other: Lists) -> Figure:
    """How alike two algorithms' lists are, over the users and rounds that both have.

        mean of (items in both lists / the longer list's length)

    It tells whether people could tell the two apart, and has no one source.
    """
    stride = max(one.rounds.max(), other.rounds.max()) + 1
    keys = one.users * stride + one.rounds
    other_keys = other.users * stride + other.rounds
    _common, rows, other_rows = np.intersect1d(keys, other_keys, return_indices=True)
    # No list has an item twice, so once two are merged and sorted, equal neighbours are shared.
    merged = np.sort(np.hstack([one.items[rows], other.items[other_rows]]), axis=1)
    is_shared = (merged[:, 1:] == merged[:, :-1]) & (merged[:, 1:] != NONE)
    longer = np.maximum(one.lengths[rows], other.lengths[other_rows])
    return mean_of(is_shared.sum(axis=1) / longer)
