"""Side by side: a strength per algorithm, and the head-to-head results that they should explain.

The answers are graded, not wins and losses, so the model is linear, after Scheffé's (1952) for
paired comparisons. With the answer y centred on the scale's midpoint:

    y = s_right - s_left + side,  where the strengths s add up to 0

`side` is the position bias: how far people lean to the right list, whatever it holds. Where a
factor varies between people, its groups of conditions never meet. Each group's strengths then add
up to 0, and there is no gap from one group to another.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy import linalg
from scipy.sparse.csgraph import connected_components

from analysis.stats.comparisons import Difference, differences_of, is_significant
from analysis.stats.descriptives import kish, weighted_sd
from analysis.stats.figures import Figure, Limits
from analysis.stats.jackknife import Fit, means, regress
from analysis.stats.scored import Scored
from analysis.stats.scoring import Ratings, person_means
from analysis.stats.shapes import shaped
from analysis.stats.significance import FTest, wald_test
from analysis.stats.thresholds import enough_for_interval
from analysis.stats.weighting import Weights, members_of

TIE_DECIMALS = 9  # answers that cancel out are a tie, whatever floating point leaves of them
WIN_TIE_LOSS = (1, 0, -1)  # the sign of a leaning


@dataclass(frozen=True)
class HeadToHead:
    """A pair's gap from its own comparisons alone."""

    difference: Difference
    n: int


@dataclass(frozen=True)
class Share:
    n: int  # people, not weighted
    figure: Figure


@dataclass(frozen=True)
class WinShares:
    """The people who lean to a, to neither and to b."""

    a: str
    b: str
    win: Share
    tie: Share
    loss: Share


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
        """Average each person's repeats of the same pair, the same way round."""
        assert ratings.left is not None
        arms = len(ratings.algorithms)
        answered = ~np.isnan(y)
        # One number for person, left and right, as digits in base `arms`.
        key = (ratings.person * arms + ratings.left) * arms + ratings.arm
        keys, row = np.unique(key[answered], return_inverse=True)
        return cls(
            people=ratings.people,
            arms=arms,
            person=keys // arms**2,
            left=keys // arms % arms,
            right=keys % arms,
            y=np.bincount(row, y[answered]) / np.bincount(row),
        )

    @cached_property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(self.arms), 2))

    def people_who_saw(self, arm: int) -> np.ndarray:
        shown = (self.left == arm) | (self.right == arm)
        return np.unique(self.person[shown])

    def leanings(self, side: float = 0) -> np.ndarray:
        """How far each person (row) leans to the first of each pair (column), less `side`."""
        column_of = np.zeros((self.arms, self.arms), dtype=int)
        column_of[np.triu_indices(self.arms, 1)] = range(len(self.pairs))
        first = np.minimum(self.left, self.right)
        second = np.maximum(self.left, self.right)
        first_is_right = self.right < self.left
        to_first = np.where(first_is_right, 1, -1) * (self.y - side)
        shape = (self.people, len(self.pairs))
        return person_means(self.person, column_of[first, second], to_first, shape)


@dataclass(frozen=True, kw_only=True)
class DirectGaps(Scored):
    """Its fit has a column per pair, so a gap is read off and not subtracted."""

    pairs: list[tuple[int, int]]

    def gap(self, k: int, other: int) -> Figure:
        return self.fit.one(self.pairs.index((k, other)))


@dataclass(frozen=True, kw_only=True)
class Strengths(Scored):
    judgements: Judgements
    weights: Weights
    group: np.ndarray  # per algorithm
    side: Figure | None = None  # None where it cannot be told apart from the strengths

    @cached_property
    def direct(self) -> Fit:
        """Each pair's gap head to head: the mean of its own comparisons, less the position bias."""
        side = self.side.estimate if self.side else 0
        return means(self.weights, self.judgements.leanings(side))

    def comparable(self, k: int, other: int) -> bool:
        return bool(self.group[k] == self.group[other])

    def contradicts(self, k: int, other: int) -> bool:
        """Strengths count wins over third parties, which must not outvote a defeat head to head."""
        pair = self.judgements.pairs.index((k, other))
        direct = self.direct.one(pair)
        opposite = direct.estimate * self.gap(k, other).estimate < 0
        return bool(opposite and (is_significant(direct.p) or self.is_unanimous(pair)))

    def direct_limits(self, k: int, other: int) -> Limits:
        if k > other:
            low, high = self.direct_limits(other, k)
            return -high, -low
        pair = self.judgements.pairs.index((k, other))
        direct = self.direct.one(pair)
        if self.is_unanimous(pair):
            return direct.estimate, direct.estimate
        return direct.low, direct.high

    def is_unanimous(self, pair: int) -> bool:
        """With enough people, a gap lacks a p-value when they all gave the same answer."""
        lacks_p = np.isnan(self.direct.one(pair).p)
        return bool(lacks_p and enough_for_interval(self.direct.n_eff[pair]))

    def head_to_head(
        self, algorithms: Sequence[str], watched_alpha: float | None
    ) -> list[HeadToHead]:
        """The direct gaps of the pairs that met, as one family."""
        gaps = DirectGaps(self.direct, self.spread, pairs=self.judgements.pairs)
        differences = differences_of(gaps, algorithms, watched_alpha)
        return [
            HeadToHead(difference, int(n))
            for difference, n in zip(differences, self.direct.n, strict=True)
            if n
        ]

    def test_of_fit(self) -> FTest:
        """Test whether one ranking explains the direct gaps.

        Gaps between strengths add up to 0 around every circle of pairs: (a - b) + (b - c) +
        (c - a) = 0. With D the matrix that turns strengths into gaps, the circles are the c with
        c'D = 0. This is Wald's test that c' gaps = 0 for all of them.
        """
        direct = self.direct
        pairs = self.judgements.pairs
        usable = [pair for pair in range(len(pairs)) if not np.isnan(direct.one(pair).se)]
        if not usable:
            return FTest()
        first, second = np.array(pairs)[usable].T
        identity = np.eye(self.judgements.arms)
        strengths_to_gaps = identity[first] - identity[second]
        circles = linalg.null_space(strengths_to_gaps.T)
        around_circles = direct.theta[usable] @ circles
        delta = direct.delta[:, usable] @ circles
        return wald_test(around_circles, delta, df2=direct.n_eff[usable].min() - 1)

    def win_shares(self, algorithms: Sequence[str]) -> list[WinShares]:
        """For each pair that met. The position bias is left in: these are the answers as given."""
        shares = []
        leanings = self.judgements.leanings()
        for (k, other), leaning in zip(self.judgements.pairs, leanings.T, strict=True):
            if np.isnan(leaning).all():
                continue
            win, tie, loss = shares_by_sign(leaning, self.weights)
            shares.append(WinShares(algorithms[k], algorithms[other], win, tie, loss))
        return shares


