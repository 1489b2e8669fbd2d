"""How well the questions measure: alpha, item-rest correlations, overlap of constructs, and the
answers' spread.
"""

from itertools import combinations

import numpy as np
import pandas as pd

from analysis.stats.comparisons import Rows
from analysis.stats.scoring import Ratings
from analysis.stats.weighting import Weights

FEWEST_ROWS = 3


def covariance(
    columns: np.ndarray, weights: np.ndarray, condition: np.ndarray | None = None
) -> np.ndarray:
    """Of the complete rows, centred within each condition.

    The divisor cancels in everything that uses it.
    """
    complete = ~np.isnan(columns).any(axis=1) & (weights > 0)
    if complete.sum() < FEWEST_ROWS:
        return np.full((columns.shape[1],) * 2, np.nan)
    columns, weights = columns[complete], weights[complete]
    if condition is not None:
        group = pd.factorize(condition[complete])[0]
        totals = np.column_stack([np.bincount(group, weights * column) for column in columns.T])
        columns = columns - (totals / np.bincount(group, weights)[:, None])[group]
    return np.atleast_2d(np.cov(columns, rowvar=False, aweights=weights, ddof=0))


def ratio(top: float, bottom: float) -> float:
    return float(top / bottom) if bottom > 1e-12 else np.nan


def alpha(items: np.ndarray, weights: np.ndarray, condition: np.ndarray) -> float:
    """Cronbach's. Uncentred, a gap between algorithms would pass for agreement between items."""
    count, spread = items.shape[1], covariance(items, weights, condition)
    return ratio(count, count - 1) * (1 - ratio(np.trace(spread), spread.sum()))


def correlation(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> float:
    spread = covariance(np.column_stack([x, y]), weights)
    return ratio(spread[0, 1], np.sqrt(spread[0, 0] * spread[1, 1]))


def alphas(ratings: Ratings, weights: Weights) -> Rows:
    """Per construct: pooled (no algorithm), then per algorithm, with the share of scores at each
    end of the scale.
    """
    a, rows = weights.a[ratings.person], []
    subsets = {"": a >= 0} | (
        {}
        if ratings.paired
        else {name: ratings.arm == k for k, name in enumerate(ratings.algorithms)}
    )
    for construct in ratings.constructs:
        items, scores, (low, high) = (
            ratings.items(construct),
            ratings.scores[construct],
            ratings.scale(construct),
        )
        for algorithm, chosen in subsets.items():
            total = a[chosen & ~np.isnan(scores)].sum()
            ends = {
                "floor": ratio(a[chosen & (scores <= low)].sum(), total),
                "ceiling": ratio(a[chosen & (scores >= high)].sum(), total),
            }
            rows.append(
                {
                    "construct": construct,
                    "algorithm": algorithm,
                    "items": items.shape[1],
                    "alpha": alpha(items[chosen], a[chosen], ratings.condition[chosen]),
                    **ends,
                }
            )
    return rows


def item_rest(ratings: Ratings, weights: Weights) -> Rows:
    """`suspect` marks an item whose key, if turned, would make it agree with the rest."""
    a, rows = weights.a[ratings.person], []
    for construct in ratings.constructs:
        items = ratings.items(construct)
        codes = ratings.questions.loc[ratings.questions["construct"] == construct, "question"]
        spread, people = covariance(items, a, ratings.condition), len(np.unique(ratings.person))
        with_rest = spread.sum(axis=1) - np.diag(spread)
        for k, code in enumerate(codes):
            r = ratio(
                with_rest[k],
                np.sqrt(max(spread[k, k] * (spread.sum() - 2 * with_rest[k] - spread[k, k]), 0)),
            )
            # One wrong key pulls its neighbours' correlations down too, so only the worst is named.
            suspect = bool(
                r < -2 / np.sqrt(max(people, 1)) and with_rest[k] <= with_rest.min() + 1e-12
            )
            rows.append(
                {"construct": construct, "question": code, "item_rest": r, "suspect": suspect}
            )
    return rows


def correlations(ratings: Ratings, weights: Weights) -> Rows:
    a = weights.a[ratings.person]
    return [
        {"a": x, "b": y, "r": correlation(ratings.scores[x], ratings.scores[y], a)}
        for x, y in combinations(ratings.constructs, 2)
    ]


def distributions(ratings: Ratings, weights: Weights) -> Rows:
    """Weighted shares of each answer as given.

    Side by side, per pair, turned so that low favours `algorithm`.
    """
    a, arms, rows = weights.a[ratings.person], len(ratings.algorithms), []
    left = ratings.arm if ratings.left is None else ratings.left
    group = np.minimum(left, ratings.arm) * arms + np.maximum(left, ratings.arm)
    for column, question in enumerate(ratings.questions.to_dict("records")):
        low, points = int(question["min"]), int(question["max"] - question["min"]) + 1
        step = ratings.values[:, column] - low
        there = ~np.isnan(step)
        if points > 11 or (step[there] % 1).any():
            continue  # a slider has no bars
        step = np.where(left > ratings.arm, points - 1 - step, step)[there].astype(int)
        totals = np.bincount(group[there] * points + step, a[there], arms * arms * points).reshape(
            -1, points
        )
        for index in np.flatnonzero(totals.sum(axis=1)).tolist():
            names = {
                "algorithm": ratings.algorithms[index // arms],
                "against": ratings.algorithms[index % arms] if ratings.paired else "",
            }
            shares = totals[index] / totals[index].sum()
            rows += [
                {"question": question["question"], **names, "value": low + k, "share": share}
                for k, share in enumerate(shares)
            ]
    return rows
