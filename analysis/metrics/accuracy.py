"""Measures against a holdout. People with no relevant item get NaN."""

from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from analysis.metrics.coding import NONE, Coded, Lists, places_in_runs, ratio


class Holdout:
    def __init__(self, coded: Coded, frame: pd.DataFrame) -> None:
        self.coded, self.options, self.graded = coded, coded.options, "rating" in frame
        users, items = coded.pairs(frame)
        keys = users * len(coded.items) + items
        order = np.argsort(keys)
        self.keys, self.users, self.items = keys[order], users[order], items[order]
        self.ratings = (
            frame["rating"].to_numpy(float)[order] if self.graded else np.ones(len(frame))
        )
        self.relevant = (
            self.ratings >= self.options.relevant if self.graded else np.ones(len(frame), bool)
        )
        self.relevant_per_user = self.per_user(self.relevant)
        self.ranks = np.arange(1, self.options.k + 1)
        self.listed_rows = lru_cache(1)(lambda lists: self.rows(lists.users[:, None], lists.items))

    def per_user(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.users, values, len(self.coded.users))

    def rows(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        """Each pair's row in the holdout, or NONE."""
        keys = users * len(self.coded.items) + items
        rows = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        return np.where((self.keys[rows] == keys) & (items != NONE), rows, NONE)

    def measures(self, lists: Lists) -> dict[str, np.ndarray]:
        rows, k = self.listed_rows(lists), self.options.k
        hit, wanted = self.hits(lists), self.relevant_per_user[lists.users]
        so_far, discount = hit.cumsum(axis=1), 1 / np.log2(self.ranks + 1)
        hits, ideal = (
            so_far[:, -1],
            np.append(0, discount.cumsum())[np.minimum(wanted, k).astype(int)],
        )
        found = {
            "ndcg": ratio(hit @ discount, ideal),
            "precision": hits / k,
            "recall": ratio(hits, wanted),
            "f1": 2 * hits / (k + wanted),
            "hit_rate": hits > 0,
            "map": ratio((hit * so_far) @ (1 / self.ranks), wanted),
            "mrr": (hits > 0) / (hit.argmax(axis=1) + 1),
        }
        if self.graded:
            found |= {"r_score": self.r_score(lists, rows), "ndpm": self.ndpm(lists, rows)}
        return {name: np.where(wanted > 0, values, np.nan) for name, values in found.items()}

    def hits(self, lists: Lists) -> np.ndarray:
        rows = self.listed_rows(lists)
        return (rows != NONE) & self.relevant[rows]

    @cached_property
    def best_first(self) -> np.ndarray:
        return np.lexsort((-self.ratings, self.users))

    @cached_property
    def places(self) -> np.ndarray:
        return places_in_runs(np.diff(self.users, prepend=NONE) != 0)

    @cached_property
    def utility(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's gain above the neutral rating, and the best that k items could
        give each user.
        """
        middle = (self.ratings.min() + self.ratings.max()) / 2
        gain = np.maximum(
            self.ratings - (middle if self.options.neutral is None else self.options.neutral), 0
        )
        return gain, self.per_user(
            gain[self.best_first] * self.decay(self.places) * (self.places < self.options.k)
        )

    def decay(self, places: np.ndarray) -> np.ndarray:
        return 0.5 ** (places / (self.options.half_life - 1))

    def r_score(self, lists: Lists, rows: np.ndarray) -> np.ndarray:
        gain, best = self.utility
        return ratio(
            np.where(rows != NONE, gain[rows], 0) @ self.decay(self.ranks - 1), best[lists.users]
        )

    @cached_property
    def preferences(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each row, how many of its user's items are rated higher, and lower; and each user's
        strict pairs.
        """
        new_level = (self.places == 0) | (np.diff(self.ratings[self.best_first], prepend=0) != 0)
        level = np.cumsum(new_level) - 1
        higher, lower = np.empty(len(level)), np.empty(len(level))
        ahead = self.places - places_in_runs(new_level)
        higher[self.best_first] = ahead
        lower[self.best_first] = (
            np.bincount(self.users)[self.users] - ahead - np.bincount(level)[level]
        )
        return higher, lower, self.per_user(higher)

    def ndpm(self, lists: Lists, rows: np.ndarray) -> np.ndarray:
        """The system ranks its list above all other holdout items, and ties those."""
        higher, lower, pairs = self.preferences
        listed = rows != NONE
        contradicted, decided = (
            np.where(listed, higher[rows], 0).sum(axis=1),
            np.where(listed, higher[rows] + lower[rows], 0).sum(axis=1),
        )
        # Pairs of two listed items were counted from both ends, and may be in the right order.
        several = np.flatnonzero(listed.sum(axis=1) > 1)
        ratings = np.where(listed[several], self.ratings[rows[several]], np.nan)
        for place in range(1, self.options.k):
            above, below = (
                ratings[:, :place] > ratings[:, [place]],
                ratings[:, :place] < ratings[:, [place]],
            )
            contradicted[several] -= above.sum(axis=1)
            decided[several] -= (above | below).sum(axis=1)
        return ratio(contradicted + (pairs[lists.users] - decided) / 2, pairs[lists.users])

    def curves(self, lists: Lists) -> pd.DataFrame:
        """Precision, recall and false positive rate at each list length, averaged over lists."""
        wanted = self.relevant_per_user[lists.users]
        judged = wanted > 0
        if not judged.any():
            return pd.DataFrame()
        hits, wanted = self.hits(lists)[judged].cumsum(axis=1), wanted[judged, None]
        misses = lists.filled[judged].cumsum(axis=1) - hits
        rates = {
            "precision": hits / self.ranks,
            "recall": hits / wanted,
            "false_positive_rate": misses / np.maximum(self.coded.catalogue_size - wanted, 1),
        }
        return pd.DataFrame(
            {"k": self.ranks, **{name: values.mean(axis=0) for name, values in rates.items()}}
        )

    def prediction_errors(self, predictions: pd.DataFrame) -> dict[str, tuple[float, int]]:
        """Errors are pooled over all predicted ratings; AUC is averaged over people.

        Each value comes with its n.
        """
        users, items = self.coded.pairs(predictions)
        rows, predicted = self.rows(users, items), predictions["prediction"].to_numpy(float)
        usable = (rows != NONE) & (users != NONE) & ~np.isnan(predicted)
        rows, predicted = rows[usable], predicted[usable]
        found = {"prediction_coverage": (len(rows) / len(self.keys), len(self.keys))}
        if not len(rows):
            return found
        errors, span = predicted - self.ratings[rows], np.ptp(self.ratings) or np.nan
        rmse, mae = np.sqrt(np.mean(errors**2)), np.abs(errors).mean()
        found |= {
            name: (value, len(rows))
            for name, value in {
                "rmse": rmse,
                "mae": mae,
                "nrmse": rmse / span,
                "nmae": mae / span,
            }.items()
        }
        users, good = self.users[rows], self.relevant[rows]
        ranks = pd.Series(predicted).groupby(users).rank().to_numpy()
        positives, negatives = np.bincount(users, good), np.bincount(users, ~good)
        auc = pd.Series(
            ratio(
                np.bincount(users, ranks * good) - positives * (positives + 1) / 2,
                positives * negatives,
            )
        )
        return found | {"auc": (auc.mean(), int(auc.count()))}
