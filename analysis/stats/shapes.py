"""Intervals for rates and skewed amounts, whose means are far from normal at the usual sizes.

Both start from the jackknife's standard error, and become the t interval as the sample grows.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize, special

from analysis.stats.comparisons import NO_ENDS, Scored, from_table
from analysis.stats.jackknife import ROUNDING, Figure, Fit, usual_t
from analysis.stats.weighting import FEWEST_EFFECTIVE, Weights

LARGEST_T = 100


@dataclass(frozen=True)
class Rate:
    """Wilson's interval, on the size of the simple sample that would be as precise."""

    estimate: float
    size: float

    def limits(self, t: float) -> tuple[float, float]:
        shrinkage = t**2 / self.size
        centre = (self.estimate + shrinkage / 2) / (1 + shrinkage)
        variance = max(self.estimate * (1 - self.estimate), 0) / self.size
        half = t * math.sqrt(variance + shrinkage / self.size / 4) / (1 + shrinkage)
        return max(centre - half, 0), min(centre + half, 1)


@dataclass(frozen=True)
class Amount:
    """Hall's cubic transformation, which takes the skewness out of a t statistic."""

    estimate: float
    se: float
    skewness: float  # of the estimate, not of single values
    ends: tuple[float, float]

    def untransformed(self, t: float) -> float:
        if abs(self.skewness) < 1e-6:
            return t
        return 3 / self.skewness * (math.cbrt(1 + self.skewness * (t - self.skewness / 6)) - 1)

    def limits(self, t: float) -> tuple[float, float]:
        low = self.estimate - self.se * max(self.untransformed(t), 0)
        high = self.estimate - self.se * min(self.untransformed(-t), 0)
        return max(low, self.ends[0]), min(high, self.ends[1])


Shape = Rate | Amount


def rate_of(fit: Fit, k: int, yes_or_no: bool) -> Shape | None:
    estimate, se, n_eff = fit.theta[k], fit.one(k).se, fit.n_eff[k]
    spread = estimate * (1 - estimate)
    if spread < ROUNDING and n_eff >= FEWEST_EFFECTIVE - ROUNDING:
        return Rate(estimate, n_eff)  # nobody, or everybody
    if np.isnan(se) or not yes_or_no:
        return amount_of(fit, k, (0, 1))
    # A few yeses among people of low weight would pass for a precise estimate.
    return Rate(estimate, min(spread / se**2, n_eff))


def amount_of(fit: Fit, k: int, ends: tuple[float, float]) -> Amount | None:
    se, delta = fit.one(k).se, fit.delta[:, k]
    if np.isnan(se):
        return None
    skewness = (delta**2 @ delta) / (delta @ delta) ** 1.5
    return Amount(fit.theta[k], se, skewness, ends)


@dataclass(frozen=True)
class Gap:
    """A difference's limits from those of its two scores: Zou and Donner's MOVER, which for rates
    is Newcombe's.
    """

    first: Shape
    second: Shape
    correlation: float

    @property
    def estimate(self) -> float:
        return self.first.estimate - self.second.estimate

    def combined(self, one: float, another: float) -> float:
        return math.sqrt(max(one**2 + another**2 - 2 * self.correlation * one * another, 0))

    def limits(self, t: float) -> tuple[float, float]:
        first_low, first_high = self.first.limits(t)
        second_low, second_high = self.second.limits(t)
        below = self.combined(self.first.estimate - first_low, second_high - self.second.estimate)
        above = self.combined(first_high - self.first.estimate, self.second.estimate - second_low)
        return self.estimate - below, self.estimate + above


def t_at_zero(gap: Gap, usual: float) -> float:
    """The t at which the interval first reaches 0. The search starts at the usual t, so p agrees
    with that interval.
    """

    def distance(t: float) -> float:
        low, high = gap.limits(t)
        return max(low, -high)

    if distance(0) <= 0:
        return 0
    before, after = 0.0, usual
    while distance(after) > 0:
        if after > LARGEST_T:
            return after
        before, after = after, 1.2 * after
    return optimize.brentq(distance, before, after)


@dataclass(frozen=True, kw_only=True)
class Shaped(Scored):
    shapes: list[Shape | None]
    answered: np.ndarray  # a row per person

    def one(self, k: int) -> Figure:
        figure, shape = self.fit.one(k), self.shapes[k]
        if shape is None:
            return figure
        df = self.fit.n_eff[k] - 1
        low, high = shape.limits(usual_t(df))
        return replace(figure, df=df, low=low, high=high)

    def shape_of_gap(self, k: int, other: int) -> Gap | None:
        """None where the t interval serves."""
        first, second = self.shapes[k], self.shapes[other]
        if first is None or second is None:
            return None
        share_people = (self.answered[:, k] & self.answered[:, other]).any()
        if share_people and isinstance(first, Amount) and isinstance(second, Amount):
            # Between equal algorithms, one person's difference is symmetric. Correcting its chance
            # skew doubles false verdicts.
            return None
        one, another = self.fit.delta[:, k], self.fit.delta[:, other]
        scale = math.sqrt((one @ one) * (another @ another))
        return Gap(first, second, float(one @ another / scale) if scale > ROUNDING**2 else 0)

    def gap_limits(self, k: int, other: int, t: float) -> tuple[float, float]:
        gap = self.shape_of_gap(k, other)
        if gap is None or math.isinf(t):
            return super().gap_limits(k, other, t)
        return gap.limits(t)

    def difference(self, k: int, other: int) -> Figure:
        gap = self.shape_of_gap(k, other)
        if gap is None:
            return super().difference(k, other)
        df = min(self.fit.n_eff[[k, other]]) - 1
        low, high = gap.limits(usual_t(df))
        p = 2 * special.stdtr(df, -t_at_zero(gap, usual_t(df)))
        return replace(self.gap(k, other), df=df, low=low, high=high, p=p)


def shaped(weights: Weights, table: np.ndarray, may_be_rate: bool = True) -> Shaped:
    """`table` has a row per person.

    Values from 0 to 1 are a rate; an amount's limits stay within the values seen.
    """
    scored = from_table(weights, table)
    answered = ~np.isnan(table)
    values = table[answered]
    ends = (values.min(), values.max()) if len(values) else NO_ENDS
    columns = range(table.shape[1])
    shapes: list[Shape | None]
    if may_be_rate and ends[0] >= 0 and ends[1] <= 1:
        ends = (0, 1)
        yes_or_no = bool((values % 1 == 0).all())
        shapes = [rate_of(scored.fit, k, yes_or_no) for k in columns]
    else:
        shapes = [amount_of(scored.fit, k, ends) for k in columns]
    return Shaped(scored.fit, scored.spread, ends, shapes=shapes, answered=answered)
