"""One construct or measure, estimated for every algorithm.

`Scored` gives t intervals. shapes.py has a subclass for rates and skewed amounts, and
side_by_side.py one for strengths.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from analysis.stats.descriptives import weighted_sd
from analysis.stats.figures import Figure, Limits, usual_t
from analysis.stats.jackknife import Fit, means
from analysis.stats.thresholds import ROUNDING
from analysis.stats.weighting import Weights

NO_ENDS = (-math.inf, math.inf)


@dataclass(frozen=True)
class Scored:
    """Algorithms go by their index: `k`, and `other` for the second of a pair."""

    fit: Fit  # a column per algorithm
    spread: np.ndarray  # the SD that d is measured in, per algorithm
    ends: Limits = NO_ENDS  # of the scale, which no limit passes

    def one(self, k: int) -> Figure:
        """An algorithm's score, as it is reported."""
        return self.on_scale(self.fit.one(k))

    def on_scale(self, figure: Figure) -> Figure:
        low, high = np.clip([figure.low, figure.high], *self.ends)
        return replace(figure, low=low, high=high)

    def difference(self, k: int, other: int) -> Figure:
        """k minus other, as it is reported."""
        gap = self.gap(k, other)
        low, high = self.limits_on_scale(gap, usual_t(gap.df))
        return replace(gap, low=low, high=high)

    def comparable(self, k: int, other: int) -> bool:
        """Whether the design puts their scores on one scale."""
        return True

    def gap(self, k: int, other: int) -> Figure:
        """k minus other, as the jackknife gives it."""
        if not self.comparable(k, other):
            return Figure(np.nan)
        return self.fit.difference(k, other)

    def gap_limits(self, k: int, other: int, t: float) -> Limits:
        """The limits of k minus other at some critical t other than the usual one."""
        return self.limits_on_scale(self.gap(k, other), t)

    def limits_on_scale(self, gap: Figure, t: float) -> Limits:
        """estimate ± t se, but no gap is wider than the scale."""
        lowest, highest = self.ends
        widest = highest - lowest
        half_width = t * gap.se
        limits = [gap.estimate - half_width, gap.estimate + half_width]
        low, high = np.clip(limits, -widest, widest)
        return low, high

    def effect_size(self, gap: float, k: int, other: int) -> float:
        """Cohen's (1988) d = gap / sqrt((sd_k^2 + sd_other^2) / 2)."""
        spread = math.sqrt((self.spread[k] ** 2 + self.spread[other] ** 2) / 2)
        return gap / spread if spread > ROUNDING else np.nan

    def contradicts(self, k: int, other: int) -> bool:
        """Whether other evidence on this pair points the opposite way."""
        return False

    def direct_limits(self, k: int, other: int) -> Limits:
        """Where other evidence on this pair puts k minus other. NaN if there is none."""
        return math.nan, math.nan


def from_table(weights: Weights, table: np.ndarray, ends: Limits = NO_ENDS) -> Scored:
    """Weighted means of a table with a row per person and a column per algorithm."""
    spread = np.array([weighted_sd(column, weights.a) for column in table.T])
    return Scored(means(weights, table), spread, ends)
