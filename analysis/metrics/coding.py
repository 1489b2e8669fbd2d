"""Turns ids into numbers once, so that every measure is array arithmetic."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.metrics.arithmetic import places_in_runs, ratio

NONE = -1  # the code of an empty place, or of an unknown id
EVERYONE = ""  # the user id of a list that is not personal


@dataclass(frozen=True)
class Options:
    k: int = 10  # how many of a list's items count
    relevant: float = 4  # the lowest relevant rating
    neutral: float | None = None  # for the R-score; default: the middle of the holdout's ratings
    half_life: float = 5  # for the R-score: the rank at which an item is worth half
    cold_below: int = 5  # a user or item with fewer rows of history is cold


class Audience(Enum):
    """Whom an algorithm should have served. Each of them whom it did not is a miss."""

    HOLDOUT = auto()  # everyone in the holdout
    SERVED_BY_ANY = auto()  # those with a personal list from any algorithm, who may be a sample
    OWN = auto()  # only those with a list from it, as where each arm has users of its own


@dataclass(frozen=True)
class Data:
    """Checked frames with text ids.

    A list is a run of rows, in rank order, with one `user_id` and `round`.
    """

    lists: Mapping[str, pd.DataFrame]  # by algorithm
    holdout: pd.DataFrame | None = None
    history: pd.DataFrame | None = None
    catalogue: pd.DataFrame | None = None  # item_id, and categories as lists
    predictions: pd.DataFrame | None = None
    options: Options = field(default_factory=Options)
    audience: Audience = Audience.HOLDOUT


@dataclass(frozen=True, eq=False)
class Lists:
    """One algorithm's lists, as codes. Each array has a row per list."""

    users: np.ndarray
    rounds: np.ndarray
    items: np.ndarray  # k columns; NONE fills a short list

    def __len__(self) -> int:
        return len(self.users)

    @cached_property
    def filled(self) -> np.ndarray:
        return self.items != NONE

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.filled.sum(axis=1)

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Over each list's items, leaving out those without a value."""
        counted = self.filled & ~np.isnan(values)
        totals = np.where(counted, values, 0).sum(axis=1)
        return ratio(totals, counted.sum(axis=1))

    def with_empty_lists(self, users: np.ndarray) -> "Lists":
        """These lists, and then an empty one for each of the users."""
        no_items = np.full((len(users), self.items.shape[1]), NONE)
        return Lists(
            users=np.append(self.users, users),
            rounds=np.append(self.rounds, np.ones_like(users)),
            items=np.vstack([self.items, no_items]),
        )


class Vocabulary:
    """Numbers ids from 0, in the order in which they first appear."""

    def __init__(self, columns: Iterable[pd.Series]) -> None:
        per_column = [pd.Series(column.unique(), dtype="str") for column in columns]
        ids = pd.concat(per_column).unique() if per_column else []
        self.ids = pd.Index(ids, dtype="str")

    def __len__(self) -> int:
        return len(self.ids)

    def codes(self, column: pd.Series) -> np.ndarray:
        """NONE for an unknown id."""
        # Ids repeat a great deal, so each distinct one is looked up only once.
        positions, distinct = pd.factorize(column)
        return self.ids.get_indexer(distinct)[positions]


class Coded:
    """The codes of all users and items in the files."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.options = data.options
        files = [data.history, data.holdout, *data.lists.values()]
        frames = [frame for frame in files if frame is not None]
        self.users = Vocabulary(frame["user_id"] for frame in frames)
        item_columns = [frame["item_id"] for frame in frames]
        if data.catalogue is None:
            self.items = Vocabulary(item_columns)
            self.catalogue_size = len(self.items)
        else:
            # The catalogue comes first, so that its items are the lowest codes.
            self.items = Vocabulary([data.catalogue["item_id"], *item_columns])
            self.catalogue_size = len(data.catalogue)

    def pairs(self, frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Each row's user and item."""
        return self.users.codes(frame["user_id"]), self.items.codes(frame["item_id"])

    def lists(self, algorithm: str) -> Lists:
        """The top k of each of its lists."""
        frame = self.data.lists[algorithm]
        users, items = self.pairs(frame)
        rounds = frame["round"].to_numpy()
        starts = np.ones(len(frame), bool)
        starts[1:] = (users[1:] != users[:-1]) | (rounds[1:] != rounds[:-1])
        list_numbers = np.cumsum(starts) - 1
        places = places_in_runs(starts)
        in_top = places < self.options.k
        top_items = np.full((starts.sum(), self.options.k), NONE)
        top_items[list_numbers[in_top], places[in_top]] = items[in_top]
        return Lists(users[starts], rounds[starts], top_items)

    @cached_property
    def named_users(self) -> np.ndarray:
        return np.flatnonzero(self.users.ids != EVERYONE)

    def for_each_user(self, lists: Lists) -> Lists:
        """Gives every named user a copy of lists that are not personal."""
        users = self.named_users
        personal = self.users.ids[lists.users[0]] != EVERYONE
        if personal or not len(users):
            return lists
        return Lists(
            users=np.repeat(users, len(lists)),
            rounds=np.tile(lists.rounds, len(users)),
            items=np.tile(lists.items, (len(users), 1)),
        )
