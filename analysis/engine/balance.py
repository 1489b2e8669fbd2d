"""What the weights did: the sample against the population, and the notes on merges."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.engine.estimate import Analysis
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
# The notes that tell of a departure from the weighting that was asked for.
DEPARTURES = {MERGED, MERGED_IN_ARMS, RAKING_DROPPED, WEIGHTS_DROPPED}


@dataclass(frozen=True)
class BalanceTables:
    overall: pd.DataFrame
    by_arm: pd.DataFrame  # only between subjects, or with groups of conditions
    empty_cells: pd.DataFrame  # only with strata


def tables_of(analysis: Analysis) -> BalanceTables:
    weights = analysis.weights
    if analysis.arm is None:
        arm_balance = pd.DataFrame()
    else:
        arm_balance = by_arm(weights, analysis.arm, analysis.arm_names)
    return BalanceTables(overall(weights), arm_balance, empty_cells(analysis))


def overall(weights: Weights) -> pd.DataFrame:
    everyone = np.ones(len(weights.w), dtype=bool)
    return stacked([shares_of(margin, weights, everyone) for margin in weights.margins])


def by_arm(weights: Weights, arm: np.ndarray, algorithms: Sequence[str]) -> pd.DataFrame:
    tables = []
    for margin in weights.margins:
        for number in np.unique(arm):
            shares = shares_of(margin, weights, arm == number)
            tables.append(shares.assign(algorithm=algorithms[number]))
    return stacked(tables)


def stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def shares_of(margin: Margin, weights: Weights, chosen: np.ndarray) -> pd.DataFrame:
    """Each category's share of the population, and of the chosen people under each weighting."""

    def totals(weight: np.ndarray) -> np.ndarray:
        return np.bincount(margin.codes[chosen], weight[chosen], minlength=len(margin.labels))

    def shares(weight: np.ndarray) -> pd.Series:
        return pd.Series(totals(weight)) / weight[chosen].sum()

    unweighted = np.ones(len(weights.w))
    return pd.DataFrame(
        {
            "variable": margin.name,
            "category": margin.labels,
            "respondents": totals(unweighted).astype(int),
            "sample": shares(unweighted),
            "population": margin.totals / margin.totals.sum(),
            "weighted": shares(weights.w),
            "with_importance": shares(weights.a),
        }
    )


def empty_cells(analysis: Analysis) -> pd.DataFrame:
    """The strata in which nobody rated some algorithm."""
    if not analysis.settings.strata:
        return pd.DataFrame()
    ratings = analysis.ratings
    strata = analysis.weights.margins[0]
    stratum = strata.codes[ratings.person]
    rated = np.zeros((len(strata.labels), len(ratings.algorithms)), bool)
    rated[stratum, ratings.arm] = True
    if ratings.left is not None:
        rated[stratum, ratings.left] = True
    cells = [
        {"stratum": strata.labels[row], "algorithm": ratings.algorithms[column]}
        for row, column in np.argwhere(~rated)
    ]
    return pd.DataFrame(cells)


def notes(weights: Weights, names: Mapping[str, str]) -> Iterator[Message]:
    """`names` holds what readers call a variable, where that is not its column's name."""
    for margin in weights.margins:
        variable = names.get(margin.name, margin.name)
        for category, share in margin.scarce.items():
            values = {"category": category, "variable": variable, "share": f"{share:.0%}"}
            yield Message(HARDLY_REPRESENTED, values)
        if margin.merged:
            weighted_by_arm = weights.group.any()
            text = MERGED_IN_ARMS if weighted_by_arm else MERGED
            yield Message(text, {"variable": variable, "groups": "; ".join(margin.merged)})
    if weights.raking_dropped:
        yield Message(RAKING_DROPPED if weights.margins else WEIGHTS_DROPPED)
