"""Whether a list scores differently for being shown later."""

import pandas as pd

from analysis.engine import tabulate
from analysis.engine.estimate import Analysis
from analysis.stats.associations import order_effects


def table_of(analysis: Analysis) -> pd.DataFrame:
    """Empty side by side, and where nobody saw a second list."""
    ratings = analysis.ratings
    if ratings.paired or not len(ratings.later_positions):
        return pd.DataFrame()
    effects = {
        construct: order_effects(ratings, y, analysis.weights)
        for construct, y in ratings.scores.items()
    }
    return tabulate.order_effects(effects)
