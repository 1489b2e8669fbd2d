"""Regressions in the form that fits the design, always with algorithm and position effects."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np

from analysis.stats.comparisons import Rows, Scored, weighted_sd, with_holm
from analysis.stats.jackknife import ROUNDING, Fit, figure, nothing, regress
from analysis.stats.scoring import Ratings
from analysis.stats.side_by_side import sum_to_zero
from analysis.stats.weighting import Weights, kish


def independent_columns(z: np.ndarray) -> list[int]:
    """Each column that the ones before it do not already explain."""
    products, kept = z.T @ z, list[int]()
    for column in range(z.shape[1]):
        explained = products[column, kept] @ np.linalg.solve(
            products[np.ix_(kept, kept)], products[kept, column]
        )
        if products[column, column] - explained > 100 * ROUNDING * max(
            products[column, column], ROUNDING
        ):
            kept.append(column)
    return kept


def design_effects(ratings: Ratings, positions: bool) -> np.ndarray:
    arms = len(ratings.algorithms)
    if ratings.left is None:
        algorithm = np.eye(arms)[ratings.arm]
    else:
        algorithm = sum_to_zero(arms)[ratings.arm] - sum_to_zero(arms)[ratings.left]
    position = (
        ratings.position[:, None] == np.unique(ratings.position)[1:]
        if positions
        else np.empty((len(algorithm), 0))
    )
    return np.hstack([np.ones((len(algorithm), 1)), algorithm, position])


def informants(z: np.ndarray, person: np.ndarray, weights: Weights, columns: int) -> np.ndarray:
    """The effective number of people behind each of the last slopes, after Bell and McCaffrey's
    degrees of freedom.

    A predictor that is mostly zero, as hits are, rests on the few people for whom it is not.
    """
    weighted = z * weights.a[person, None]
    influence = weighted @ np.linalg.pinv(weighted.T @ z, hermitian=True)[:, -columns:]
    return np.array([kish(np.bincount(person, column**2)) for column in influence.T])


def associate(
    ratings: Ratings,
    y: np.ndarray,
    x: np.ndarray,
    weights: Weights,
    positions: bool = True,
    skewed: bool = False,
) -> Fit:
    """The coefficients of the columns of `x`; NaN for a column that the design or the earlier ones
    fully explain.
    """
    table = np.column_stack([design_effects(ratings, positions), x, y])
    complete = ~np.isnan(table).any(axis=1) & (weights.a[ratings.person] > 0)
    table, person = table[complete], ratings.person[complete]
    result = nothing(ratings.people, x.shape[1])
    if ratings.within and not ratings.paired:
        _people, firsts, counts = np.unique(person, return_index=True, return_counts=True)
        if len(person):
            table = table - np.repeat(
                np.add.reduceat(table, firsts) / counts[:, None], counts, axis=0
            )
        several = np.repeat(
            counts > 1, counts
        )  # one list alone says nothing about differences within a person
        table, person = table[several], person[several]
    kept = independent_columns(table[:, :-1])
    first = table.shape[1] - 1 - x.shape[1]
    if wanted := [column - first for column in kept if column >= first]:
        fit = regress(weights, person, table[:, kept], table[:, -1])[-len(wanted) :]
        result.theta[wanted], result.delta[:, wanted] = fit.theta, fit.delta
        result.n[wanted], result.n_eff[wanted] = fit.n, fit.n_eff
        if skewed:
            result.n_eff[wanted] = np.minimum(
                fit.n_eff, informants(table[:, kept], person, weights, len(wanted))
            )
    return result


def drivers(
    ratings: Ratings, outcome: str, scored: Mapping[str, Scored], weights: Weights
) -> tuple[Rows, Rows]:
    """The outcome's regression on the other constructs, and the part of each gap that goes with
    each of them.
    """
    others = [construct for construct in ratings.constructs if construct != outcome]
    fit = associate(
        ratings,
        ratings.scores[outcome],
        np.column_stack([ratings.scores[c] for c in others]),
        weights,
    )
    slopes = with_holm(
        [
            {"construct": name, "n": int(fit.n[k]), **vars(fit.one(k))}
            for k, name in enumerate(others)
        ]
    )
    parts = []
    for a, b in combinations(range(len(ratings.algorithms)), 2):
        whole = scored[outcome].fit.theta[a] - scored[outcome].fit.theta[b]
        for k, construct in enumerate(others):
            own = scored[construct].fit
            gap, change = own.theta[a] - own.theta[b], own.delta[:, a] - own.delta[:, b]
            variance = fit.variance(
                fit.theta[k] * change + gap * fit.delta[:, k]
            )  # of a product, to first order
            part = figure(
                fit.theta[k] * gap, variance, min(fit.n_eff[k], own.n_eff[a], own.n_eff[b])
            )
            parts.append(
                {
                    "a": ratings.algorithms[a],
                    "b": ratings.algorithms[b],
                    "construct": construct,
                    "gap": whole,
                    **vars(part),
                }
            )
    return slopes, parts


def order_effects(ratings: Ratings, y: np.ndarray, weights: Weights) -> Rows:
    """How a list scores at each later position, against the first."""
    later = np.unique(ratings.position)[1:]
    fit = associate(ratings, y, ratings.position[:, None] == later, weights, positions=False)
    return with_holm(
        [{"position": int(position), **vars(fit.one(k))} for k, position in enumerate(later)]
    )


def standardised_slope(
    ratings: Ratings, y: np.ndarray, x: np.ndarray, weights: Weights
) -> dict[str, float]:
    """Points of the construct per standard deviation of a list measure."""
    spread = weighted_sd(x, weights.a[ratings.person])
    fit = associate(
        ratings, y, (x / (spread if spread > ROUNDING else np.nan))[:, None], weights, skewed=True
    )
    return {"n": int(fit.n[0]), **vars(fit.one(0))}
