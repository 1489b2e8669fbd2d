"""Stratified sampling: bands, allocation and the seeded order in which each stratum is invited.

In the formulas, stratum h has N_h people, of whom n_h are drawn, and m is a person's importance.
"""

import hashlib
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from panels.bands import EVERYONE, NOT_GIVEN, band_labels, stratum_label

DEFAULT_BANDS = 3
MOST_UNBANDED_VALUES = 12
CUT_DIGITS = 6
HASH_KEY_LENGTH = 16  # what pandas takes
ROUNDING_ERROR = 1e-9  # keeps a whole number whole when it comes out a hair below or above
NUMERIC_CATEGORY = re.compile(
    r"(?P<below><|≤|under |below )?\s*[>≥]?(?P<number>-?\d+\.?\d*(?:e[+-]\d+)?)[^/]*", re.IGNORECASE
)


def significant(number: float, digits: int) -> float:
    return float(f"{number:.{digits}g}")


def quantile_cuts(values: pd.Series, bands: int, by_total: bool = False) -> list[float]:
    """Cut points for bands of about equal size or, for a skewed importance, about equal total.

    Ties can leave fewer bands than were asked for.
    """
    ordered = np.sort(values.dropna().to_numpy())
    if len(ordered) == 0:
        return []
    if by_total and ordered.sum() > 0:
        running_total = np.cumsum(ordered)
    else:
        running_total = np.arange(1, len(ordered) + 1)
    band_ends = running_total[-1] * np.arange(1, bands) / bands
    first_above = np.searchsorted(running_total, band_ends, side="right")
    first_above = np.minimum(first_above, len(ordered) - 1)
    cuts = {significant(cut, CUT_DIGITS) for cut in ordered[first_above]}
    # A cut at the smallest value would leave the band below it empty.
    return sorted(cut for cut in cuts if cut > ordered[0])


def banded(values: pd.Series, cuts: Sequence[float]) -> pd.Series:
    """The label of each value's band; empty where there is no value."""
    band_numbers = np.searchsorted(cuts, values, side="right")
    codes = np.where(values.isna(), -1, band_numbers)  # pandas' code for a gap
    labels = pd.Categorical.from_codes(codes, band_labels(cuts))
    return pd.Series(labels, values.index).astype("str").fillna("")


def numeric_order(categories: Iterable[str]) -> list[str] | None:
    """Categories such as <18, 18-29 and 30+ in their order; None unless all are of that kind."""
    places = {}
    for category in categories:
        parts = NUMERIC_CATEGORY.fullmatch(category)
        if not parts:
            return None
        starts_at_number = not parts["below"]  # so <18 comes before 18-29
        places[category] = (float(parts["number"]), starts_at_number)
    return sorted(places, key=lambda category: places[category])


def in_order(categories: Iterable[str]) -> list[str]:
    alphabetical = sorted(categories)
    return numeric_order(alphabetical) or alphabetical


def category_counts(values: pd.Series) -> dict[str, float]:
    """People with no value are a category too: they may answer less often than the others."""
    counts = values.replace("", NOT_GIVEN).value_counts()
    return counts.astype(float).to_dict()


def strata_of(categories: pd.DataFrame) -> pd.Series:
    """Each person's stratum, from a column of categories for each stratifying variable."""
    if categories.columns.empty:
        return pd.Series(EVERYONE, categories.index, dtype="str")
    # Cells are numbered in order of appearance, so a label is made once per cell, not per person.
    cell_numbers = categories.groupby(list(categories.columns), sort=False).ngroup()
    cells = categories[~cell_numbers.duplicated()].to_numpy().tolist()
    labels = pd.array([stratum_label(cell) for cell in cells], dtype="str")
    return pd.Series(labels.take(cell_numbers.to_numpy()), categories.index)


def random_keys(user_ids: pd.Series, seed: int) -> np.ndarray:
    """A seeded hash of each id. People are invited in the order of their keys.

    So the draw depends on neither the file's row order nor numpy's version.
    """
    hash_key = hashlib.sha256(str(seed).encode()).hexdigest()[:HASH_KEY_LENGTH]
    return pd.util.hash_array(user_ids.to_numpy(dtype=object), hash_key=hash_key, categorize=False)


