"""Turns ids into numbers once, so that every measure is array arithmetic."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

NONE = -1


@dataclass(frozen=True)
class Options:
    k: int = 10
    relevant: float = 4
    neutral: float | None = None  # default: the middle of the holdout's ratings
    half_life: float = 5
    cold_below: int = 5


@dataclass(frozen=True)
class Data:
    """Checked frames with text ids.

    A list is a run of rows, in rank order, with one `user_id` and `round`.
    """

    lists: Mapping[str, pd.DataFrame]
    holdout: pd.DataFrame | None = None
    history: pd.DataFrame | None = None
    catalogue: pd.DataFrame | None = None  # item_id, and categories as lists
    predictions: pd.DataFrame | None = None
    options: Options = field(default_factory=Options)


@dataclass(frozen=True, eq=False)
class Lists:
    users: np.ndarray
    rounds: np.ndarray
    items: np.ndarray  # a row per list; NONE fills a short one

    @cached_property
    def filled(self) -> np.ndarray:
        return self.items != NONE

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Over each list's items, leaving out those without a value."""
        there = self.filled & ~np.isnan(values)
        return ratio(np.where(there, values, 0).sum(axis=1), there.sum(axis=1))


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return top / np.where(bottom > 0, bottom, np.nan)


def places_in_runs(starts: np.ndarray) -> np.ndarray:
    """0, 1, 2, … within each run, given a flag on every run's first row."""
    rows = np.arange(len(starts))
    return rows - np.maximum.accumulate(np.where(starts, rows, 0))


class Vocabulary:
    def __init__(self, columns: Iterable[pd.Series]) -> None:
        distinct = [pd.Series(column.unique(), dtype="str") for column in columns]
        self.ids = pd.Index(pd.concat(distinct).unique() if distinct else [], dtype="str")

    def __len__(self) -> int:
        return len(self.ids)

    def codes(self, column: pd.Series) -> np.ndarray:
        found, distinct = pd.factorize(column)
        return self.ids.get_indexer(distinct)[found]


class Coded:
    def __init__(self, data: Data) -> None:
        self.data, self.options = data, data.options
        frames = [
            frame
            for frame in (data.history, data.holdout, *data.lists.values())
            if frame is not None
        ]
        self.users = Vocabulary(frame["user_id"] for frame in frames)
        # The catalogue comes first, so that its items are the lowest codes.
        self.items = Vocabulary(
            frame["item_id"] for frame in [data.catalogue, *frames] if frame is not None
        )
        self.catalogue_size = len(self.items if data.catalogue is None else data.catalogue)

    def pairs(self, frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        return self.users.codes(frame["user_id"]), self.items.codes(frame["item_id"])

    def lists(self, name: str) -> Lists:
        frame = self.data.lists[name]
        (users, items), rounds = self.pairs(frame), frame["round"].to_numpy()
        starts = np.ones(len(frame), bool)
        starts[1:] = (users[1:] != users[:-1]) | (rounds[1:] != rounds[:-1])
        place, row = places_in_runs(starts), np.cumsum(starts) - 1
        shown = place < self.options.k
        matrix = np.full((starts.sum(), self.options.k), NONE)
        matrix[row[shown], place[shown]] = items[shown]
        return Lists(users[starts], rounds[starts], matrix)

    @cached_property
    def named_users(self) -> np.ndarray:
        return np.flatnonzero(self.users.ids != "")

    def for_each_user(self, lists: Lists) -> Lists:
        """A list with no user is everyone's."""
        everyone = self.named_users
        if self.users.ids[lists.users[0]] != "" or not len(everyone):
            return lists
        return Lists(
            np.repeat(everyone, len(lists.users)),
            np.tile(lists.rounds, len(everyone)),
            np.tile(lists.items, (len(everyone), 1)),
        )
