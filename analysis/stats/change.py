"""The change in a score from one study to another, where some people may be in both."""

import math

import numpy as np

from analysis.stats.figures import Figure, t_interval
from analysis.stats.thresholds import ROUNDING


def unit_influence(delta: np.ndarray) -> np.ndarray:
    """Each column of the jackknife's delta, scaled to length 1; 0 where it has no variance.

    The products of two studies' columns, summed over the people in both, are then the correlation
    of the two estimates.
    """
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.nan_to_num(delta / np.linalg.norm(delta, axis=0), posinf=0, neginf=0)


def change_between(earlier: Figure, later: Figure, correlation: float) -> Figure:
    """later - earlier, with the variance se1^2 + se2^2 - 2 r se1 se2 and the smaller df.

    With the same people and no weights this is the paired t-test.
    """
    estimate = later.estimate - earlier.estimate
    if math.isnan(earlier.se) or math.isnan(later.se):
        return Figure(estimate)
    covariance = correlation * earlier.se * later.se
    variance = earlier.se**2 + later.se**2 - 2 * covariance
    if variance <= ROUNDING * (earlier.se**2 + later.se**2):  # everyone changed by the same
        return Figure(estimate)
    return t_interval(estimate, variance, n_eff=min(earlier.df, later.df) + 1)
