"""Scores within subgroups, and whether the difference between algorithms differs by group."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.stats.comparisons import NO_ENDS, Ends, Rows, difference_rows, labelled, score_rows
from analysis.stats.designs import score
from analysis.stats.jackknife import UNTESTABLE, Fit, wald_test
from analysis.stats.scoring import Ratings
from analysis.stats.weighting import FEWEST_EFFECTIVE, Weights
from panels.sampling import in_order


@dataclass(frozen=True)
class Subgroups:
    scores: Rows
    differences: Rows
    test: dict[str, float]


def interaction_test(fits: list[Fit]) -> dict[str, float]:
    """A Wald F test that every group has the same gaps between algorithms.

    Groups too small for an interval sit out.
    """
    fits = [
        fit for fit in fits if fit.n_eff.min() >= FEWEST_EFFECTIVE and not np.isnan(fit.delta).any()
    ]
    if len(fits) < 2:
        return {"groups": len(fits), **UNTESTABLE}
    gaps = [(fit.theta[1:] - fit.theta[0], fit.delta[:, 1:] - fit.delta[:, :1]) for fit in fits]
    estimate = np.concatenate([gap - gaps[0][0] for gap, _delta in gaps[1:]])
    delta = np.hstack([delta - gaps[0][1] for _gap, delta in gaps[1:]])
    return {
        "groups": len(fits),
        **wald_test(estimate, delta, min(fit.n_eff.min() for fit in fits) - 1),
    }


def by_subgroup(
    ratings: Ratings,
    y: np.ndarray,
    weights: Weights,
    groups: pd.Series,
    ends: Ends = NO_ENDS,
    alpha: float | None = None,
) -> Subgroups:
    """Everyone keeps their row and weight; outside a group they only have no score."""
    scores, differences, fits = [], [], []
    for group in in_order(set(groups.unique()) - {""}):
        scored = score(
            ratings,
            np.where((groups == group).to_numpy()[ratings.person], y, np.nan),
            weights,
            ends,
        )
        scores += labelled(score_rows(scored, ratings.algorithms), group=group)
        differences += labelled(difference_rows(scored, ratings.algorithms, alpha), group=group)
        fits.append(scored.fit)
    return Subgroups(scores, differences, interaction_test(fits))
