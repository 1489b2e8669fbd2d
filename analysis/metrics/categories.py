"""The items' categories, and the distances between items that follow from them."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.metrics.arithmetic import ratio
from analysis.metrics.coding import Coded

EMPTY_SET = 0
MOST_TABULATED_SETS = 3000  # a table of all distances grows with the square of this


def jaccard_distance(shared: np.ndarray, size: np.ndarray, other_size: np.ndarray) -> np.ndarray:
    """1 - |A ∩ B| / |A ∪ B|, from the sizes of A ∩ B, A and B. NaN if either set is empty."""
    union = np.where(size * other_size > 0, size + other_size - shared, 0)
    return 1 - ratio(shared, union)


class Categories:
    """Items with the same categories share a numbered set, as there are far fewer sets than items.

    The empty set has no distance to anything.
    """

    def __init__(self, coded: Coded, catalogue: pd.DataFrame) -> None:
        numbers: dict[frozenset[str], int] = {frozenset(): EMPTY_SET}
        catalogue_sets = [
            numbers.setdefault(frozenset(names), len(numbers)) for names in catalogue["categories"]
        ]
        # By item. The entry to spare, at the end, is the one that NONE picks.
        self.set_of = np.full(len(coded.items) + 1, EMPTY_SET, np.int32)
        self.set_of[: len(catalogue)] = catalogue_sets
        self.set_count = len(numbers)
        self.set_sizes = np.array([len(names) for names in numbers])

        names_by_set = np.array([name for names in numbers for name in names], dtype=object)
        columns, distinct_names = pd.factorize(names_by_set)
        self.category_count = len(distinct_names)
        ones = np.ones(len(columns), np.int32)
        row_starts = np.append(0, self.set_sizes.cumsum())
        # A row per set, with a 1 for each of its categories.
        self.members = sparse.csr_array(
            (ones, columns, row_starts), shape=(self.set_count, self.category_count)
        )

    @cached_property
    def all_distances(self) -> np.ndarray:
        shared = (self.members @ self.members.T).toarray()
        return jaccard_distance(shared, self.set_sizes[:, None], self.set_sizes)

    def distance(self, sets: np.ndarray, other_sets: np.ndarray) -> np.ndarray:
        """Pair by pair."""
        if self.set_count <= MOST_TABULATED_SETS:
            return self.all_distances[sets, other_sets]
        shared = self.members[sets].multiply(self.members[other_sets]).sum(axis=1)
        return jaccard_distance(shared, self.set_sizes[sets], self.set_sizes[other_sets])

    def count_in_rows(self, sets: np.ndarray) -> np.ndarray:
        """How many different categories each row's sets have between them."""
        row_count, row_length = sets.shape
        ones = np.ones(sets.size, np.int32)
        row_starts = np.arange(0, sets.size + 1, row_length)
        sets_by_row = sparse.csr_array(
            (ones, sets.ravel(), row_starts), shape=(row_count, self.set_count)
        )
        categories_by_row = sets_by_row @ self.members
        return np.diff(categories_by_row.indptr)  # the entries in each row
