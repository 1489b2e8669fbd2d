"""The bar that a difference must pass once someone has looked at a running study.

It is the t-test's normal-mixture boundary (docs/method.md, "Looks"). The e-value of a t statistic
says how much likelier the answers are if the true effect was drawn from a normal distribution
around 0 than if it is exactly 0:

    r = PRIOR / (PRIOR + df + 1)
    e = sqrt(r) * ((1 + t^2 / df) / (1 + r t^2 / df)) ^ ((df + 1) / 2)

With no true effect, the chance that e ever reaches 1 / alpha is at most alpha, however often
anyone looks (Ville's inequality). The pairs share alpha, so a pair is clear at e = pairs / alpha.
"""

import math

# The precision of that normal distribution, for an effect in standard deviations.
PRIOR = 10

# The alpha of a study that was looked at. With a fixed end it is so small that the ordinary test
# at that end still holds its 5%.
WITH_FIXED_END = 0.01
WITH_NO_END = 0.05


def critical_t(df: float, pairs: int, alpha: float) -> float:
    """The t at which e reaches pairs / alpha; infinite while there are too few people for any.

    With `ratio` for the fraction in the formula for e, solve in two steps:

        ratio = (e / sqrt(r)) ^ (2 / (df + 1))
        t^2   = df (ratio - 1) / (1 - r ratio)
    """
    r = PRIOR / (PRIOR + df + 1)
    e = pairs / alpha
    ratio = (e / math.sqrt(r)) ** (2 / (df + 1))
    if r * ratio >= 1:  # however large t grows, the fraction stays below 1 / r
        return math.inf
    return math.sqrt(df * (ratio - 1) / (1 - r * ratio))


def log_e_value(f: float, df1: float, df2: float) -> float:
    """For an F statistic, with that distribution on each of its df1 dimensions:

        e = r ^ (df1 / 2) * ((1 + x) / (1 + r x)) ^ ((df1 + df2) / 2),  x = F df1 / df2

    With one dimension, it is the e-value of t = sqrt(F).
    """
    r = PRIOR / (PRIOR + df1 + df2)
    x = f * df1 / df2
    return (df1 * math.log(r) + (df1 + df2) * (math.log1p(x) - math.log1p(r * x))) / 2
