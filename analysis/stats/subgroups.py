"""Scores within subgroups, and whether the difference between algorithms differs by group."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from analysis.stats.comparisons import Rows, difference_rows, labelled, score, score_rows
from analysis.stats.jackknife import FEWEST_EFFECTIVE, ROUNDING, Fit
from analysis.stats.scoring import Ratings
from analysis.stats.weighting import Weights
from panels.sampling import in_order


@dataclass(frozen=True)
class Subgroups:
    scores: Rows
    differences: Rows
    test: dict[str, float]


def interaction_test(fits: list[Fit]) -> dict[str, float]:
    """A Wald F test that every group has the same gaps between algorithms. Groups too small for an interval sit out."""
    fits = [fit for fit in fits if fit.n_eff.min() >= FEWEST_EFFECTIVE and not np.isnan(fit.delta).any()]
    untestable = {"groups": len(fits), "f": np.nan, "df1": np.nan, "df2": np.nan, "p": np.nan}
    if len(fits) < 2 or len(fits[0].theta) < 2:
        return untestable
    gaps = [(fit.theta[1:] - fit.theta[0], fit.delta[:, 1:] - fit.delta[:, :1]) for fit in fits]
    estimate = np.concatenate([gap - gaps[0][0] for gap, _delta in gaps[1:]])
    delta = np.hstack([delta - gaps[0][1] for _gap, delta in gaps[1:]])
    covariance = delta.T @ delta * (len(delta) - 1) / len(delta)
    if np.linalg.eigvalsh(covariance).min() <= ROUNDING * max(covariance.max(), ROUNDING):
        return untestable
    df1, df2 = len(estimate), min(fit.n_eff.min() for fit in fits) - 1
    f = estimate @ np.linalg.solve(covariance, estimate) / df1
    return {"groups": len(fits), "f": f, "df1": df1, "df2": df2, "p": special.fdtrc(df1, df2, f)}


def by_subgroup(ratings: Ratings, y: np.ndarray, weights: Weights, groups: pd.Series) -> Subgroups:
    """Everyone keeps their row and weight; outside a group they only have no score."""
    scores, differences, fits = [], [], []
    for group in in_order(set(groups.unique()) - {""}):
        scored = score(ratings, np.where((groups == group).to_numpy()[ratings.person], y, np.nan), weights)
        scores += labelled(score_rows(scored.fit, ratings.algorithms), group=group)
        differences += labelled(difference_rows(scored, ratings.algorithms), group=group)
        fits.append(scored.fit)
    return Subgroups(scores, differences, interaction_test(fits))
