"""An estimate with its interval and p-value."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from analysis.stats.thresholds import ROUNDING, enough_for_interval

UPPER_QUANTILE = 0.975  # of a two-sided 95% interval

Limits = tuple[float, float]  # low, high


@dataclass(frozen=True)
class Figure:
    """All but the estimate is NaN where no interval can be trusted."""

    estimate: float
    se: float = np.nan
    df: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan  # two-sided, against a true value of 0


def usual_t(df: float) -> float:
    """How many standard errors a 95% interval reaches to each side."""
    return float(special.stdtrit(df, UPPER_QUANTILE))


def two_sided_p(t: float, df: float) -> float:
    return 2 * special.stdtr(df, -abs(t))


def t_interval(estimate: float, variance: float, n_eff: float, scale: float = 1) -> Figure:
    """estimate ± t se, with n_eff - 1 degrees of freedom; or the estimate alone.

    It stands alone with too few people, and where the standard error is NaN or 0. `scale` is the
    size of the numbers, against which a standard error is told from a rounding error.
    """
    se = np.sqrt(max(variance, 0))
    varies = se > ROUNDING * scale
    if not (varies and enough_for_interval(n_eff)):
        return Figure(float(estimate))
    df = n_eff - 1
    half_width = usual_t(df) * se
    return Figure(
        estimate=float(estimate),
        se=float(se),
        df=float(df),
        low=float(estimate - half_width),
        high=float(estimate + half_width),
        p=float(two_sided_p(estimate / se, df)),
    )
