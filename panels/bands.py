"""Names for ranges of a number. A cut point belongs to the band above it."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

NOT_GIVEN = "not given"
EVERYONE = "all"
WITHHELD = "withheld"  # in place of a value that would give a person or an arm away


def band_labels(cuts: Sequence[float]) -> list[str]:
    if not cuts:
        return [EVERYONE]
    points = [f"{cut:.12g}" for cut in cuts]
    return [
        f"<{points[0]}",
        *(f"{low} to <{high}" for low, high in pairwise(points)),
        f"{points[-1]}+",
    ]


def band_of(value: float, cuts: Sequence[float]) -> str:
    return band_labels(cuts)[bisect_right(cuts, value)]


def without_part(label: str, index: int) -> str:
    """A stratum's label as if that one of its several variables had not been stratified on."""
    parts = label.split(" / ")
    return " / ".join(parts[:index] + parts[index + 1 :]) if len(parts) > 1 else label


def stratum_label(categories: Sequence[str]) -> str:
    # The separator is doubled inside a category, so that two different cells never share a label.
    if len(categories) == 1:
        return categories[0] or NOT_GIVEN
    return (
        " / ".join(category.replace(" / ", " // ") or NOT_GIVEN for category in categories)
        or EVERYONE
    )
