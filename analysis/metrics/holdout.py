"""The ratings that were held back from the algorithms, arranged for looking up."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.metrics.arithmetic import places_in_runs
from analysis.metrics.coding import NONE, Coded


@dataclass(frozen=True)
class Preferences:
    """What NDPM needs to know of how each user ordered their items."""

    rated_higher: np.ndarray  # per row: how many of its user's items are rated above it
    rated_lower: np.ndarray  # per row: how many below it
    strict_pairs: np.ndarray  # per user: the pairs of items with different ratings


@dataclass(frozen=True)
class Predicted:
    """The holdout rows for which an algorithm predicted a rating."""

    rows: np.ndarray
    ratings: np.ndarray  # as predicted
    errors: np.ndarray  # predicted minus true


class Holdout:
    """A row per user and item, sorted by user and then by item."""

    def __init__(self, coded: Coded, frame: pd.DataFrame) -> None:
        self.coded = coded
        self.options = coded.options
        users, items = coded.pairs(frame)
        keys = self.keys_of(users, items)
        order = np.argsort(keys)
        self.keys = keys[order]
        self.users = users[order]
        self.items = items[order]
        if "rating" in frame:
            self.ratings = frame["rating"].to_numpy(float)[order]
            self.relevant = self.ratings >= self.options.relevant
        else:
            self.ratings = np.ones(len(frame))
            self.relevant = np.ones(len(frame), bool)
        self.relevant_per_user = self.sum_per_user(self.relevant)

    def keys_of(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        """One number for each pair."""
        return users * len(self.coded.items) + items

    def sum_per_user(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.users, weights=values, minlength=len(self.coded.users))

    def rows_of(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        """Each pair's row, or NONE."""
        keys = self.keys_of(users, items)
        last_row = len(self.keys) - 1
        nearest = np.minimum(np.searchsorted(self.keys, keys), last_row)
        # With an item of NONE, the key is that of the previous user's last item.
        matches = (self.keys[nearest] == keys) & (items != NONE)
        return np.where(matches, nearest, NONE)

    def match(self, predictions: pd.DataFrame) -> Predicted:
        """Leaves out the predictions that are blank, or are for pairs that were not held out."""
        users, items = self.coded.pairs(predictions)
        rows = self.rows_of(users, items)
        predicted = predictions["prediction"].to_numpy(float)
        usable = (rows != NONE) & (users != NONE) & ~np.isnan(predicted)
        rows = rows[usable]
        predicted = predicted[usable]
        return Predicted(rows, predicted, errors=predicted - self.ratings[rows])

    @cached_property
    def best_first(self) -> np.ndarray:
        """The order of the rows in an ideal list: still by user, but the highest rating first."""
        return np.lexsort((-self.ratings, self.users))

    @cached_property
    def ideal_places(self) -> np.ndarray:
        """0, 1, 2, … within each user, to go with `best_first`."""
        new_user = np.diff(self.users, prepend=NONE) != 0
        return places_in_runs(new_user)

    @cached_property
    def gains(self) -> np.ndarray:
        """For the R-score: how far each rating is above the neutral one, if at all."""
        neutral = self.options.neutral
        if neutral is None:
            neutral = (self.ratings.min() + self.ratings.max()) / 2
        return np.maximum(self.ratings - neutral, 0)

    def decay(self, places: np.ndarray) -> np.ndarray:
        """For the R-score: 1 at the top, which is place 0, and a half at the half-life's rank."""
        return 0.5 ** (places / (self.options.half_life - 1))

    @cached_property
    def best_utility(self) -> np.ndarray:
        """For the R-score: the most that k items could give each user."""
        utilities = self.gains[self.best_first] * self.decay(self.ideal_places)
        in_top = self.ideal_places < self.options.k
        return self.sum_per_user(np.where(in_top, utilities, 0))

    @cached_property
    def preferences(self) -> Preferences:
        # In the ideal order, a tie is a run of rows with one user and one rating.
        new_rating = np.diff(self.ratings[self.best_first], prepend=0) != 0
        new_tie = (self.ideal_places == 0) | new_rating
        ties = np.cumsum(new_tie) - 1
        before_tie = self.ideal_places - places_in_runs(new_tie)
        in_tie = np.bincount(ties)[ties]
        rated_by_user = np.bincount(self.users)[self.users]

        rated_higher = np.empty(len(ties))
        rated_higher[self.best_first] = before_tie
        rated_lower = np.empty(len(ties))
        rated_lower[self.best_first] = rated_by_user - before_tie - in_tie
        return Preferences(rated_higher, rated_lower, self.sum_per_user(rated_higher))
