"""Where an axis has its ticks, and where on it a value lies."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

ROUND_STEPS = (1, 2, 5, 10, 20)  # times a power of ten
TOLERANCE = 1e-9  # so that a rounding error does not add a tick


def ticks(low: float, high: float, most_steps: int = 4) -> list[float]:
    """At least two round values, evenly spaced, that take in `low` and `high`.

    The step is the smallest of which `most_steps` cover the range. Rounding the ends outwards can
    add one more.
    """
    span = (high - low) or abs(high) or 1
    unit = 10 ** math.floor(math.log10(span / most_steps))
    steps = (unit * factor for factor in ROUND_STEPS)
    step = next(step for step in steps if span / step <= most_steps)
    first = math.floor(low / step + TOLERANCE)
    last = max(math.ceil(high / step - TOLERANCE), first + 1)
    return [step * multiple for multiple in range(first, last + 1)]


def tick_label(value: float) -> str:
    return f"{value:z,.6g}".replace("-", "−")


@dataclass(frozen=True)
class Axis:
    ticks: Sequence[float]
    start: float  # where the first tick is drawn
    end: float  # and the last

    def at(self, value: float) -> float:
        """Where a value is drawn. One that is off the axis is drawn at its end."""
        low, high = self.ticks[0], self.ticks[-1]
        clipped = min(max(value, low), high)
        share = (clipped - low) / (high - low)
        return self.start + share * (self.end - self.start)
