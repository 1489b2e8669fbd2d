"""Names for ranges of a number. A cut point belongs to the band above it."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

NOT_GIVEN = "not given"
EVERYONE = "all"
WITHHELD = "withheld"  # in place of a value that would give a person or an arm away
SEPARATOR = " / "  # between the categories in a stratum's label
SEPARATOR_IN_CATEGORY = " // "  # so that two different cells never share a label


def band_labels(cuts: Sequence[float]) -> list[str]:
    if not cuts:
        return [EVERYONE]
    points = [f"{cut:.12g}" for cut in cuts]
    between = [f"{low} to <{high}" for low, high in pairwise(points)]
    return [f"<{points[0]}", *between, f"{points[-1]}+"]


def band_of(value: float, cuts: Sequence[float]) -> str:
    return band_labels(cuts)[bisect_right(cuts, value)]


def stratum_label(categories: Sequence[str]) -> str:
    """The name of the stratum that has these categories, one for each stratifying variable."""
    parts = [category or NOT_GIVEN for category in categories]
    if not parts:
        return EVERYONE
    if len(parts) == 1:
        return parts[0]
    return SEPARATOR.join(part.replace(SEPARATOR, SEPARATOR_IN_CATEGORY) for part in parts)


def without_part(label: str, index: int) -> str:
    """A stratum's label as if that one of its several variables had not been stratified on."""
    parts = label.split(SEPARATOR)
    if len(parts) == 1:
        return label
    return SEPARATOR.join(parts[:index] + parts[index + 1 :])
