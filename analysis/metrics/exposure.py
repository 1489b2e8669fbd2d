"""Measures of all of an algorithm's lists together: what they cover, how evenly, and what they
share with another's.
"""

import numpy as np

from analysis.metrics.coding import Coded, Lists
from analysis.metrics.content import History


def share(flags: np.ndarray) -> tuple[float, int]:
    return (float(flags.mean()) if len(flags) else np.nan), len(flags)


def spread(coded: Coded, lists: Lists) -> dict[str, tuple[float, int]]:
    items = coded.catalogue_size
    exposure = np.sort(np.bincount(lists.items[lists.filled], minlength=items)[:items])
    shares = exposure / max(exposure.sum(), 1)
    gini = (2 * np.arange(1, items + 1) - items - 1) @ shares / (items - 1) if items > 1 else np.nan
    shown = shares[shares > 0]
    return {
        "catalogue_coverage": share(exposure > 0),
        "gini": (gini, items),
        "entropy": (-shown @ np.log2(shown) + 0.0, items),
    }


def reach(coded: Coded, lists: Lists, history: History | None) -> dict[str, tuple[float, int]]:
    served = np.isin(coded.named_users, lists.users)
    found = {"user_coverage": share(served)}
    if history:
        cold = np.flatnonzero(history.per_item[: coded.catalogue_size] < coded.options.cold_below)
        found["cold_item_coverage"] = share(np.isin(cold, lists.items))
        found["cold_user_coverage"] = share(
            served[history.per_user[coded.named_users] < coded.options.cold_below]
        )
    return found


def overlap(one: Lists, other: Lists) -> tuple[float, int]:
    """Shared items over the longer list's length, for the users and rounds that both have."""
    rounds = max(one.rounds.max(), other.rounds.max()) + 1
    _keys, mine, theirs = np.intersect1d(
        one.users * rounds + one.rounds, other.users * rounds + other.rounds, return_indices=True
    )
    both = np.sort(np.hstack([one.items[mine], other.items[theirs]]), axis=1)
    shared = ((both[:, 1:] == both[:, :-1]) & (both[:, 1:] >= 0)).sum(axis=1)
    return share(
        shared / np.maximum(one.filled[mine].sum(axis=1), other.filled[theirs].sum(axis=1))
    )
