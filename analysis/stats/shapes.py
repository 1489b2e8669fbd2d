"""Intervals for rates and skewed amounts, whose means are far from normal at the usual sizes.

Both start from the jackknife's standard error, and become the t interval as the sample grows.
A shape gives its limits at any critical t, so it serves the usual interval and the boundary alike.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize

from analysis.stats.figures import Figure, Limits, two_sided_p, usual_t
from analysis.stats.jackknife import Fit
from analysis.stats.scored import NO_ENDS, Scored, from_table
from analysis.stats.thresholds import ROUNDING, enough_for_interval
from analysis.stats.weighting import Weights

RATE_ENDS = (0, 1)
NEGLIGIBLE_SKEWNESS = 1e-6
# The search for a difference's p-value widens its interval by this factor, up to this t.
SEARCH_STEP = 1.2
LARGEST_T = 100


@dataclass(frozen=True)
class Rate:
    """A rate p, and the size n of the simple sample that would be as precise."""

    estimate: float
    size: float

    def limits(self, t: float) -> Limits:
        """Wilson's (1927) interval. With s = t^2 / n:

        (p + s / 2 ± t sqrt(p (1 - p) / n + s / (4 n))) / (1 + s)
        """
        shrinkage = t**2 / self.size
        centre = (self.estimate + shrinkage / 2) / (1 + shrinkage)
        variance = max(self.estimate * (1 - self.estimate), 0) / self.size
        half_width = t * math.sqrt(variance + shrinkage / self.size / 4) / (1 + shrinkage)
        return max(centre - half_width, 0), min(centre + half_width, 1)


@dataclass(frozen=True)
class Amount:
    """A mean of skewed values.

    Hall's (1992) cubic transformation takes the skewness k out of its t statistic T:

        g(T) = T + k T^2 / 3 + k^2 T^3 / 27 + k / 6
    """

    estimate: float
    se: float
    skewness: float  # of the estimate, not of single values
    ends: Limits

    def untransformed(self, t: float) -> float:
        """The T at which g(T) = t: 3 / k * (cbrt(1 + k (t - k / 6)) - 1)."""
        k = self.skewness
        if abs(k) < NEGLIGIBLE_SKEWNESS:
            return t
        return 3 / k * (math.cbrt(1 + k * (t - k / 6)) - 1)

    def limits(self, t: float) -> Limits:
        """The true means that keep g(T) within ±t. They hold the estimate, and pass no end."""
        low = self.estimate - self.se * max(self.untransformed(t), 0)
        high = self.estimate - self.se * min(self.untransformed(-t), 0)
        lowest, highest = self.ends
        return max(low, lowest), min(high, highest)


Shape = Rate | Amount


def rate_of(fit: Fit, k: int, yes_or_no: bool) -> Shape | None:
    """The shape of a mean of values from 0 to 1; None where it can have no interval."""
    estimate = fit.theta[k]
    n_eff = fit.n_eff[k]
    se = fit.one(k).se
    variance_of_one = estimate * (1 - estimate)
    nobody_or_everybody = variance_of_one < ROUNDING
    if nobody_or_everybody and enough_for_interval(n_eff):
        return Rate(estimate, n_eff)
    if np.isnan(se) or not yes_or_no:
        return amount_of(fit, k, RATE_ENDS)
    implied_size = variance_of_one / se**2
    # Uncapped, a few yeses among people of low weight would pass for a precise estimate.
    return Rate(estimate, min(implied_size, n_eff))


def amount_of(fit: Fit, k: int, ends: Limits) -> Amount | None:
    """The estimate's skewness is sum(delta^3) / sum(delta^2)^1.5."""
    se = fit.one(k).se
    if np.isnan(se):
        return None
    delta = fit.delta[:, k]
    skewness = (delta**2 @ delta) / (delta @ delta) ** 1.5
    return Amount(fit.theta[k], se, skewness, ends)


