"""How well the questions measure, and how their answers spread."""

from dataclasses import dataclass

import pandas as pd

from analysis.engine import tabulate
from analysis.engine.estimate import Analysis
from analysis.stats import reliability
from analysis.stats.distributions import distributions
from blindtaste.core.i18n.translation import Message, gettext_noop

WRONGLY_KEYED = gettext_noop(
    "“%(question)s” runs against the other questions of its construct. Is it wrongly keyed?"
)


@dataclass(frozen=True)
class MeasurementTables:
    reliability: pd.DataFrame
    item_rest: pd.DataFrame
    correlations: pd.DataFrame
    distributions: pd.DataFrame
    between_algorithms: float | None
    notes: list[Message]


def tables_of(analysis: Analysis) -> MeasurementTables:
    ratings = analysis.ratings
    weights = analysis.weights
    items = reliability.item_rests(ratings, weights)
    suspects = [item.question for item in items if item.suspect]
    return MeasurementTables(
        reliability=tabulate.reliability(reliability.reliabilities(ratings, weights)),
        item_rest=tabulate.item_rest(items),
        correlations=tabulate.correlations(reliability.construct_correlations(ratings, weights)),
        distributions=tabulate.distributions(distributions(ratings, weights)),
        between_algorithms=between_algorithms(analysis),
        notes=[Message(WRONGLY_KEYED, {"question": question}) for question in suspects],
    )


def between_algorithms(analysis: Analysis) -> float | None:
    """Within subjects, the correlation that planning a later study needs."""
    ratings = analysis.ratings
    if ratings.paired or not ratings.within or not ratings.constructs:
        return None
    primary = ratings.scores[ratings.constructs[0]]
    return reliability.correlation_between_algorithms(ratings, primary, analysis.weights)