def shares_by_sign(leaning: np.ndarray, weights: Weights) -> list[Share]:
    """The weighted shares of people whose leaning is above, at and below 0."""
    sign = np.sign(leaning.round(TIE_DECIMALS))
    has_sign = sign[:, None] == WIN_TIE_LOSS
    table = np.where(np.isnan(leaning)[:, None], np.nan, has_sign)
    rates = shaped(weights, table)
    return [Share(int(np.nansum(column)), rates.one(k)) for k, column in enumerate(table.T)]


def unconnected(left: np.ndarray, right: np.ndarray, group: np.ndarray) -> np.ndarray:
    """The algorithms that no chain of comparisons links to the largest part of their group."""
    compared = np.zeros((len(group), len(group)))
    compared[left, right] = 1
    _parts, part = connected_components(compared, directed=False)
    largest = np.array([np.bincount(part[members]).argmax() for members in members_of(group)])
    return np.flatnonzero(part != largest[group])


def sum_to_zero(arms: int) -> np.ndarray:
    """C, which turns all strengths but the last into all of them: the last is minus their sum."""
    return np.vstack([np.eye(arms - 1), -np.ones(arms - 1)])


def sum_to_zero_in(groups: Sequence[np.ndarray], arms: int) -> np.ndarray:
    """C for several groups, each given by its members. An algorithm in none has a row of 0."""
    identity = np.eye(arms)
    return np.hstack([identity[:, members] @ sum_to_zero(len(members)) for members in groups])


def strengths(ratings: Ratings, y: np.ndarray, weights: Weights) -> Strengths:
    """Fit the model by weighted least squares, to the groups whose algorithms are all connected.

    Write s = C b, with C from `sum_to_zero`. Then y = (C_right - C_left) b + side is a plain
    regression, and C turns its estimates and their delta into those of s.

    The spread, which d is measured in, is the SD of the residuals.
    """
    judgements = Judgements.of(ratings, y)
    arms = judgements.arms
    group = ratings.group
    apart = unconnected(judgements.left, judgements.right, group)
    whole = [
        members
        for members in members_of(group)
        if len(members) > 1 and not np.isin(members, apart).any()
    ]
    if not whole:
        no_fit = Fit.empty(ratings.people, arms)
        no_spread = np.full(arms, np.nan)
        return Strengths(no_fit, no_spread, judgements=judgements, weights=weights, group=group)

    contrasts = sum_to_zero_in(whole, arms)
    is_fitted = np.isin(np.arange(arms), np.concatenate(whole))
    used = is_fitted[judgements.right]
    person = judgements.person[used]
    answers = judgements.y[used]
    right_less_left = contrasts[judgements.right[used]] - contrasts[judgements.left[used]]
    z = np.column_stack([right_less_left, np.ones(len(person))])
    side_column = contrasts.shape[1]
    fit = regress(weights, person, z, answers)
    if np.isnan(fit.theta[side_column]):
        # The sides were never swapped, so the position bias is part of the strengths.
        side = None
        z = z[:, :side_column]
        fit = regress(weights, person, z, answers)
    else:
        side = fit.one(side_column)
    residual_sd = weighted_sd(answers - z @ fit.theta, weights.a[person])

    b = fit[:side_column]
    viewers = [judgements.people_who_saw(arm) for arm in range(arms)]
    s = Fit(
        theta=np.where(is_fitted, contrasts @ b.theta, np.nan),
        delta=np.where(is_fitted, b.delta @ contrasts.T, np.nan),
        n=is_fitted * np.array([len(people) for people in viewers]),
        n_eff=is_fitted * np.array([kish(weights.a[people]) for people in viewers]),
    )
    spread = np.full(arms, residual_sd)
    return Strengths(s, spread, judgements=judgements, weights=weights, group=group, side=side)
