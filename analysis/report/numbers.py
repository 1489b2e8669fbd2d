"""How a report writes its figures."""

import math
from collections.abc import Callable, Iterable

from analysis.report.rows import Estimate
from analysis.stats.comparisons import ALPHA

MISSING = "–"
USUAL_DIGITS = 2
MOST_DIGITS = 6
SIGNIFICANT_DIGITS = 3
SMALLEST_P = 0.001
ROUNDS_TO_ALPHA = 0.0495

Format = Callable[[float], str]


def absent(value: float | None) -> bool:
    return value is None or not math.isfinite(value)


def number(value: float | None, digits: int = USUAL_DIGITS) -> str:
    """With a real minus sign, and none on a figure that rounds to 0."""
    if absent(value):
        return MISSING
    return f"{value:z,.{digits}f}".replace("-", "−")


def scale_ends(scale: tuple[float, float]) -> dict[str, str]:
    low, high = (number(end, 1).removesuffix(".0") for end in scale)
    return {"low": low, "high": high}


def degrees(df: float) -> str:
    """With a decimal only where it has one, and no commas, which stand between two of them."""
    return MISSING if absent(df) else f"{df:.1f}".removesuffix(".0")


def percent(share: float | None, digits: int = 0) -> str:
    if share is None or absent(share):
        return MISSING
    return number(100 * share, digits) + "%"


def p_value(p: float) -> str:
    if absent(p):
        return MISSING
    if p < SMALLEST_P:
        return f"<{SMALLEST_P}"
    if ROUNDS_TO_ALPHA <= p < ALPHA:  # 0.050 must not stand beside a verdict of "clear"
        return f"<{ALPHA}"
    return f"{p:.3f}"


def interval(low: float, high: float, show: Format = number) -> str:
    if absent(low):
        return MISSING
    return f"[{show(low)}, {show(high)}]"


def with_interval(figure: Estimate, show: Format = number) -> str:
    """The estimate, and its interval if it has one."""
    if absent(figure.low):
        return show(figure.estimate)
    return f"{show(figure.estimate)} {interval(figure.low, figure.high, show)}"


def digits_for(values: Iterable[float]) -> int:
    """Enough decimals for three significant digits of the largest value."""
    largest = max((abs(value) for value in values if not math.isnan(value)), default=0)
    if absent(largest) or largest == 0:
        return USUAL_DIGITS
    before_the_point = math.floor(math.log10(largest)) + 1
    return min(max(SIGNIFICANT_DIGITS - before_the_point, 0), MOST_DIGITS)
