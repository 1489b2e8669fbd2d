"""The bar that a difference must pass once someone has looked at a running study.

It holds at every look.

It is the t-test's normal-mixture boundary: a pair is clear when its e-value reaches pairs / alpha,
with

r = PRIOR / (PRIOR + df + 1) e = sqrt(r) * ((1 + t^2 / df) / (1 + r t^2 / df)) ^ ((df + 1) / 2)
"""

import math

PRIOR = 10
WITH_FIXED_END = 0.01  # so little that the ordinary test at the planned end still holds its 5%
WITH_NO_END = 0.05


def critical_t(df: float, pairs: int, alpha: float) -> float:
    """The t at which e reaches pairs / alpha; infinite while there are too few people for any t to
    do so.
    """
    r = PRIOR / (PRIOR + df + 1)
    ratio = (pairs / alpha / math.sqrt(r)) ** (2 / (df + 1))
    if r * ratio >= 1:
        return math.inf
    return math.sqrt(df * (ratio - 1) / (1 - r * ratio))
