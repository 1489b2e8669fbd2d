"""Scores within subgroups, and whether the gaps between algorithms differ by group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from analysis.stats.comparisons import Difference, Score, differences_of, scores_of
from analysis.stats.designs import score
from analysis.stats.figures import Limits
from analysis.stats.jackknife import Fit
from analysis.stats.scored import NO_ENDS
from analysis.stats.scoring import Ratings
from analysis.stats.significance import FTest, holm, wald_test
from analysis.stats.thresholds import enough_for_interval
from analysis.stats.weighting import Weights
from panels.sampling import in_order


@dataclass(frozen=True)
class Subgroup:
    name: str
    scores: list[Score]
    differences: list[Difference]


@dataclass(frozen=True)
class Breakdown:
    """One construct, split by one attribute."""

    attribute: str
    groups: list[Subgroup]
    groups_tested: int  # those too small for an interval sit out
    test: FTest
    p_holm: float = np.nan  # over all the attributes


def break_down(
    ratings: Ratings,
    y: np.ndarray,
    weights: Weights,
    attributes: Mapping[str, pd.Series],
    ends: Limits = NO_ENDS,
    watched_alpha: float | None = None,
) -> list[Breakdown]:
    """Split by each attribute, which names every person's group or has "" for none.

    Everyone keeps their row and weight; outside a group they only have no score.
    """
    breakdowns = []
    for attribute, group_of in attributes.items():
        groups = []
        testable = []
        for name in in_order(set(group_of.unique()) - {""}):
            in_group = (group_of == name).to_numpy()[ratings.person]
            scored = score(ratings, np.where(in_group, y, np.nan), weights, ends)
            scores = scores_of(scored, ratings.algorithms)
            differences = differences_of(scored, ratings.algorithms, watched_alpha)
            groups.append(Subgroup(name, scores, differences))
            if can_be_tested(scored.fit):
                testable.append(scored.fit)
        breakdowns.append(Breakdown(attribute, groups, len(testable), interaction_test(testable)))

    adjusted = holm([breakdown.test.p for breakdown in breakdowns])
    return [
        replace(breakdown, p_holm=p_holm)
        for breakdown, p_holm in zip(breakdowns, adjusted, strict=True)
    ]


def can_be_tested(fit: Fit) -> bool:
    return enough_for_interval(fit.n_eff.min()) and not np.isnan(fit.delta).any()


def interaction_test(groups: Sequence[Fit]) -> FTest:
    """Wald's test that every group has the same gaps between algorithms.

    For each later group g and later algorithm k, against the first of each, it tests

        (theta_gk - theta_g0) - (theta_0k - theta_00) = 0

    The smallest n_eff - 1 is the denominator's degrees of freedom.
    """
    if len(groups) < 2:
        return FTest()
    gaps = [fit.theta[1:] - fit.theta[0] for fit in groups]
    gap_deltas = [fit.delta[:, 1:] - fit.delta[:, :1] for fit in groups]
    estimates = np.concatenate([gap - gaps[0] for gap in gaps[1:]])
    delta = np.hstack([gap_delta - gap_deltas[0] for gap_delta in gap_deltas[1:]])
    smallest_n_eff = min(fit.n_eff.min() for fit in groups)
    return wald_test(estimates, delta, df2=smallest_n_eff - 1)
