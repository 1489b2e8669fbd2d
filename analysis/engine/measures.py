"""Choices, ranks, item rates, behaviour and list measures, under the answers' weights."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.engine import tabulate
from analysis.engine.estimate import Analysis
from analysis.stats import associations
from analysis.stats.comparisons import differences_of, scores_of
from analysis.stats.scoring import Ratings, codes, person_means
from analysis.stats.shapes import shaped

# The kinds of measure.
SHARE = "share"
MEAN = "mean"
RANK = "rank"
ITEM_RATE = "item rate"
BEHAVIOUR = "behaviour"
CHOICE_SHARE = "choice share"
OFFLINE = "offline"
# In the other kinds, it is only by chance that all the values lie from 0 to 1.
MAY_BE_RATES = {SHARE, ITEM_RATE, CHOICE_SHARE, OFFLINE}

NO_ALGORITHM = ""  # for a measure of the person, not of a list


@dataclass(frozen=True)
class MeasureTables:
    scores: pd.DataFrame
    differences: pd.DataFrame
    associations: pd.DataFrame  # of the offline measures with the constructs


def tables_of(analysis: Analysis) -> MeasureTables:
    everyones = analysis.tables.measures
    person = codes(everyones["participant"], analysis.people["participant"])
    counted = everyones.assign(person=person)[person >= 0]

    measured = []
    offline = {}
    for (kind, name), rows in counted.groupby(["kind", "measure"], sort=False, observed=True):
        by_algorithm = (rows["algorithm"] != NO_ALGORITHM).any()
        arms = analysis.algorithms if by_algorithm else [NO_ALGORITHM]
        arm = codes(rows["algorithm"], arms)
        in_arms = rows.assign(arm=arm)[arm >= 0]
        measured.append(score_measure(analysis, str(name), str(kind), in_arms, arms))
        if kind == OFFLINE:
            offline[str(name)] = beside_ratings(analysis.ratings, in_arms)

    links = associations.links(analysis.ratings, offline, analysis.weights)
    return MeasureTables(
        scores=tabulate.measure_scores(measured),
        differences=tabulate.measure_differences(measured),
        associations=tabulate.associations(links),
    )


def score_measure(
    analysis: Analysis, name: str, kind: str, rows: pd.DataFrame, arms: list[str]
) -> tabulate.Measured:
    person = rows["person"].to_numpy()
    arm = rows["arm"].to_numpy()
    values = rows["value"].to_numpy(float)
    table = person_means(person, arm, values, (analysis.ratings.people, len(arms)))
    scored = shaped(analysis.weights, table, may_be_rate=kind in MAY_BE_RATES)
    return tabulate.Measured(
        name=name,
        kind=kind,
        answered=len(np.unique(person)),
        scores=scores_of(scored, arms),
        differences=differences_of(scored, arms, analysis.settings.watched_alpha),
    )


def beside_ratings(ratings: Ratings, rows: pd.DataFrame) -> np.ndarray:
    """A list measure for each rated list; side by side, right minus left."""
    by_list = rows.groupby(["person", "position", "arm"])["value"].mean()

    def values_of(arm: np.ndarray) -> np.ndarray:
        rated_lists = pd.MultiIndex.from_arrays([ratings.person, ratings.position, arm])
        return by_list.reindex(rated_lists).to_numpy(float)

    if ratings.left is None:
        return values_of(ratings.arm)
    return values_of(ratings.arm) - values_of(ratings.left)
