"""Measures from the items' categories and the users' history."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.metrics.coding import Coded, Lists, ratio

MOST_TABULATED_SETS = 3000
PAIRS_AT_ONCE = 1_000_000
HEAD_SHARE = 0.8


class Categories:
    """Items with the same categories share a set.

    Set 0 is the empty one, which has no distance to anything.
    """

    def __init__(self, coded: Coded, catalogue: pd.DataFrame) -> None:
        sets: dict[frozenset[str], int] = {frozenset(): 0}
        self.set_of = np.zeros(len(coded.items) + 1, np.int32)  # the last entry serves NONE
        self.set_of[: len(catalogue)] = [
            sets.setdefault(frozenset(names), len(sets)) for names in catalogue["categories"]
        ]
        self.sizes = np.array([len(names) for names in sets])
        columns, names = pd.factorize(
            np.array([name for names in sets for name in names], dtype=object)
        )
        self.members = sparse.csr_array(
            (np.ones(len(columns), np.int32), columns, np.append(0, self.sizes.cumsum())),
            (len(sets), len(names)),
        )

    def jaccard_distance(
        self, shared: np.ndarray, one: np.ndarray, other: np.ndarray
    ) -> np.ndarray:
        return 1 - ratio(shared, np.where(one * other > 0, one + other - shared, 0))

    @cached_property
    def table(self) -> np.ndarray:
        return self.jaccard_distance(
            (self.members @ self.members.T).toarray(), self.sizes[:, None], self.sizes
        )

    def distance(self, one: np.ndarray, other: np.ndarray) -> np.ndarray:
        if len(self.sizes) <= MOST_TABULATED_SETS:
            return self.table[one, other]
        return self.jaccard_distance(
            self.members[one].multiply(self.members[other]).sum(axis=1),
            self.sizes[one],
            self.sizes[other],
        )

    def measures(self, lists: Lists) -> dict[str, np.ndarray]:
        sets, total = self.set_of[lists.items], np.zeros(len(lists.items))
        for one, other in zip(*np.triu_indices(lists.filled.sum(axis=1).max(), 1), strict=True):
            total += np.nan_to_num(self.distance(sets[:, one], sets[:, other]))
        described = (sets > 0).sum(axis=1)
        shown = sparse.csr_array(
            (
                np.ones(sets.size, np.int32),
                sets.ravel(),
                np.arange(0, sets.size + 1, sets.shape[1]),
            ),
            (len(sets), len(self.sizes)),
        )
        return {
            "diversity": ratio(total, described * (described - 1) / 2),
            "category_coverage": np.diff((shown @ self.members).indptr) / self.members.shape[1],
        }


class History:
    def __init__(self, coded: Coded, frame: pd.DataFrame) -> None:
        self.users, self.items = coded.pairs(frame)
        self.per_user = np.bincount(self.users, minlength=len(coded.users))
        self.per_item = np.bincount(self.items, minlength=len(coded.items))

    @cached_property
    def in_long_tail(self) -> np.ndarray:
        """Items as popular as the head's last one belong to the head, so that no order of ids
        decides.
        """
        descending = np.sort(self.per_item)[::-1]
        return (
            self.per_item
            < descending[np.searchsorted(descending.cumsum(), HEAD_SHARE * descending.sum() - 1e-9)]
        )

    def measures(self, lists: Lists) -> dict[str, np.ndarray]:
        people = np.count_nonzero(self.per_user)
        # An item that nobody had counts as if one person had, or its novelty would be infinite.
        per_item = {
            "novelty": -np.log2(np.maximum(self.per_item, 1) / people),
            "popularity": self.per_item / people,
            "long_tail": self.in_long_tail * 1.0,
        }
        return {name: lists.mean(values[lists.items]) for name, values in per_item.items()}

    def distances(self, lists: Lists, categories: Categories) -> np.ndarray:
        """Each listed item's mean distance from the items in its user's history."""
        sets = categories.set_of[self.items]
        tastes = sparse.csr_array(
            (np.ones(np.count_nonzero(sets)), (self.users[sets > 0], sets[sets > 0])),
            (len(self.per_user), len(categories.sizes)),
        )
        listed, found = categories.set_of[lists.items], np.empty(lists.items.shape)
        work = np.diff(tastes.indptr)[lists.users].cumsum()
        for block in np.split(
            np.arange(len(listed)),
            np.searchsorted(work, np.arange(PAIRS_AT_ONCE, work[-1], PAIRS_AT_ONCE)),
        ):
            own = tastes[lists.users[block]].tocoo()
            counts = np.bincount(own.row, own.data, len(block))
            for place in range(listed.shape[1]):
                distance = categories.distance(listed[block, place][own.row], own.col)
                found[block, place] = ratio(
                    np.bincount(own.row, own.data * distance, len(block)), counts
                )
        return found
