"""What the weights did: the sample against the population, and the notes on merges. No Django."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from analysis.stats.margins import Margin
from analysis.stats.weighting import Weights
from blindtaste.core.i18n.translation import Message, gettext_noop

MERGED = gettext_noop(
    "Categories of “%(variable)s” with fewer than 3 respondents were merged: %(groups)s."
)
MERGED_IN_ARMS = gettext_noop(
    "Categories of “%(variable)s” with fewer than 3 respondents in some arm were merged in all "
    "arms: %(groups)s."
)
HARDLY_REPRESENTED = gettext_noop(
    "People with “%(category)s” as “%(variable)s” are %(share)s of the population but are hardly "
    "represented: others stand in for them."
)
RAKING_DROPPED = gettext_noop(
    "The arms are too small to be raked one by one, so only the strata were used."
)
WEIGHTS_DROPPED = gettext_noop(
    "The arms are too small to be raked one by one, so no population weights were used."
)
DEPARTURES = {
    MERGED,
    MERGED_IN_ARMS,
    RAKING_DROPPED,
    WEIGHTS_DROPPED,
}  # from the weighting that was asked for


def shares_of(margin: Margin, weights: Weights, people: np.ndarray) -> pd.DataFrame:
    def totals(values: np.ndarray) -> np.ndarray:
        return np.bincount(margin.codes[people], values[people], len(margin.labels))

    def shares(values: np.ndarray) -> pd.Series:
        return pd.Series(totals(values)) / values[people].sum()

    ones = np.ones(len(weights.w))
    return pd.DataFrame(
        {
            "variable": margin.name,
            "category": margin.labels,
            "respondents": totals(ones).astype(int),
            "sample": shares(ones),
            "population": margin.totals / margin.totals.sum(),
            "weighted": shares(weights.w),
            "with_importance": shares(weights.a),
        }
    )


def overall(weights: Weights) -> pd.DataFrame:
    everyone = np.ones(len(weights.w), dtype=bool)
    parts = [shares_of(margin, weights, everyone) for margin in weights.margins]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def by_arm(weights: Weights, arm: np.ndarray, algorithms: Sequence[str]) -> pd.DataFrame:
    parts = [
        shares_of(margin, weights, arm == number).assign(algorithm=algorithms[number])
        for margin in weights.margins
        for number in np.unique(arm)
    ]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def notes(weights: Weights, names: Mapping[str, str]) -> Iterator[Message]:
    for margin in weights.margins:
        name = names.get(margin.name, margin.name)
        for category, share in margin.scarce.items():
            yield Message(
                HARDLY_REPRESENTED,
                {"category": category, "variable": name, "share": f"{share:.0%}"},
            )
        if margin.merged:
            text = MERGED_IN_ARMS if weights.group.any() else MERGED
            yield Message(text, {"variable": name, "groups": "; ".join(margin.merged)})
    if weights.raking_dropped:
        yield Message(RAKING_DROPPED if weights.margins else WEIGHTS_DROPPED)
