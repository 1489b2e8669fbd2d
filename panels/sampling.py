"""Stratified sampling: bands, allocation and the seeded order in which each stratum is invited."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from panels.bands import EVERYONE, NOT_GIVEN, band_labels, stratum_label

DEFAULT_BANDS = 3
MOST_UNBANDED_VALUES = 12


def quantile_cuts(values: pd.Series, bands: int, by_total: bool = False) -> list[float]:
    """Bands of about equal size or, for a skewed importance, of about equal total."""
    ordered = np.sort(values.dropna().to_numpy())
    if not len(ordered):
        return []
    mass = np.cumsum(ordered) if by_total and ordered.sum() > 0 else np.arange(1, len(ordered) + 1)
    positions = np.searchsorted(mass, mass[-1] * np.arange(1, bands) / bands, side="right")
    cuts = {float(f"{cut:.6g}") for cut in ordered[np.minimum(positions, len(ordered) - 1)]}
    return sorted(cut for cut in cuts if cut > ordered[0])


def banded(values: pd.Series, cuts: Sequence[float]) -> pd.Series:
    codes = np.where(values.isna(), -1, np.searchsorted(cuts, values, side="right"))
    return (
        pd.Series(pd.Categorical.from_codes(codes, band_labels(cuts)), values.index)
        .astype("str")
        .fillna("")
    )


def numeric_order(categories: Iterable[str]) -> list[str] | None:
    """Categories such as <18, 18-29 and 30+ in their order; None if they are not all of
    that kind.
    """
    places = {}
    for category in categories:
        found = re.fullmatch(
            r"(<|≤|under |below )?\s*[>≥]?(-?\d+\.?\d*(?:e[+-]\d+)?)[^/]*", category, re.IGNORECASE
        )
        if not found:
            return None
        places[category] = (float(found[2]), not found[1])
    return sorted(places, key=lambda category: places[category])


def in_order(categories: Iterable[str]) -> list[str]:
    listed = sorted(categories)
    return numeric_order(listed) or listed


def category_counts(values: pd.Series) -> dict[str, float]:
    """People with no value are a category too: they may answer less often than the others."""
    return values.replace("", NOT_GIVEN).value_counts().astype(float).to_dict()


def strata_of(categories: pd.DataFrame) -> pd.Series:
    if not categories.shape[1]:
        return pd.Series(EVERYONE, categories.index, dtype="str")
    cells = categories.groupby(list(categories.columns), sort=False).ngroup()
    labels = [stratum_label(row) for row in categories[~cells.duplicated()].to_numpy().tolist()]
    return pd.Series(pd.array(labels, dtype="str").take(cells.to_numpy()), categories.index)


def random_keys(user_ids: pd.Series, seed: int) -> np.ndarray:
    """A seeded hash of each id: the draw depends on neither the file's row order nor numpy's
    version.
    """
    key = hashlib.sha256(str(seed).encode()).hexdigest()[:16]
    return pd.util.hash_array(user_ids.to_numpy(dtype=object), hash_key=key, categorize=False)


def allocate(total: int, sizes: np.ndarray, claims: np.ndarray) -> np.ndarray:
    """Shares `total` by `claims`, exactly.

    A stratum that is too small is taken whole and the rest is shared again.
    """
    total = min(total, int(sizes.sum()))
    whole = np.zeros(len(sizes), dtype=bool)
    exact = sizes.astype(float)
    while not whole.all():
        open_claims = claims[~whole] if claims[~whole].sum() > 0 else sizes[~whole]
        exact[~whole] = (total - sizes[whole].sum()) * (open_claims / (open_claims.sum() or 1))
        if not (exact > sizes).any():
            break
        whole |= exact > sizes
        exact = np.minimum(exact, sizes)
    counts = np.floor(exact + 1e-9).astype(int)
    counts[np.argsort(counts - exact, kind="stable")[: total - counts.sum()]] += 1
    # No weight can stand in for a stratum that nobody was invited from.
    for empty in np.flatnonzero((counts == 0) & (sizes > 0)):
        if counts.max() > 1:
            counts[np.argmax(np.where(counts > 1, counts - exact, -np.inf))] -= 1
            counts[empty] = 1
    return counts


def allocation(
    strata: pd.Series, total: int, rule: str, measure: pd.Series | None = None
) -> pd.Series:
    """People per stratum.

    `measure` is the importance, or for Neyman the column whose spread counts.
    """
    sizes = strata.value_counts()
    sizes = sizes.loc[in_order(sizes.index)]
    if rule == "equal":
        claims = sizes * 0 + 1
    elif rule == "proportional" or measure is None:
        claims = sizes
    elif rule == "importance":
        claims = measure.groupby(strata).sum()
    else:
        claims = sizes * measure.groupby(strata).std().fillna(0)
    return pd.Series(
        allocate(total, sizes.to_numpy(), claims.loc[sizes.index].to_numpy(float)), sizes.index
    )


def expected_effective_n(
    strata: pd.Series, counts: pd.Series, importance: pd.Series | None = None
) -> float:
    """Kish's effective n if everyone drawn answers: (sum of m)² / sum over strata of N/n times the
    sum of m².
    """
    m = pd.Series(1.0, strata.index) if importance is None else importance
    drawn = counts[counts > 0]
    groups = (
        pd.DataFrame({"people": 1, "m": m, "squares": m**2}).groupby(strata).sum().loc[drawn.index]
    )
    spread = (groups["people"] / drawn * groups["squares"]).sum()
    return float(groups["m"].sum() ** 2 / spread) if spread else 0.0


@dataclass(frozen=True)
class Cohort:
    invited: int
    complete: int


def top_up(target: int, earlier: Cohort, recent: Cohort) -> int:
    """Invitations that should close a stratum's gap, at the response rate of those who have had
    time to answer.

    The recent ones are expected to answer at that rate too or, while it is unknown, all to answer.
    A cohort with no answer counts as having a little under one.
    """
    rate = (
        max(earlier.complete / earlier.invited, 1 / (earlier.invited + 2)) if earlier.invited else 1
    )
    expected = earlier.complete + max(recent.complete, recent.invited * rate)
    return int(np.ceil(max(target - expected, 0) / rate - 1e-9))
