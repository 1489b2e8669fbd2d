"""Which of the other constructs go with satisfaction, or else with the primary construct."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from analysis.engine import tabulate
from analysis.engine.estimate import Analysis
from analysis.stats import associations

USUAL_OUTCOME = "satisfaction"


@dataclass(frozen=True)
class DriverTables:
    outcome: str | None
    regression: pd.DataFrame
    gap_parts: pd.DataFrame


def tables_of(analysis: Analysis) -> DriverTables:
    constructs = analysis.ratings.constructs
    if len(constructs) < 2:
        return DriverTables(outcome=None, regression=pd.DataFrame(), gap_parts=pd.DataFrame())
    outcome = outcome_among(constructs)
    drivers = associations.drivers(analysis.ratings, outcome, analysis.scored, analysis.weights)
    return DriverTables(
        outcome=outcome,
        regression=tabulate.regression(drivers.slopes),
        gap_parts=tabulate.gap_parts(drivers.parts),
    )


def outcome_among(constructs: Sequence[str]) -> str:
    for construct in constructs:
        if construct.casefold() == USUAL_OUTCOME:
            return construct
    return constructs[0]
