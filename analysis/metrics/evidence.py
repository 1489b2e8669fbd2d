"""What a measure is computed from: one algorithm's lists, and the files to judge them by."""

from enum import Flag, auto
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.metrics.categories import Categories
from analysis.metrics.coding import NONE, Audience, Coded, Data, Lists
from analysis.metrics.history import History
from analysis.metrics.holdout import Holdout, Predicted


class Need(Flag):
    """What a measure cannot do without. Join several with `|`."""

    HOLDOUT = auto()
    RATINGS = auto()  # a holdout that has ratings
    PREDICTIONS = auto()  # such a holdout, and predictions by this algorithm
    ERRORS = auto()  # at least one of those predictions is of a held-out rating
    HISTORY = auto()
    CATEGORIES = auto()  # a catalogue in which some item has one
    ALL_ITEMS = auto()  # a catalogue or a history, to tell of the items that were never listed
    ALL_USERS = auto()  # a holdout or a history, to tell of the users who have no list


def needs_met_by(data: Data) -> Need:
    met = Need(0)
    if data.holdout is not None and not data.holdout.empty:
        met |= Need.HOLDOUT | Need.ALL_USERS
        if "rating" in data.holdout:
            met |= Need.RATINGS
    if data.history is not None and not data.history.empty:
        met |= Need.HISTORY | Need.ALL_USERS | Need.ALL_ITEMS
    if data.catalogue is not None:
        met |= Need.ALL_ITEMS
        if data.catalogue["categories"].map(len).any():
            met |= Need.CATEGORIES
    return met


class Evidence:
    """The files that all algorithms are judged by. Use a part only if `has` says it is there."""

    def __init__(self, coded: Coded) -> None:
        self.coded = coded
        self.data = coded.data
        self.needs_met = needs_met_by(coded.data)

    def has(self, needs: Need) -> bool:
        return needs in self.needs_met

    @cached_property
    def holdout(self) -> Holdout:
        return Holdout(self.coded, self.data.holdout)

    @cached_property
    def history(self) -> History:
        return History(self.coded, self.data.history)

    @cached_property
    def categories(self) -> Categories:
        return Categories(self.coded, self.data.catalogue)

    @cached_property
    def in_audience(self) -> np.ndarray:
        """Per user: whether having no list for them counts against an algorithm."""
        flags = np.full(len(self.coded.users), self.data.audience is Audience.HOLDOUT)
        if self.data.audience is Audience.SERVED_BY_ANY:
            for frame in self.data.lists.values():
                flags[self.coded.users.codes(frame["user_id"])] = True
        return flags

    def lacking_a_list(self, lists: Lists) -> np.ndarray:
        """Per user: whether they have a relevant item in the holdout, and none of these lists."""
        lacking = self.holdout.relevant_per_user > 0
        lacking[lists.users] = False
        return lacking

    def unserved(self, lists: Lists) -> np.ndarray:
        """The users who count as 0 in the accuracy of these lists."""
        return np.flatnonzero(self.lacking_a_list(lists) & self.in_audience)

    def predictions_by(self, algorithm: str) -> pd.DataFrame | None:
        """None if it made none, or if there are no ratings to compare them with."""
        predictions = self.data.predictions
        if predictions is None or not self.has(Need.RATINGS):
            return None
        own = predictions[predictions["algorithm"] == algorithm]
        return own if len(own) else None


class Run:
    """One algorithm's output beside the evidence: the argument of every measure's function.

    It keeps what several measures share. An array "per place" has a row per list and k columns.
    """

    def __init__(
        self, evidence: Evidence, lists: Lists, predictions: pd.DataFrame | None = None
    ) -> None:
        self.evidence = evidence
        self.coded = evidence.coded
        self.options = evidence.coded.options
        self.lists = lists
        self.predictions = predictions
        self.ranks = np.arange(1, self.options.k + 1)

    def has(self, needs: Need) -> bool:
        met = self.evidence.needs_met
        if self.predictions is not None:
            met |= Need.PREDICTIONS
            if len(self.predicted.rows):
                met |= Need.ERRORS
        return needs in met

    def with_unserved(self) -> "Run":
        """With an empty list for each user whom the algorithm failed to serve.

        Otherwise it would gain in accuracy by serving only the users who are easy to please.
        """
        if not self.has(Need.HOLDOUT):
            return self
        unserved = self.evidence.unserved(self.lists)
        if not len(unserved):
            return self
        return Run(self.evidence, self.lists.with_empty_lists(unserved), self.predictions)

    @cached_property
    def holdout_rows(self) -> np.ndarray:
        """Per place: the holdout's row for that user and item, or NONE."""
        return self.evidence.holdout.rows_of(self.lists.users[:, None], self.lists.items)

    @cached_property
    def is_held_out(self) -> np.ndarray:
        """Per place."""
        return self.holdout_rows != NONE

    @cached_property
    def is_hit(self) -> np.ndarray:
        """Per place: whether the item is relevant to the user."""
        return self.is_held_out & self.evidence.holdout.relevant[self.holdout_rows]

    @cached_property
    def hits_so_far(self) -> np.ndarray:
        """Per place: the hits down to and including it."""
        return self.is_hit.cumsum(axis=1)

    @property
    def hits(self) -> np.ndarray:
        """Per list."""
        return self.hits_so_far[:, -1]

    @cached_property
    def relevant(self) -> np.ndarray:
        """Per list: how many relevant items its user has in the holdout."""
        return self.evidence.holdout.relevant_per_user[self.lists.users]

    @cached_property
    def is_judged(self) -> np.ndarray:
        """Per list. Without a relevant item, no list could be right for its user."""
        return self.relevant > 0

    def where_judged(self, values: np.ndarray) -> np.ndarray:
        """A value per list, with NaN for those that cannot be judged."""
        return np.where(self.is_judged, values, np.nan)

    @cached_property
    def predicted(self) -> Predicted:
        return self.evidence.holdout.match(self.predictions)

    @cached_property
    def category_sets(self) -> np.ndarray:
        """Per place: the number of the item's set of categories."""
        return self.evidence.categories.set_of[self.lists.items]

    @cached_property
    def distances_from_history(self) -> np.ndarray:
        """Per place: the item's mean distance from those that the user had before."""
        return self.evidence.history.distances(self.lists, self.evidence.categories)

    @cached_property
    def times_listed(self) -> np.ndarray:
        """Per item of the catalogue."""
        size = self.coded.catalogue_size
        listed = self.lists.items[self.lists.filled]
        return np.bincount(listed, minlength=size)[:size]

    @cached_property
    def has_list(self) -> np.ndarray:
        """Per named user."""
        return np.isin(self.coded.named_users, self.lists.users)