@dataclass(frozen=True)
class Gap:
    """A difference whose limits come from those of its two scores.

    This is Zou and Donner's (2008) MOVER, which for rates is Newcombe's (1998) interval.
    """

    first: Shape
    second: Shape
    correlation: float  # of the two estimates

    @property
    def estimate(self) -> float:
        return self.first.estimate - self.second.estimate

    def limits(self, t: float) -> Limits:
        """The gap is lowest with the first score low and the second high, and the reverse."""
        first_low, first_high = self.first.limits(t)
        second_low, second_high = self.second.limits(t)
        below = self.combined(self.first.estimate - first_low, second_high - self.second.estimate)
        above = self.combined(first_high - self.first.estimate, self.second.estimate - second_low)
        return self.estimate - below, self.estimate + above

    def combined(self, u: float, v: float) -> float:
        """Two distances to a limit add as standard errors do: sqrt(u^2 + v^2 - 2 r u v)."""
        return math.sqrt(max(u**2 + v**2 - 2 * self.correlation * u * v, 0))

    def t_at_zero(self, usual: float) -> float:
        """The t at which the interval first reaches 0.

        The search starts at the usual t, so that p agrees with the usual interval.
        """

        def distance_from_zero(t: float) -> float:
            low, high = self.limits(t)
            return max(low, -high)

        if distance_from_zero(0) <= 0:
            return 0
        too_small = 0.0
        trial = usual
        while distance_from_zero(trial) > 0:
            if trial > LARGEST_T:
                return trial
            too_small = trial
            trial = SEARCH_STEP * trial
        return optimize.brentq(distance_from_zero, too_small, trial)


@dataclass(frozen=True, kw_only=True)
class Shaped(Scored):
    """The same estimates and standard errors as `Scored` has, with the shapes' limits."""

    shapes: list[Shape | None]  # per algorithm
    answered: np.ndarray  # a row per person and a column per algorithm

    def one(self, k: int) -> Figure:
        figure = self.fit.one(k)
        shape = self.shapes[k]
        if shape is None:
            return figure
        df = self.fit.n_eff[k] - 1
        low, high = shape.limits(usual_t(df))
        return replace(figure, df=df, low=low, high=high)

    def difference(self, k: int, other: int) -> Figure:
        """Its p is the level at which its interval reaches 0."""
        shape = self.shape_of_gap(k, other)
        if shape is None:
            return super().difference(k, other)
        df = min(self.fit.n_eff[[k, other]]) - 1
        t = usual_t(df)
        low, high = shape.limits(t)
        p = two_sided_p(shape.t_at_zero(t), df)
        return replace(self.gap(k, other), df=df, low=low, high=high, p=p)

    def gap_limits(self, k: int, other: int, t: float) -> Limits:
        shape = self.shape_of_gap(k, other)
        if shape is None or math.isinf(t):
            return super().gap_limits(k, other, t)
        return shape.limits(t)

    def shape_of_gap(self, k: int, other: int) -> Gap | None:
        """None where the t interval serves."""
        first = self.shapes[k]
        second = self.shapes[other]
        if first is None or second is None:
            return None
        share_people = (self.answered[:, k] & self.answered[:, other]).any()
        if share_people and isinstance(first, Amount) and isinstance(second, Amount):
            # Between equal algorithms, one person's difference is symmetric. Correcting its chance
            # skew doubles false verdicts.
            return None
        return Gap(first, second, correlation_of_estimates(self.fit, k, other))


def correlation_of_estimates(fit: Fit, k: int, other: int) -> float:
    """V_kl / sqrt(V_kk V_ll), or 0 if either estimate does not vary."""
    first = fit.delta[:, k]
    second = fit.delta[:, other]
    scale = math.sqrt((first @ first) * (second @ second))
    return float(first @ second / scale) if scale > ROUNDING**2 else 0


def shaped(weights: Weights, table: np.ndarray, may_be_rate: bool = True) -> Shaped:
    """Weighted means of a table with a row per person and a column per algorithm.

    Values from 0 to 1 are a rate. Any others are an amount, whose limits stay within the values
    that were seen.
    """
    plain = from_table(weights, table)
    answered = ~np.isnan(table)
    values = table[answered]
    ends = (values.min(), values.max()) if len(values) else NO_ENDS
    lowest, highest = ends
    columns = range(table.shape[1])
    shapes: list[Shape | None]
    if may_be_rate and lowest >= 0 and highest <= 1:
        ends = RATE_ENDS
        yes_or_no = bool((values % 1 == 0).all())
        shapes = [rate_of(plain.fit, k, yes_or_no) for k in columns]
    else:
        shapes = [amount_of(plain.fit, k, ends) for k in columns]
    return Shaped(plain.fit, plain.spread, ends, shapes=shapes, answered=answered)
