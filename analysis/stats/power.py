"""How many people a difference needs, and what difference a number of people can show."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import optimize, stats

from analysis.stats import boundary
from analysis.stats.comparisons import ALPHA
from analysis.stats.thresholds import ROUNDING

# The ends of the searches.
MOST_PEOPLE = 10**10
LARGEST_DIFFERENCE = 10
# These keep the noncentral t distribution computable.
SMALLEST_VARIANCE = 1e-12
LARGEST_NONCENTRALITY = 1000
# Gauss-Hermite quadrature: a weighted average over these points is a mean over a standard normal.
NORMAL_POINTS, NORMAL_WEIGHTS = np.polynomial.hermite_e.hermegauss(41)


@dataclass(frozen=True)
class Plan:
    """A study to be. Differences are in standard deviations of people's scores for one list.

    A score's variance of 1 has three parts. The share `correlation` belongs to the person, whatever
    the algorithm. Of the rest, the share `lasting` is their taste for that algorithm. What remains
    is new in every round.
    """

    arms: int
    shown: int  # algorithms per person or, side by side, pairs per person
    paired: bool = False
    groups: int = 1  # of equal size; each person sees arms of only one
    rounds: int = 1
    correlation: float = 0.45  # typical of published studies
    lasting: float = 0.2
    design_effect: float = 1
    response_rate: float = 1
    power: float = 0.8
    watched_alpha: float | None = None
    # Whether one algorithm is to beat all the others; if not, one given pair is to be clear.
    for_winner: bool = True

    @property
    def pairs(self) -> int:
        return math.comb(self.rivals + 1, 2) * (self.groups if self.paired else 1)

    @property
    def rivals(self) -> int:
        """Those that a winner must beat. Side by side, only a group's own arms ever meet."""
        return (self.arms // self.groups if self.paired else self.arms) - 1

    @property
    def between_subjects(self) -> bool:
        return self.shown == 1 and not self.paired

    @property
    def left_by_rounds(self) -> float:
        """What averaging over the rounds leaves of the variance that is not the person's."""
        return self.lasting + (1 - self.lasting) / self.rounds

    def variance(self, n_eff: float) -> float:
        """The variance of the estimated difference between two algorithms."""
        if self.paired:
            # More pairs per person cannot average away that person's own taste, hence the floor.
            dilution = max(self.rivals / self.shown, 1)
            return self.left_by_rounds * dilution * self.groups / n_eff
        # The person's own part cancels out, except for raters who saw only one of the two.
        # With groups, the hardest pairs are those that nobody saw both of.
        saw_only_one = 1 - (self.shown - 1) / self.rivals if self.groups == 1 else 1
        of_person = self.correlation * saw_only_one
        of_list = (1 - self.correlation) * self.left_by_rounds
        variance = 2 * (of_person + of_list) / self.raters_per_arm(n_eff)
        return max(variance, SMALLEST_VARIANCE)

    def raters_per_arm(self, n_eff: float) -> float:
        if self.paired:
            return n_eff * min(2 * self.shown / self.arms, 1 / self.groups)
        return n_eff * self.shown / self.arms

    def df(self, n_eff: float) -> float:
        """Between subjects, that of the two-sample t-test; else that of the paired one."""
        per_arm = self.raters_per_arm(n_eff) - 1
        return 2 * per_arm if self.between_subjects else per_arm

    def critical_t(self, df: float) -> float:
        if self.watched_alpha:
            return boundary.critical_t(df, self.pairs, self.watched_alpha)
        # A pair that stands alone takes Holm's first step. A winner's weakest pair comes after its
        # others.
        earlier_steps = self.rivals - 1 if self.for_winner else 0
        alpha = ALPHA / (self.pairs - earlier_steps)
        return stats.t.isf(alpha / 2, df)

    def power_at(self, difference: float, completes: float) -> float:
        """The chance of a verdict, if one algorithm is `difference` above all the others.

        For one pair, it is the chance that a noncentral t passes the critical t.
        """
        n_eff = completes / self.design_effect
        variance = self.variance(n_eff)
        df = self.df(n_eff)
        if df < 1:
            return 0
        critical = self.critical_t(df)
        if math.isinf(critical):
            return 0
        noncentrality = min(difference / math.sqrt(variance), LARGEST_NONCENTRALITY)
        one_pair = stats.nct.sf(critical, df, noncentrality)
        if self.for_winner:
            return chance_to_beat_all(one_pair, rivals=self.rivals)
        return float(one_pair)

    def completes_for(self, difference: float) -> int:
        """Between subjects, rounded up to equal arms."""

        def spare_power(completes: float) -> float:
            return self.power_at(difference, completes) - self.power

        exact = optimize.brentq(spare_power, 1, MOST_PEOPLE)
        step = self.arms if self.between_subjects else 1
        return math.ceil(exact / step) * step

    def invitations_for(self, difference: float) -> int:
        # A quotient that is whole but for a rounding error must not be rounded up.
        return math.ceil(self.completes_for(difference) / self.response_rate - ROUNDING)

    def detectable(self, invitations: int) -> float | None:
        """The smallest difference that gets the planned power; None if none does."""
        completes = invitations * self.response_rate

        def spare_power(difference: float) -> float:
            return self.power_at(difference, completes) - self.power

        if spare_power(LARGEST_DIFFERENCE) < 0:
            return None
        return float(optimize.brentq(spare_power, 0, LARGEST_DIFFERENCE))


def chance_to_beat_all(one_pair: float, rivals: int) -> float:
    """The chance that all of a winner's gaps are clear, from the chance that one is.

    The gaps share the winner's own error u, so they correlate 0.5. Given u they are independent,
    which leaves a mean over a standard normal u:

        mean(Phi(sqrt(2) Phi^-1(one_pair) + u) ^ rivals)
    """
    given_own_error = stats.norm.cdf(math.sqrt(2) * stats.norm.ppf(one_pair) + NORMAL_POINTS)
    return float(np.average(given_own_error**rivals, weights=NORMAL_WEIGHTS))
