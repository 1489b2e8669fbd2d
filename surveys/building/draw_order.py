"""The sampling frame as opening stores it: a row per eligible person, in their seeded order.

Each wave takes the next people of each stratum, so all waves together are one random draw.
"""

from collections.abc import Mapping

import pandas as pd

FRAME_KIND = "frame"  # of its dataset
STRATUM_COLUMN = "_stratum"  # holds the label of each person's stratum


def places(ordered: pd.DataFrame) -> pd.Series:
    """Each person's place in their stratum's order, from 0."""
    return ordered.groupby(STRATUM_COLUMN).cumcount()


def first_of_each_stratum(ordered: pd.DataFrame, counts: Mapping[str, int]) -> pd.DataFrame:
    wanted = ordered[STRATUM_COLUMN].map(dict(counts)).fillna(0)
    return ordered[places(ordered) < wanted]
