"""What the users had before the lists were made."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.metrics.arithmetic import ratio
from analysis.metrics.categories import EMPTY_SET, Categories
from analysis.metrics.coding import Coded, Lists
from analysis.stats.thresholds import ROUNDING

HEAD_SHARE = 0.8
PAIRS_AT_ONCE = 1_000_000  # bounds the memory that distances take


class History:
    """A row per user and item."""

    def __init__(self, coded: Coded, frame: pd.DataFrame) -> None:
        self.users, self.items = coded.pairs(frame)
        self.rows_per_user = np.bincount(self.users, minlength=len(coded.users))
        self.rows_per_item = np.bincount(self.items, minlength=len(coded.items))
        self.user_count = np.count_nonzero(self.rows_per_user)  # of those who have a history

    @cached_property
    def in_long_tail(self) -> np.ndarray:
        """A flag on each item outside the head: the most popular, which make up HEAD_SHARE.

        Items as popular as the head's last one belong to it too, so that no order of ids decides.
        """
        descending = np.sort(self.rows_per_item)[::-1]
        rows_in_head = HEAD_SHARE * descending.sum() - ROUNDING
        last_of_head = np.searchsorted(descending.cumsum(), rows_in_head)
        return self.rows_per_item < descending[last_of_head]

    def tastes(self, categories: Categories) -> sparse.csr_array:
        """A row per user, which counts their items in each set of categories but the empty one."""
        sets = categories.set_of[self.items]
        described = sets != EMPTY_SET
        ones = np.ones(np.count_nonzero(described))
        cells = (self.users[described], sets[described])
        shape = (len(self.rows_per_user), categories.set_count)
        return sparse.csr_array((ones, cells), shape=shape)

    def distances(self, lists: Lists, categories: Categories) -> np.ndarray:
        """Each listed item's mean distance from the items in its user's history."""
        tastes = self.tastes(categories)
        sets_per_user = np.diff(tastes.indptr)
        listed_sets = categories.set_of[lists.items]
        means = np.empty(lists.items.shape)
        for block in blocks_of(pairs_per_list=sets_per_user[lists.users]):
            # An entry for each list of the block (row) and each set that its user had (col).
            had = tastes[lists.users[block]].tocoo()
            items_had = np.bincount(had.row, weights=had.data, minlength=len(block))
            for place in range(listed_sets.shape[1]):
                distances = categories.distance(listed_sets[block, place][had.row], had.col)
                totals = np.bincount(had.row, weights=had.data * distances, minlength=len(block))
                means[block, place] = ratio(totals, items_had)
        return means


def blocks_of(pairs_per_list: np.ndarray) -> list[np.ndarray]:
    """The lists' numbers, in blocks of about PAIRS_AT_ONCE pairs."""
    pairs_so_far = pairs_per_list.cumsum()
    limits = np.arange(PAIRS_AT_ONCE, pairs_so_far[-1], PAIRS_AT_ONCE)
    list_numbers = np.arange(len(pairs_per_list))
    return np.split(list_numbers, np.searchsorted(pairs_so_far, limits))
