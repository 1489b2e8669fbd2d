"""How many people a difference needs, and what difference a number of people can show."""

import math
from dataclasses import dataclass

from scipy import optimize, stats

MOST_PEOPLE = 10**8


@dataclass(frozen=True)
class Plan:
    """Differences are in standard deviations of people's scores."""

    arms: int
    shown: int  # algorithms per person, or side by side pairs per person
    paired: bool = False
    correlation: float = 0.45  # of one person's scores for different algorithms, typical of published studies
    design_effect: float = 1
    response_rate: float = 1
    comparisons: int = 1
    power: float = 0.8
    alpha: float = 0.05

    def power_at(self, difference: float, completes: float) -> float:
        """Holm's first step is Bonferroni's, so this is the power for a difference that stands alone."""
        n_eff = completes / self.design_effect
        if self.paired:
            # More pairs per person cannot average away that person's own taste, hence the floor.
            variance, df = max((self.arms - 1) / self.shown, 1) / n_eff, n_eff * min(2 * self.shown / self.arms, 1) - 1
        else:
            per_arm = n_eff * self.shown / self.arms
            variance = 2 * (1 - self.correlation * (self.shown - 1) / (self.arms - 1)) / per_arm
            df = (per_arm - 1) * (2 if self.shown == 1 else 1)
        if df < 1:
            return 0
        critical, shift = stats.t.isf(self.alpha / self.comparisons / 2, df), difference / math.sqrt(variance)
        return float(stats.nct.sf(critical, df, shift) + stats.nct.sf(critical, df, -shift))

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
