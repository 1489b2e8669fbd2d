"""Tests of several numbers at once, and the correction for making several tests."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from analysis.stats.thresholds import ROUNDING

FEWEST_EXPECTED = 2  # events in each group, for the chi-squared distribution to be near enough


@dataclass(frozen=True)
class FTest:
    """All NaN where there is nothing to test."""

    f: float = np.nan
    df1: float = np.nan
    df2: float = np.nan
    p: float = np.nan


def is_singular(covariance: np.ndarray) -> bool:
    scale = max(covariance.max(), ROUNDING)
    return bool(np.linalg.eigvalsh(covariance).min() <= ROUNDING * scale)


def wald_test(estimates: np.ndarray, delta: np.ndarray, df2: float) -> FTest:
    """Wald's test that all q estimates are 0: F = theta' V^-1 theta / q, on q and df2 degrees.

    V is the jackknife's covariance, from `delta`. Where it is singular there is no test.
    """
    df1 = len(estimates)
    if not df1:
        return FTest()
    people = len(delta)
    covariance = delta.T @ delta * (people - 1) / people
    if is_singular(covariance):
        return FTest()
    f = estimates @ np.linalg.solve(covariance, estimates) / df1
    return FTest(f, df1, df2, p=special.fdtrc(df1, df2, f))


def equal_rates_p(events: pd.Series, trials: pd.Series) -> float | None:
    """The p of Pearson's test that the groups share one rate; None where it does not apply.

        chi^2 = sum((events - expected)^2 / (expected (1 - rate))),  expected = trials * rate

    Every group must have had a trial.
    """
    rate = events.sum() / trials.sum()
    expected = trials * rate
    applies = len(trials) > 1 and expected.min() >= FEWEST_EXPECTED and rate < 1
    if not applies:
        return None
    statistic = ((events - expected) ** 2 / (expected * (1 - rate))).sum()
    return special.chdtrc(len(trials) - 1, statistic)


def holm(p_values: Sequence[float] | np.ndarray) -> np.ndarray:
    """Holm's (1979) step-down adjustment, over the p-values that are not NaN.

    The smallest of m is multiplied by m, the next by m - 1, and so on. None may then be below
    the one before it, or above 1.
    """
    p = np.asarray(p_values, dtype=float)
    tests = np.count_nonzero(~np.isnan(p))
    ascending = np.argsort(p)[:tests]  # NaN sorts last
    multiplied = p[ascending] * np.arange(tests, 0, -1)
    adjusted = np.full(len(p), np.nan)
    adjusted[ascending] = np.minimum(np.maximum.accumulate(multiplied), 1)
    return adjusted
