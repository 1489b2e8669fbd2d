"""Side by side: a strength per algorithm, and the head-to-head results that the strengths should
add up to.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import linalg
from scipy.sparse.csgraph import connected_components

from analysis.stats.comparisons import ALPHA, Row, Rows, Scored, difference_rows, weighted_sd
from analysis.stats.jackknife import Figure, Fit, means, nothing, regress, wald_test
from analysis.stats.scoring import Ratings, person_means
from analysis.stats.shapes import shaped
from analysis.stats.weighting import FEWEST_EFFECTIVE, Weights, kish


@dataclass(frozen=True)
class Judgements:
    """A row per person and ordered pair, sorted by person. `y` above 0 favours the right list."""

    people: int
    arms: int
    person: np.ndarray
    left: np.ndarray
    right: np.ndarray
    y: np.ndarray

    @classmethod
    def of(cls, ratings: Ratings, y: np.ndarray) -> "Judgements":
        """A person's repeats are averaged first."""
        assert ratings.left is not None
        arms, there = len(ratings.algorithms), ~np.isnan(y)
        key = (ratings.person * arms + ratings.left) * arms + ratings.arm
        keys, row = np.unique(key[there], return_inverse=True)
        mean = np.bincount(row, y[there]) / np.bincount(row)
        return cls(ratings.people, arms, keys // arms**2, keys // arms % arms, keys % arms, mean)

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(self.arms), 2))

    def leanings(self, side: float = 0) -> np.ndarray:
        """A row per person and a column per pair: how far they lean to its first algorithm, less
        the side's pull.
        """
        column = np.zeros((self.arms, self.arms), dtype=int)
        column[np.triu_indices(self.arms, 1)] = range(len(self.pairs))
        pair = column[np.minimum(self.left, self.right), np.maximum(self.left, self.right)]
        to_first = np.where(self.right < self.left, 1, -1) * (self.y - side)
        return person_means(self.person, pair, to_first, (self.people, len(self.pairs)))


@dataclass(frozen=True, kw_only=True)
class Strengths(Scored):
    judgements: Judgements
    weights: Weights
    side: Figure | None = None  # the pull of the right-hand position

    @cached_property
    def direct(self) -> Fit:
        """Each pair's gap from its own comparisons alone."""
        return means(self.weights, self.judgements.leanings(self.side.estimate if self.side else 0))

    def contradicts(self, k: int, other: int) -> bool:
        """Strengths also count wins over third parties, which must not outvote a defeat head to
        head.
        """
        pair = self.judgements.pairs.index((k, other))
        direct = self.direct.one(pair)
        opposite = direct.estimate * self.gap(k, other).estimate < 0
        unanimous = np.isnan(direct.p) and self.direct.n_eff[pair] >= FEWEST_EFFECTIVE
        return bool(opposite and (direct.p < ALPHA or unanimous))

    def head_to_head(self, algorithms: Sequence[str], alpha: float | None) -> Rows:
        """The direct gaps of the pairs that met, as one family."""
        rows = difference_rows(
            HeadToHead(self.direct, self.spread, pairs=self.judgements.pairs), algorithms, alpha
        )
        return [row | {"n": int(n)} for row, n in zip(rows, self.direct.n, strict=True) if n]

    def test_of_fit(self) -> dict[str, float]:
        """Whether the direct gaps add up to 0 around every circle of pairs, as gaps between
        strengths do.
        """
        direct, pairs = self.direct, self.judgements.pairs
        usable = [column for column in range(len(pairs)) if not np.isnan(direct.one(column).se)]
        first, second = np.array(pairs)[usable].T
        arms = np.eye(self.judgements.arms)
        circles = linalg.null_space((arms[first] - arms[second]).T) if usable else np.empty((0, 0))
        df = direct.n_eff[usable].min(initial=np.inf) - 1
        return wald_test(direct.theta[usable] @ circles, direct.delta[:, usable] @ circles, df)


@dataclass(frozen=True, kw_only=True)
class HeadToHead(Scored):
    """Its fit has a column per pair."""

    pairs: list[tuple[int, int]]

    def gap(self, k: int, other: int) -> Figure:
        return self.fit.one(self.pairs.index((k, other)))


def unconnected(left: np.ndarray, right: np.ndarray, arms: int) -> np.ndarray:
    """The algorithms that no chain of comparisons links to the largest group."""
    links = np.zeros((arms, arms))
    links[left, right] = 1
    group = connected_components(links, directed=False)[1]
    return np.flatnonzero(group != np.bincount(group).argmax())


def sum_to_zero(arms: int) -> np.ndarray:
    return np.vstack([np.eye(arms - 1), -np.ones(arms - 1)])


def strengths(ratings: Ratings, y: np.ndarray, weights: Weights) -> Strengths:
    """Fits y = s_right - s_left + side with sum(s) = 0. The spread is the SD of the residuals."""
    rows = Judgements.of(ratings, y)
    arms, person = rows.arms, rows.person
    if len(unconnected(rows.left, rows.right, arms)):
        return Strengths(
            nothing(ratings.people, arms), np.full(arms, np.nan), judgements=rows, weights=weights
        )
    contrasts = sum_to_zero(arms)
    z = np.column_stack([contrasts[rows.right] - contrasts[rows.left], np.ones(len(person))])
    fit = regress(weights, person, z, rows.y)
    side = None if np.isnan(fit.theta[-1]) else fit.one(arms - 1)
    if side is None:  # the sides were never swapped, so their pull is part of the strengths
        z = z[:, :-1]
        fit = regress(weights, person, z, rows.y)
    spread = weighted_sd(rows.y - z @ fit.theta, weights.a[person])
    fit = fit[: arms - 1]
    saw = [np.unique(person[(rows.left == arm) | (rows.right == arm)]) for arm in range(arms)]
    n = np.array([len(people) for people in saw])
    n_eff = np.array([kish(weights.a[people]) for people in saw])
    by_arm = Fit(contrasts @ fit.theta, fit.delta @ contrasts.T, n, n_eff)
    return Strengths(by_arm, np.full(arms, spread), judgements=rows, weights=weights, side=side)


def win_shares(scored: Strengths, algorithms: Sequence[str]) -> Rows:
    """How many people lean to a, to neither and to b, counted and as weighted shares."""
    rows = []
    for (k, other), lean in zip(
        scored.judgements.pairs, scored.judgements.leanings().T, strict=True
    ):
        if np.isnan(lean).all():
            continue
        outcomes = np.where(
            np.isnan(lean)[:, None], np.nan, np.sign(lean.round(9))[:, None] == [1, 0, -1]
        )
        shares = shaped(scored.weights, outcomes)
        row: Row = {"a": algorithms[k], "b": algorithms[other]}
        for column, name in enumerate(["win", "tie", "loss"]):
            share = shares.one(column)
            row |= {
                f"{name}_n": int(np.nansum(outcomes[:, column])),
                name: share.estimate,
                f"{name}_low": share.low,
                f"{name}_high": share.high,
            }
        rows.append(row)
    return rows
