"""Each person's part in each score, by which two studies of the same people go together."""

import json
from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.engine import persons
from analysis.engine.estimate import Analysis
from analysis.engine.measures import NO_ALGORITHM
from analysis.stats.change import unit_influence
from analysis.stats.jackknife import means


def column_of(construct: str, algorithm: str) -> str:
    return json.dumps([construct, algorithm])


def table_of(analysis: Analysis) -> pd.DataFrame:
    """A row per participant who counts, and a column per score that a trend follows."""
    columns = {}
    for construct, algorithms, delta in deltas_of(analysis):
        for algorithm, column in zip(algorithms, unit_influence(delta).T, strict=True):
            columns[column_of(construct, algorithm)] = column
    return pd.DataFrame(columns, pd.Index(analysis.people["participant"], dtype="str"))


def deltas_of(analysis: Analysis) -> Iterator[tuple[str, list[str], np.ndarray]]:
    """Each construct, with its algorithms and a column of delta for each."""
    for construct, scored in analysis.scored.items():
        yield construct, analysis.algorithms, scored.fit.delta
    if not len(analysis.tables.person_questions):
        return
    ratings = persons.ratings_of(analysis.tables).of_people(analysis.included)
    for measured in persons.all_measured(analysis.tables, ratings):
        construct = persons.score_column(measured.construct, measured.place)
        yield construct, [NO_ALGORITHM], means(analysis.weights, measured.values[:, None]).delta
        if analysis.arm is not None:
            by_arm = means(analysis.weights, persons.in_arm_columns(analysis, measured))
            yield construct, analysis.arm_names, by_arm.delta
