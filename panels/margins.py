"""The population's counts per category, from a table that the researcher gives."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from blindtaste.core.models import Dataset
from blindtaste.core.storage.stored_tables import load_table
from blindtaste.core.tables.columns import plain
from panels.bands import band_labels
from panels.sampling import numeric_order

Counts = dict[str, dict[str, float]]  # by variable, then by category

FITTING_ROUNDS = 200
SINGLE_NUMBER = re.compile(r"-?[\d.]+")
NUMBER_IN_LABEL = re.compile(r"-?\d+\.?\d*")


@dataclass(frozen=True)
class Margins:
    counts: Counts

    def implied_cuts(self, name: str) -> list[float]:
        """Categories such as 18-29, 30-49 and 50+ tell where to cut a numeric attribute."""
        categories = self._in_numeric_order(name)
        if all(SINGLE_NUMBER.fullmatch(category) for category in categories):
            return []  # these are values, not ranges
        return [lower_end(category) for category in categories[1:]]

    def banded(self, cuts: Mapping[str, Sequence[float]]) -> Counts:
        """The counts, with categories renamed to the bands that they stand for."""
        renamed = dict(self.counts)
        for name, counts in self.counts.items():
            if name in cuts and self.implied_cuts(name) == list(cuts[name]):
                pairs = zip(band_labels(cuts[name]), self._in_numeric_order(name), strict=False)
                renamed[name] = {band: counts[category] for band, category in pairs}
        return renamed

    def _in_numeric_order(self, name: str) -> list[str]:
        """A variable's categories; none unless they are all numbers or ranges."""
        return numeric_order(self.counts.get(name, ())) or []


def lower_end(category: str) -> float:
    return float(NUMBER_IN_LABEL.findall(category)[0])


def read_margins(population: Dataset | None, names: Iterable[str]) -> Margins:
    """`names` gives the variables' spelling: Age in the table is the attribute age."""
    if population is None:
        return Margins({})
    spelling = {plain(name): name for name in names}
    counts: Counts = {}
    for variable, category, count in load_table(population).frame.itertuples(index=False):
        name = spelling.get(plain(variable), variable)
        counts.setdefault(name, {})[category] = count
    return Margins(counts)


def adjusted_sizes(strata: pd.Series, categories: pd.DataFrame, given: Counts) -> dict[str, float]:
    """Each stratum's size N_h: the panel's count, fitted to the population's margins.

    `given` has the margins of some stratifying variables, or of none. The sizes are scaled to each
    in turn, which is iterative proportional fitting (Deming and Stephan 1940).
    """
    sizes = strata.value_counts().astype(float)
    if not given:
        return sizes.to_dict()
    categories_by_stratum = categories[list(given)].groupby(strata).first()
    rounds = FITTING_ROUNDS if len(given) > 1 else 1  # one margin is met at the first try
    for _round in range(rounds):
        for name, counts in given.items():
            sizes = scaled_to_margin(sizes, categories_by_stratum[name], counts)
    return sizes.to_dict()


def scaled_to_margin(
    sizes: pd.Series, categories: pd.Series, counts: Mapping[str, float]
) -> pd.Series:
    """N_h × the population's count of h's category / Σ N_h over the strata of that category.

    Strata with no value for the variable keep their share of the whole.
    """
    categories = categories[categories != ""]
    before = sizes[categories.index]
    category_totals = before.groupby(categories).transform("sum")
    after = (before * categories.map(counts) / category_totals).fillna(0)
    growth = after.sum() / before.sum()
    scaled = sizes * growth
    scaled[categories.index] = after
    return scaled
