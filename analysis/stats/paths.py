"""A path model: each outcome's slopes, and the parts of a gap that go through other constructs.

Of a gap between two conditions in some construct, the direct part is what its predictors' gaps do
not account for. A path is the direct gap in its first construct times the slopes along it, so an
outcome's paths and its direct part add up to its whole gap. All of this is association.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise

import numpy as np
from scipy import special

from analysis.stats.associations import associate
from analysis.stats.figures import UPPER_QUANTILE, Figure, usual_t
from analysis.stats.jackknife import Fit
from analysis.stats.scored import Scored
from analysis.stats.scoring import Ratings
from analysis.stats.significance import holm
from analysis.stats.thresholds import ROUNDING, enough_for_interval
from analysis.stats.weighting import Weights
from surveys.path_model import Model, constructs_in, routes_to

DRAWS = 20_000
SEED = 1


@dataclass(frozen=True)
class Slope:
    """Points of the outcome per point of a construct, with its other predictors held fixed."""

    outcome: str
    construct: str
    n: int
    figure: Figure
    p_holm: float


@dataclass(frozen=True)
class Path:
    """The part of the outcome's gap, a minus b, that goes through these constructs."""

    a: str
    b: str
    via: Sequence[str]  # none for the direct part
    outcome: str
    figure: Figure


@dataclass(frozen=True)
class PathModel:
    slopes: list[Slope]
    paths: list[Path]


def fit_model(
    ratings: Ratings, model: Model, scored: Mapping[str, Scored], weights: Weights
) -> PathModel:
    regressions = {}
    slopes: list[Slope] = []
    for outcome, predictors in model.items():
        x = np.column_stack([ratings.scores[construct] for construct in predictors])
        regressions[outcome] = associate(ratings, ratings.scores[outcome], x, weights)
        slopes += slopes_in(regressions[outcome], outcome, predictors)
    paths = paths_of(model, ratings.algorithms, scored, regressions)
    return PathModel(slopes, [path for path in paths if not np.isnan(path.figure.estimate)])


def slopes_in(fit: Fit, outcome: str, predictors: Sequence[str]) -> Iterator[Slope]:
    figures = [fit.one(k) for k in range(len(predictors))]
    p_holm = holm([figure.p for figure in figures])
    for k, construct in enumerate(predictors):
        yield Slope(outcome, construct, int(fit.n[k]), figures[k], p_holm[k])


def paths_of(
    model: Model,
    names: Sequence[str],
    scored: Mapping[str, Scored],
    regressions: Mapping[str, Fit],
) -> Iterator[Path]:
    constructs = constructs_in(model)
    scores = [scored[construct].fit for construct in constructs]
    drawn = draws_of([*scores, *(regressions[outcome] for outcome in model)])
    score_draws = dict(zip(constructs, drawn[: len(scores)], strict=True))
    slope_draws = {
        outcome: dict(zip(model[outcome], rows, strict=True))
        for outcome, rows in zip(model, drawn[len(scores) :], strict=True)
    }

    for a, b in combinations(range(len(names)), 2):
        if not scored[constructs[0]].comparable(a, b):
            continue
        whole = {construct: draws[a] - draws[b] for construct, draws in score_draws.items()}
        direct = dict(whole)
        for outcome, slopes in slope_draws.items():
            # A predictor that has no slope, as when it does not vary, accounts for nothing.
            parts = [row * whole[name] for name, row in slopes.items() if not np.isnan(row[0])]
            direct[outcome] = whole[outcome] - sum(parts)
        for outcome in model:
            of_slopes = regressions[outcome].n_eff[~np.isnan(regressions[outcome].theta)]
            n_eff = min(*scored[outcome].fit.n_eff[[a, b]], *of_slopes)
            for via in [*routes_to(outcome, model), []]:
                route = [*via, outcome]
                draws = direct[route[0]]
                for start, end in pairwise(route):
                    draws = draws * slope_draws[end][start]
                yield Path(names[a], names[b], via, outcome, figure_of(draws, n_eff))


def draws_of(fits: Sequence[Fit]) -> list[np.ndarray]:
    """For each fit, a row per estimate: the estimate itself, then draws around it.

    They are normal, with the covariance of the stacked delta. One with no variance has NaN draws.
    """
    people = len(fits[0].delta)
    blocks = [[one.delta.T @ other.delta for other in fits] for one in fits]
    covariance = np.block(blocks) * (people - 1) / people
    values, vectors = np.linalg.eigh(np.nan_to_num(covariance))
    # The symmetric root, which a rounding error cannot turn round as it can an eigenvector.
    root = vectors * np.sqrt(values.clip(min=0)) @ vectors.T
    errors = root @ np.random.default_rng(SEED).standard_normal((len(root), 1 + DRAWS))
    errors[np.isnan(np.diag(covariance))] = np.nan
    errors[:, 0] = 0
    theta = np.concatenate([fit.theta for fit in fits])
    ends = np.cumsum([len(fit.theta) for fit in fits])
    return np.split(theta[:, None] + errors, ends[:-1])


def figure_of(row: np.ndarray, n_eff: float) -> Figure:
    """A product is skewed, so its limits are quantiles of the draws, widened as t widens z."""
    estimate = float(row[0])
    draws = row[1:]
    se = float(draws.std())
    if not (se > np.sqrt(ROUNDING) and enough_for_interval(n_eff)):
        return Figure(estimate)
    df = n_eff - 1
    widening = usual_t(df) / special.ndtri(UPPER_QUANTILE)
    quantiles = np.quantile(draws, [1 - UPPER_QUANTILE, UPPER_QUANTILE])
    low, high = estimate + widening * (quantiles - estimate)
    return Figure(estimate, se, df, float(low), float(high))
