"""Plain weighted statistics, which come with no interval."""

from typing import NamedTuple

import numpy as np

from analysis.stats.thresholds import ROUNDING


class Percentiles(NamedTuple):
    p10: float
    median: float
    p90: float


def kish(weights: np.ndarray) -> float:
    """The effective sample size (Kish, 1965): n_eff = sum(a)^2 / sum(a^2)."""
    sum_of_squares = float(weights @ weights)
    if not sum_of_squares:
        return 0.0
    return float(weights.sum()) ** 2 / sum_of_squares


def weighted_sd(values: np.ndarray, weights: np.ndarray) -> float:
    """The standard deviation of the values that exist; with equal weights, the usual one.

    sd^2 = sum(a (y - mean)^2) / sum(a) * n_eff / (n_eff - 1)
    """
    present = ~np.isnan(values)
    values = values[present]
    weights = weights[present]
    n_eff = kish(weights)
    if n_eff <= 1 + ROUNDING:
        return np.nan
    mean = weights @ values / weights.sum()
    mean_square = weights @ (values - mean) ** 2 / weights.sum()
    return float(np.sqrt(mean_square * n_eff / (n_eff - 1)))


def percentiles(values: np.ndarray, weights: np.ndarray) -> Percentiles:
    """The lowest values at which the weighted distribution function reaches 10, 50 and 90%."""
    present = ~np.isnan(values)
    if not present.any():
        return Percentiles(np.nan, np.nan, np.nan)
    quantiles = np.quantile(
        values[present], [0.1, 0.5, 0.9], weights=weights[present], method="inverted_cdf"
    )
    return Percentiles(*quantiles)
