"""Whether a candidate may replace the baseline: is it better, or at least not a margin worse?"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, special

from analysis.stats import boundary
from analysis.stats.comparisons import ALPHA
from analysis.stats.figures import Figure, Limits
from analysis.stats.scored import Scored

BETTER = "better"
NO_WORSE = "no-worse"
WORSE = "worse"
UNDECIDED = "undecided"
SHIPPABLE = {BETTER, NO_WORSE}

POWER = 0.8
MOST_GROWTH = 100  # times the people so far. A gap that needs more is as good as on the margin.


@dataclass(frozen=True)
class Rule:
    margin: float
    candidates: int  # which share alpha
    watched_alpha: float | None

    def critical_t(self, df: float) -> float:
        if self.watched_alpha:
            return boundary.critical_t(df, self.candidates, self.watched_alpha)
        return float(special.stdtrit(df, 1 - ALPHA / 2 / self.candidates))


@dataclass(frozen=True)
class Trial:
    """One candidate minus the baseline, on one construct."""

    rule: Rule
    gap: Figure
    limits: Limits  # of the interval that holds for all the candidates together
    direct_limits: Limits  # side by side, of the two's own comparisons
    lower_is_better: bool

    @classmethod
    def of(
        cls, rule: Rule, scored: Scored, pair: tuple[int, int], lower_is_better: bool
    ) -> "Trial":
        gap = scored.gap(*pair)
        limits = scored.limits_on_scale(gap, rule.critical_t(gap.df))
        return cls(rule, gap, limits, scored.direct_limits(*pair), lower_is_better)

    def as_gain(self, points: float) -> float:
        return -points if self.lower_is_better else points

    @property
    def gain(self) -> float:
        return self.as_gain(self.gap.estimate)

    def against_the_margin(self, limits: Limits) -> str:
        least, most = sorted(map(self.as_gain, limits))
        if least > -self.rule.margin:
            return NO_WORSE
        return WORSE if most < -self.rule.margin else UNDECIDED

    @property
    def is_disputed(self) -> bool:
        """Strengths count wins over third parties, which must not outvote the two's own."""
        findings = map(self.against_the_margin, [self.limits, self.direct_limits])
        return set(findings) == {NO_WORSE, WORSE}

    @property
    def outcome(self) -> str:
        return UNDECIDED if self.is_disputed else self.against_the_margin(self.limits)

    def growth(self) -> float:
        """How many times the people so far would settle it, if the gap stays as it is.

        Whoever reads this and goes on has looked, so it counts on the boundary.
        """
        alpha = self.rule.watched_alpha or boundary.WITH_NO_END
        distance = abs(self.gain + self.rule.margin) / self.gap.se  # in standard errors

        def spare(growth: float) -> float:
            critical = boundary.critical_t(self.gap.df * growth, self.rule.candidates, alpha)
            return distance * math.sqrt(growth) / (critical + special.ndtri(POWER)) - 1

        if self.is_disputed or not spare(MOST_GROWTH) > 0:
            return math.inf
        return 1 if spare(1) >= 0 else optimize.brentq(spare, 1, MOST_GROWTH)


def decide(primary: Trial, is_clear: bool, guardrails: Sequence[Trial]) -> str:
    """`is_clear` is the pair's verdict among the differences.

    Every guardrail must pass, so they need no correction for their number.
    """
    is_better = is_clear and primary.gain > 0
    if any(trial.outcome == WORSE for trial in [primary, *guardrails]):
        return WORSE
    if any(trial.outcome != NO_WORSE for trial in guardrails):
        return UNDECIDED
    return BETTER if is_better else primary.outcome


def growth_to_decide(trials: Sequence[Trial]) -> float:
    """It takes all of them to ship, and only one to fail."""
    failing = [trial.growth() for trial in trials if trial.gain < -trial.rule.margin]
    return min(failing) if failing else max(trial.growth() for trial in trials)


def chances_to_score_higher(first: np.ndarray, second: np.ndarray, a: np.ndarray) -> list[float]:
    """For a person from each of two samples: that the first scores higher, the same, or lower."""
    values = np.unique(np.concatenate([first, second]))

    def shares(scores: np.ndarray) -> np.ndarray:
        present = ~np.isnan(scores)
        totals = np.bincount(np.searchsorted(values, scores[present]), a[present], len(values))
        return totals / totals.sum()

    own = shares(first)
    other = shares(second)
    same = own @ other
    higher = own @ other.cumsum() - same
    return [higher, same, 1 - higher - same]
