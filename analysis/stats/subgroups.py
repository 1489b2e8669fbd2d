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
    With one algorithm there are no gaps, and the groups' scores themselves are tested.
    """
    compared, baselines = comparisons_in(ratings, y)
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
            is_alone = len(ratings.algorithms) == 1
            gaps = scored.fit if is_alone else gaps_in(scored.fit, compared, baselines)
            if can_be_tested(gaps):
                testable.append(gaps)
        breakdowns.append(Breakdown(attribute, groups, len(testable), interaction_test(testable)))

    adjusted = holm([breakdown.test.p for breakdown in breakdowns])
    return [
        replace(breakdown, p_holm=p_holm)
        for breakdown, p_holm in zip(breakdowns, adjusted, strict=True)
    ]


def comparisons_in(ratings: Ratings, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The later algorithms that have scores, and for each the first that it can be set against."""
    answered = ~np.isnan(y)
    rated = np.unique(ratings.arm[answered])
    scale = np.zeros_like(ratings.group)
    if ratings.left is not None:
        rated = np.union1d(rated, ratings.left[answered])
        scale = ratings.group
    first = np.array([rated[scale[rated] == scale[k]][0] for k in rated], dtype=int)
    return rated[rated != first], first[rated != first]


def gaps_in(fit: Fit, compared: np.ndarray, baselines: np.ndarray) -> Fit:
    return Fit(
        theta=fit.theta[compared] - fit.theta[baselines],
        delta=fit.delta[:, compared] - fit.delta[:, baselines],
        n=np.minimum(fit.n[compared], fit.n[baselines]),
        n_eff=np.minimum(fit.n_eff[compared], fit.n_eff[baselines]),
    )


def can_be_tested(gaps: Fit) -> bool:
    if not len(gaps.theta):
        return False
    return enough_for_interval(gaps.n_eff.min()) and not np.isnan(gaps.delta).any()


def interaction_test(groups: Sequence[Fit]) -> FTest:
    """Wald's test that every group has the same gaps between algorithms.

    For each later group g and each gap k, it tests

        gap_gk - gap_0k = 0

    The smallest n_eff - 1 is the denominator's degrees of freedom.
    """
    if len(groups) < 2:
        return FTest()
    first, *later = groups
    estimates = np.concatenate([gaps.theta - first.theta for gaps in later])
    delta = np.hstack([gaps.delta - first.delta for gaps in later])
    smallest_n_eff = min(gaps.n_eff.min() for gaps in groups)
    return wald_test(estimates, delta, df2=smallest_n_eff - 1)
