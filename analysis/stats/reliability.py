"""How well the questions measure: each scale, each question, and the overlap of constructs."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from analysis.stats import validity
from analysis.stats.scoring import Ratings
from analysis.stats.weighting import Weights

FEWEST_ROWS = 3
NEGLIGIBLE = 1e-12
POOLED = ""  # in place of an algorithm's name
# An item is suspect if it correlates with the rest this many standard errors below 0.
SUSPECT_BELOW = 2


@dataclass(frozen=True)
class Reliability:
    construct: str
    algorithm: str  # or POOLED
    items: int
    alpha: float
    floor: float  # the weighted share of scores at the bottom of the scale
    ceiling: float  # and at the top
    omega: float = np.nan  # this and the next are only pooled
    ave: float = np.nan


@dataclass(frozen=True)
class ItemRest:
    construct: str
    question: str
    r: float
    suspect: bool  # its key, if turned, would make it agree with the rest
    loading: float


@dataclass(frozen=True)
class Correlation:
    """Between the scores of constructs a and b."""

    a: str
    b: str
    r: float
    htmt: float


def covariance_of(
    columns: np.ndarray, weights: np.ndarray, condition: np.ndarray | None = None
) -> np.ndarray:
    """The weighted covariance matrix of the complete rows, centred within each condition.

    Uncentred, a gap between algorithms would pass for agreement between items. The divisor is
    the sum of the weights; it cancels in everything that uses the matrix.
    """
    complete = ~np.isnan(columns).any(axis=1) & (weights > 0)
    if complete.sum() < FEWEST_ROWS:
        size = columns.shape[1]
        return np.full((size, size), np.nan)
    # Each variable is a row here, less its first value, so that a constant is exactly 0.
    variables = columns.T - columns[complete.argmax(), :, None]
    if not complete.all():
        variables[:, ~complete] = 0
        weights = np.where(complete, weights, 0)
    weighted = variables * weights
    if condition is None:
        totals = weighted.sum(axis=1, keepdims=True)
        sizes = weights.sum(keepdims=True)
    else:
        totals = np.array([np.bincount(condition, variable) for variable in weighted])
        sizes = np.bincount(condition, weights)
    means = totals / np.where(sizes > 0, sizes, 1)
    return (weighted @ variables.T - means @ totals.T) / sizes.sum()


def ratio(numerator: float, denominator: float) -> float:
    """NaN where there is nothing to divide by."""
    return float(numerator / denominator) if denominator > NEGLIGIBLE else np.nan


def cronbach_alpha(items: np.ndarray, weights: np.ndarray, condition: np.ndarray) -> float:
    """Cronbach's (1951) alpha = k / (k - 1) * (1 - trace(S) / sum(S)).

    S is the covariance matrix of the k items. One item has no alpha.
    """
    k = items.shape[1]
    covariance = covariance_of(items, weights, condition)
    return ratio(k, k - 1) * (1 - ratio(np.trace(covariance), covariance.sum()))


def correlation(x: np.ndarray, y: np.ndarray, weights: np.ndarray) -> float:
    """Pearson's r = S_xy / sqrt(S_xx S_yy), weighted."""
    covariance = covariance_of(np.array([x, y]).T, weights)
    return ratio(covariance[0, 1], np.sqrt(covariance[0, 0] * covariance[1, 1]))


def item_rest_correlation(covariance: np.ndarray, with_rest: float, k: int) -> float:
    """Item k's correlation with the sum of the other items.

        r = c / sqrt(S_kk (sum(S) - 2 c - S_kk))

    c is `with_rest`, its covariance with that sum: row k of S, added up without S_kk.
    """
    own_variance = covariance[k, k]
    rest_variance = covariance.sum() - 2 * with_rest - own_variance
    return ratio(with_rest, np.sqrt(max(own_variance * rest_variance, 0)))


def reliabilities(ratings: Ratings, weights: Weights) -> list[Reliability]:
    """For each construct: pooled and then, unless side by side, per algorithm."""
    results = []
    for scale in pooled(ratings, weights):
        results.append(scale)
        for k, algorithm in enumerate([] if ratings.paired else ratings.algorithms):
            results.append(
                reliability_in(
                    np.flatnonzero(ratings.arm == k), ratings, weights, scale.construct, algorithm
                )
            )
    return results


def pooled(ratings: Ratings, weights: Weights) -> list[Reliability]:
    a = weights.a[ratings.person]
    results = []
    for construct in ratings.constructs:
        factor = validity.one_factor(covariance_of(ratings.items(construct), a, ratings.condition))
        scale = reliability_in(slice(None), ratings, weights, construct, POOLED)
        results.append(replace(scale, omega=factor.omega, ave=factor.ave))
    return results


def reliability_in(
    rows: np.ndarray | slice, ratings: Ratings, weights: Weights, construct: str, algorithm: str
) -> Reliability:
    a = weights.a[ratings.person[rows]]
    items = ratings.items(construct).T[:, rows].T
    scores = ratings.scores[construct][rows]
    low, high = ratings.scale(construct)
    total = a[~np.isnan(scores)].sum()
    return Reliability(
        construct=construct,
        algorithm=algorithm,
        items=items.shape[1],
        alpha=cronbach_alpha(items, a, ratings.condition[rows]),
        floor=ratio(a[scores <= low].sum(), total),
        ceiling=ratio(a[scores >= high].sum(), total),
    )


def item_rests(ratings: Ratings, weights: Weights) -> list[ItemRest]:
    """How each question agrees with the others of its construct."""
    a = weights.a[ratings.person]
    people = int(np.count_nonzero(np.bincount(ratings.person)))
    # Around 0, a correlation has a standard error of about 1 / sqrt(n).
    clearly_negative = -SUSPECT_BELOW / np.sqrt(max(people, 1))
    results = []
    for construct in ratings.constructs:
        covariance = covariance_of(ratings.items(construct), a, ratings.condition)
        with_rest = covariance.sum(axis=1) - np.diag(covariance)
        loadings = validity.one_factor(covariance).loadings
        for k, question in enumerate(ratings.questions_of(construct)["question"]):
            r = item_rest_correlation(covariance, with_rest[k], k)
            # One wrong key pulls its neighbours' correlations down too, so only the worst is named.
            is_worst = with_rest[k] <= with_rest.min() + NEGLIGIBLE
            suspect = bool(r < clearly_negative and is_worst)
            results.append(ItemRest(construct, question, r, suspect, loadings[k]))
    return results


def construct_correlations(ratings: Ratings, weights: Weights) -> list[Correlation]:
    a = weights.a[ratings.person]
    scores = ratings.scores
    items = {construct: ratings.items(construct) for construct in ratings.constructs}
    results = []
    for first, second in combinations(ratings.constructs, 2):
        covariance = covariance_of(np.hstack([items[first], items[second]]), a, ratings.condition)
        htmt = validity.htmt(covariance, items[first].shape[1])
        results.append(
            Correlation(first, second, correlation(scores[first], scores[second], a), htmt)
        )
    return results


def correlation_between_algorithms(ratings: Ratings, y: np.ndarray, weights: Weights) -> float:
    """How alike one person's scores for different algorithms are: the mean r over all pairs."""
    by_algorithm = ratings.by_person_and_algorithm(y).T
    correlations = []
    for k, scores in enumerate(by_algorithm):
        for earlier in by_algorithm[:k]:
            correlations.append(correlation(scores, earlier, weights.a))
    return pd.Series(correlations).mean()  # which skips the pairs that have none
