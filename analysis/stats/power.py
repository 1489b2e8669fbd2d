"""How many people a difference needs, and what difference a number of people can show."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import optimize, stats

from analysis.stats import boundary
from analysis.stats.comparisons import ALPHA

MOST_PEOPLE = 10**10
NORMAL_POINTS, NORMAL_WEIGHTS = np.polynomial.hermite_e.hermegauss(41)


@dataclass(frozen=True)
class Plan:
    """Differences are in standard deviations of people's scores for one list."""

    arms: int
    shown: int  # algorithms per person, or side by side pairs per person
    paired: bool = False
    rounds: int = 1
    correlation: float = (
        0.45  # of one person's scores for different algorithms, typical of published studies
    )
    lasting: float = (
        0.2  # the share of the rest that is the same in every round: a taste for that algorithm
    )
    design_effect: float = 1
    response_rate: float = 1
    power: float = 0.8
    watched_alpha: float | None = None
    for_winner: bool = (
        True  # one algorithm is to beat all the others; else, one given pair is to be clear
    )

    @property
    def pairs(self) -> int:
        return math.comb(self.arms, 2)

    def variance_and_df(self, completes: float) -> tuple[float, float]:
        """Of the difference between two algorithms."""
        n_eff = completes / self.design_effect
        left_by_rounds = self.lasting + (1 - self.lasting) / self.rounds
        if self.paired:
            # More pairs per person cannot average away that person's own taste, hence the floor.
            variance = left_by_rounds * max((self.arms - 1) / self.shown, 1) / n_eff
            return variance, n_eff * min(2 * self.shown / self.arms, 1) - 1
        per_arm = n_eff * self.shown / self.arms
        not_shared = 1 - (self.shown - 1) / (
            self.arms - 1
        )  # of a pair's raters, those who saw only one of the two
        variance = (
            2 * (self.correlation * not_shared + (1 - self.correlation) * left_by_rounds) / per_arm
        )
        return max(variance, 1e-12), (per_arm - 1) * (2 if self.shown == 1 else 1)

    def critical_t(self, df: float) -> float:
        if self.watched_alpha:
            return boundary.critical_t(df, self.pairs, self.watched_alpha)
        # A pair that stands alone takes Holm's first step. A winner's weakest pair comes after its
        # others.
        earlier = self.arms - 2 if self.for_winner else 0
        return stats.t.isf(ALPHA / (self.pairs - earlier) / 2, df)

    def power_at(self, difference: float, completes: float) -> float:
        variance, df = self.variance_and_df(completes)
        if df < 1 or math.isinf(critical := self.critical_t(df)):
            return 0
        one_pair = stats.nct.sf(critical, df, min(difference / math.sqrt(variance), 1000))
        if not self.for_winner:
            return float(one_pair)
        # The winner's gaps all share its own error, so they correlate 0.5. This integrates over
        # that error.
        each = stats.norm.cdf(math.sqrt(2) * stats.norm.ppf(one_pair) + NORMAL_POINTS)
        return float(np.average(each ** (self.arms - 1), weights=NORMAL_WEIGHTS))

    def completes_for(self, difference: float) -> int:
        """Between subjects, rounded up to equal arms."""
        exact = optimize.brentq(lambda n: self.power_at(difference, n) - self.power, 1, MOST_PEOPLE)
        unit = self.arms if self.shown == 1 and not self.paired else 1
        return math.ceil(exact / unit) * unit

    def invitations_for(self, difference: float) -> int:
        return math.ceil(self.completes_for(difference) / self.response_rate - 1e-9)

    def detectable(self, invitations: int) -> float | None:
        completes = invitations * self.response_rate
        if self.power_at(10, completes) < self.power:
            return None
        return float(optimize.brentq(lambda d: self.power_at(d, completes) - self.power, 0, 10))
