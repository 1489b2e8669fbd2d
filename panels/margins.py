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

Counts = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Margins:
    counts: Counts

    def implied_cuts(self, name: str) -> list[float]:
        """Categories such as 18-29, 30-49 and 50+ tell where to cut a numeric attribute."""
        ordered = numeric_order(self.counts.get(name, ())) or []
        if all(re.fullmatch(r"-?[\d.]+", category) for category in ordered):
            return []
        return [float(re.findall(r"-?\d+\.?\d*", category)[0]) for category in ordered[1:]]

    def banded(self, cuts: Mapping[str, Sequence[float]]) -> Counts:
        """The counts, with categories renamed to the bands that they stand for."""
        counts = dict(self.counts)
        for name in cuts.keys() & counts.keys():
            if self.implied_cuts(name) == list(cuts[name]):
                ordered = numeric_order(counts[name]) or []
                counts[name] = dict(
                    zip(
                        band_labels(cuts[name]),
                        map(counts[name].__getitem__, ordered),
                        strict=False,
                    )
                )
        return counts


def read_margins(population: Dataset | None, names: Iterable[str]) -> Margins:
    """`names` gives the variables' spelling: Age in the table is the attribute age."""
    spelling = {plain(name): name for name in names}
    counts: Counts = {}
    for variable, category, count in (
        load_table(population).frame.itertuples(index=False) if population else []
    ):
        counts.setdefault(spelling.get(plain(variable), variable), {})[category] = count
    return Margins(counts)


def adjusted_sizes(strata: pd.Series, categories: pd.DataFrame, given: Counts) -> dict[str, float]:
    """N_h: the panel's count, scaled to the population's margins where it has some for a
    stratifying variable.
    """
    cells = categories[list(given)].groupby(strata).first() if given else None
    sizes = strata.value_counts().astype(float)
    for _round in range(200 if len(given) > 1 else 1):
        for name, counts in given.items():
            assert cells is not None
            known = cells.index[cells[name] != ""]
            category = cells.loc[known, name]
            totals = sizes[known].groupby(category).transform("sum")
            scaled = (sizes[known] * category.map(counts) / totals).fillna(0)
            sizes *= scaled.sum() / sizes[known].sum()  # those with no value keep their share
            sizes[known] = scaled
    return sizes.to_dict()