def allocation(
    strata: pd.Series, total: int, rule: str, measure: pd.Series | None = None
) -> pd.Series:
    """How many of `total` people to draw from each stratum. By rule, n_h is in proportion to:

    equal         1
    proportional  N_h
    importance    the stratum's sum of `measure`
    neyman        N_h S_h, where S_h is the stratum's standard deviation of `measure`

    The last gives the mean of `measure` its least variance (Neyman 1934; Cochran 1977, Sampling
    Techniques, chapter 5). With no `measure`, the last two are proportional.
    """
    sizes = strata.value_counts()
    sizes = sizes.loc[in_order(sizes.index)]
    if rule == "equal":
        claims = pd.Series(1, sizes.index)
    elif rule == "proportional" or measure is None:
        claims = sizes
    elif rule == "importance":
        claims = measure.groupby(strata).sum()
    else:
        deviations = measure.groupby(strata).std().fillna(0)
        claims = sizes * deviations
    counts = allocate(total, sizes.to_numpy(), claims.loc[sizes.index].to_numpy(float))
    return pd.Series(counts, sizes.index)


def allocate(total: int, sizes: np.ndarray, claims: np.ndarray) -> np.ndarray:
    """Shares `total` among strata by their `claims`, in whole people and within their `sizes`."""
    total = min(total, int(sizes.sum()))
    shares = exact_shares(total, sizes, claims)
    counts = by_largest_remainder(total, shares)
    return with_no_stratum_skipped(counts, shares, sizes)


def exact_shares(total: int, sizes: np.ndarray, claims: np.ndarray) -> np.ndarray:
    """n_h = total × claim_h / Σ claims, before rounding.

    A stratum that is too small for its share is taken whole, and the rest is shared again.
    """
    taken_whole = np.zeros(len(sizes), dtype=bool)
    shares = sizes.astype(float)
    while not taken_whole.all():
        open_claims = claims[~taken_whole]
        if not open_claims.sum() > 0:
            open_claims = sizes[~taken_whole]
        left_to_share = total - sizes[taken_whole].sum()
        fractions = open_claims / (open_claims.sum() or 1)
        shares[~taken_whole] = left_to_share * fractions
        overdrawn = shares > sizes
        if not overdrawn.any():
            break
        taken_whole |= overdrawn
        shares = np.minimum(shares, sizes)
    return shares


def by_largest_remainder(total: int, shares: np.ndarray) -> np.ndarray:
    """Rounds down, and gives what is left to the largest remainders (Hamilton's method)."""
    counts = np.floor(shares + ROUNDING_ERROR).astype(int)
    remainders = shares - counts
    largest_first = np.argsort(-remainders, kind="stable")
    left_over = total - counts.sum()
    counts[largest_first[:left_over]] += 1
    return counts


def with_no_stratum_skipped(
    counts: np.ndarray, shares: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """No weight can stand in for a stratum that nobody was invited from, so each gets a place.

    The place comes from the stratum that is furthest above its share and has one to spare.
    """
    counts = counts.copy()
    for skipped in np.flatnonzero((counts == 0) & (sizes > 0)):
        can_spare = counts > 1
        if can_spare.any():
            surplus = np.where(can_spare, counts - shares, -np.inf)
            counts[np.argmax(surplus)] -= 1
            counts[skipped] = 1
    return counts


def expected_effective_n(
    strata: pd.Series, counts: pd.Series, importance: pd.Series | None = None
) -> float:
    """The effective n to expect if everyone drawn answers: (Σ m)² / Σ (m² N_h / n_h).

    This is Kish's (Σ a)² / Σ a² (Kish 1965, Survey Sampling) for the weights a = m N_h / n_h, with
    each sum replaced by its expectation. The sums cover everyone in the strata drawn from.
    """
    if importance is None:
        importance = pd.Series(1.0, strata.index)
    drawn = counts[counts > 0]
    people = pd.DataFrame({"size": 1, "importance": importance, "squares": importance**2})
    totals = people.groupby(strata).sum().loc[drawn.index]
    design_weights = totals["size"] / drawn
    sum_of_weights = totals["importance"].sum()
    sum_of_squared_weights = (design_weights * totals["squares"]).sum()
    if not sum_of_squared_weights:
        return 0.0
    return float(sum_of_weights**2 / sum_of_squared_weights)


@dataclass(frozen=True)
class Cohort:
    """People of one stratum who were invited, and how many of them have completed the study."""

    invited: int
    complete: int


def top_up(target: int, earlier: Cohort, recent: Cohort) -> int:
    """The invitations that should close a stratum's gap: (target − expected) / rate, rounded up.

    The rate is that of the `earlier` people, who have had time to answer. The `recent` ones are
    expected to answer at that rate too, unless more of them have already.
    """
    rate = response_rate(earlier)
    expected = earlier.complete + max(recent.complete, recent.invited * rate)
    gap = max(target - expected, 0)
    return math.ceil(gap / rate - ROUNDING_ERROR)


def response_rate(cohort: Cohort) -> float:
    """1 while it is unknown, and never 0.

    With no answer from n people it is 1 / (n + 2), by Laplace's rule of succession.
    """
    if not cohort.invited:
        return 1
    return max(cohort.complete / cohort.invited, 1 / (cohort.invited + 2))
