"""Regressions in the form that fits the design, with algorithm and position held fixed.

Within subjects they are centred within the person. Side by side they are on right minus left.
Between subjects they run across people. They show associations, not causes.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from typing import TypedDict

import numpy as np

from analysis.stats.descriptives import kish, weighted_sd
from analysis.stats.figures import Figure
from analysis.stats.jackknife import Fit, regress
from analysis.stats.scoring import Ratings
from analysis.stats.side_by_side import sum_to_zero
from analysis.stats.significance import holm
from analysis.stats.thresholds import ROUNDING
from analysis.stats.weighting import Weights

# A column is kept if the earlier ones leave more than this share of its sum of squares.
LEAST_UNEXPLAINED = 100 * ROUNDING


@dataclass(frozen=True)
class OrderEffect:
    """How a list scores at a later position, against the first."""

    position: int
    figure: Figure
    p_holm: float


class StandardisedSlope(TypedDict):
    n: int
    estimate: float
    se: float
    df: float
    low: float
    high: float
    p: float


@dataclass(frozen=True)
class Link:
    """How a construct goes with an offline measure of the lists."""

    measure: str
    construct: str
    slope: StandardisedSlope
    p_holm: float


def associate(
    ratings: Ratings,
    y: np.ndarray,
    x: np.ndarray,
    weights: Weights,
    hold_position: bool = True,
    skewed: bool = False,
) -> Fit:
    """The slopes of `y` on the columns of `x`; both have a row per row of `ratings`.

    A slope is NaN if the design and the earlier columns fully explain its column. If `x` is
    `skewed`, a slope's n_eff counts only the people who inform it.
    """
    fixed = fixed_effects(ratings, hold_position)
    table = np.vstack([fixed, x.T, y]).T  # stored a column at a time
    usable = ~np.isnan(table).any(axis=1) & (weights.a[ratings.person] > 0)
    if not usable.all():
        table = table.T.compress(usable, axis=1).T
    person = ratings.person[usable]
    if ratings.within and not ratings.paired:
        table, person = centred_within_person(table, person)

    slopes = Fit.empty(ratings.people, x.shape[1])
    kept = independent_columns(table[:, :-1])
    first_of_x = len(fixed)
    estimable = [column - first_of_x for column in kept if column >= first_of_x]
    if not estimable:
        return slopes
    z = table[:, kept]
    coefficients = regress(weights, person, z, table[:, -1])
    of_x = coefficients[-len(estimable) :]
    n_eff = of_x.n_eff
    if skewed:
        n_eff = np.minimum(n_eff, informants(z, person, weights, len(estimable)))
    slopes.theta[estimable] = of_x.theta
    slopes.delta[:, estimable] = of_x.delta
    slopes.n[estimable] = of_x.n
    slopes.n_eff[estimable] = n_eff
    return slopes


def fixed_effects(ratings: Ratings, hold_position: bool) -> np.ndarray:
    """A row for a constant, then for the algorithms and the positions. Some may be redundant."""
    arms = len(ratings.algorithms)
    effects = [np.ones((1, len(ratings.arm)), bool)]
    if ratings.left is None:
        effects.append(np.arange(arms)[:, None] == ratings.arm)
    else:
        contrasts = sum_to_zero(arms)
        effects.append((contrasts[ratings.arm] - contrasts[ratings.left]).T)
    if hold_position:
        effects.append(ratings.later_positions[:, None] == ratings.position)
    return np.vstack(effects)


def centred_within_person(table: np.ndarray, person: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows less their person's mean, and whose they are.

    People with one row are left out: one list says nothing about differences within a person.
    """
    if not len(person):
        return table, person
    row_counts = np.bincount(person)[person]
    own_totals = np.array([np.bincount(person, column)[person] for column in table.T]).T
    centred = table - own_totals / row_counts[:, None]
    has_several = row_counts > 1
    if has_several.all():
        return centred, person
    return centred[has_several], person[has_several]


def independent_columns(z: np.ndarray) -> list[int]:
    """Each column that the ones before it do not already explain.

    Of a column c's sum of squares c'c, the kept columns K explain c'K (K'K)^-1 K'c.
    """
    products = z.T @ z
    kept: list[int] = []
    for column in range(z.shape[1]):
        total = products[column, column]
        coefficients = np.linalg.solve(products[np.ix_(kept, kept)], products[kept, column])
        explained = products[column, kept] @ coefficients
        if total - explained > LEAST_UNEXPLAINED * max(total, ROUNDING):
            kept.append(column)
    return kept


def informants(z: np.ndarray, person: np.ndarray, weights: Weights, slopes: int) -> np.ndarray:
    """The effective number of people behind each of the last `slopes` columns of `z`.

    A predictor that is mostly zero, as hits are, rests on the few people for whom it is not.
    A slope is sum(h y), where the influence h is a column of a z A^-1. So a person adds to its
    variance in proportion to their sum of h^2, and this is Kish's effective n of those sums,
    after Bell and McCaffrey's (2002) degrees of freedom.
    """
    weighted_z = z * weights.a[person, None]
    inverse = np.linalg.pinv(weighted_z.T @ z, hermitian=True)
    influence = weighted_z @ inverse[:, -slopes:]
    return np.array([kish(np.bincount(person, h**2)) for h in influence.T])


def order_effects(ratings: Ratings, y: np.ndarray, weights: Weights) -> list[OrderEffect]:
    """Regress on a dummy for each position but the first. The positions are one family."""
    positions = ratings.later_positions
    dummies = ratings.position[:, None] == positions
    fit = associate(ratings, y, dummies, weights, hold_position=False)
    figures = [fit.one(k) for k in range(len(positions))]
    p_holm = holm([figure.p for figure in figures])
    return [
        OrderEffect(int(position), figures[k], p_holm[k]) for k, position in enumerate(positions)
    ]


def links(ratings: Ratings, measures: Mapping[str, np.ndarray], weights: Weights) -> list[Link]:
    """Every pair of a measure and a construct, as one family."""
    pairs = list(product(measures, ratings.constructs))
    slopes = [
        standardised_slope(ratings, ratings.scores[construct], measures[measure], weights)
        for measure, construct in pairs
    ]
    p_holm = holm([slope["p"] for slope in slopes])
    return [
        Link(measure, construct, slopes[k], p_holm[k])
        for k, (measure, construct) in enumerate(pairs)
    ]


def standardised_slope(
    ratings: Ratings, y: np.ndarray, x: np.ndarray, weights: Weights
) -> StandardisedSlope:
    """Points of a construct `y` per standard deviation of a list measure `x`."""
    sd = weighted_sd(x, weights.a[ratings.person])
    unit = sd if sd > ROUNDING else np.nan  # a measure that does not vary has no slope
    fit = associate(ratings, y, (x / unit)[:, None], weights, skewed=True)
    slope = fit.one(0)
    return StandardisedSlope(
        n=int(fit.n[0]),
        estimate=slope.estimate,
        se=slope.se,
        df=slope.df,
        low=slope.low,
        high=slope.high,
        p=slope.p,
    )
