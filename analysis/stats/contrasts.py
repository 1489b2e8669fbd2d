"""Estimates and tests of combinations of the conditions' scores."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from analysis.stats import boundary
from analysis.stats.comparisons import is_significant
from analysis.stats.figures import Figure, t_interval
from analysis.stats.jackknife import Fit
from analysis.stats.significance import FTest, is_singular
from analysis.stats.thresholds import ROUNDING, enough_for_interval


@dataclass(frozen=True)
class Contrasts:
    """Each row of `matrix` weights the columns of `fit`."""

    fit: Fit
    matrix: np.ndarray
    sample: np.ndarray  # per column. Different samples have no person in common.

    @property
    def used(self) -> np.ndarray:
        return np.abs(self.matrix).max(axis=0, initial=0) > ROUNDING

    @property
    def estimates(self) -> np.ndarray:
        return self.matrix[:, self.used] @ self.fit.theta[self.used]

    def covariance(self, columns: np.ndarray) -> np.ndarray:
        """C V C', from these columns alone."""
        matrix = self.matrix[:, columns]
        return matrix @ self.fit.covariance[np.ix_(columns, columns)] @ matrix.T

    def can_be_tested(self) -> bool:
        used = self.used
        if not used.any() or not enough_for_interval(self.fit.n_eff[used].min()):
            return False
        covariance = self.covariance(used)
        return not np.isnan(covariance).any() and not is_singular(covariance)

    def df(self) -> float:
        """Those of C V C', after Krishnamoorthy and Yu (2004). For q contrasts:

            df = q (q + 1) / sum((trace(S^2) + trace(S)^2) / (n_eff - 1))

        The sum is over the samples, each with its share S = V_sample V^-1 and its smallest n_eff.
        One sample gives n_eff - 1, and one contrast gives Welch's df. A pair keeps the df that it
        has among the differences, so that it has one p-value.
        """
        used = self.used
        if used.sum() == 2:
            return self.fit.n_eff[used].min() - 1
        q = len(self.matrix)
        inverse = np.linalg.inv(self.covariance(used))
        total = 0.0
        for number in np.unique(self.sample[used]):
            columns = used & (self.sample == number)
            share = self.covariance(columns) @ inverse
            own_df = self.fit.n_eff[columns].min() - 1
            total += (np.trace(share @ share) + np.trace(share) ** 2) / own_df
        return q * (q + 1) / total

    def figure(self) -> Figure:
        """Of the only row."""
        (estimate,) = self.estimates
        if not self.can_be_tested():
            return Figure(float(estimate))
        variance = self.covariance(self.used).item()
        return t_interval(estimate, variance, self.df() + 1, self.fit.scale)

    def test(self) -> FTest:
        """Wald's test that all q are 0, with Hotelling's correction for an estimated covariance:

        F = theta' V^-1 theta / q * (df - q + 1) / df,  on q and df - q + 1 degrees
        """
        if not self.can_be_tested():
            return FTest()
        q = len(self.matrix)
        df = self.df()
        df2 = df - q + 1
        if df2 < 1:
            return FTest()
        wald = self.estimates @ np.linalg.solve(self.covariance(self.used), self.estimates)
        f = wald / q * df2 / df
        return FTest(f, q, df2, p=special.fdtrc(q, df2, f))


def is_clear(test: FTest, watched_alpha: float | None) -> bool:
    if watched_alpha:
        return bool(boundary.log_e_value(test.f, test.df1, test.df2) >= -np.log(watched_alpha))
    return is_significant(test.p)
