"""Whether the gaps between conditions depend on a construct that is about the person."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.engine import persons
from analysis.engine.effects import Terms
from analysis.engine.estimate import Analysis
from analysis.engine.tabulate import Cells, interval_cells
from analysis.stats.descriptives import weighted_sd
from analysis.stats.moderation import Lines, lines_of
from analysis.stats.scored import Scored
from analysis.stats.thresholds import ROUNDING


@dataclass(frozen=True)
class ModeratorTables:
    tests: pd.DataFrame
    scores: pd.DataFrame  # at one SD below the moderator's mean, and at one above, if seen


@dataclass(frozen=True)
class Moderator:
    name: str
    place: str
    centred: np.ndarray  # per person
    mean: float
    sd: float


def moderators_of(analysis: Analysis) -> Iterator[Moderator]:
    """One that is asked twice counts as it was before the lists, which cannot have changed that."""
    scales = persons.scales_of(analysis.tables)
    if not scales:
        return
    scores = persons.scores_by_person(
        persons.ratings_of(analysis.tables).of_people(analysis.included)
    )
    a = analysis.weights.a
    for column, (name, place) in scales.items():
        was_asked_before = (name, persons.BEFORE) in scales.values()
        values = scores[column].to_numpy(float)
        sd = weighted_sd(values, a)
        if sd > ROUNDING and (place == persons.BEFORE or not was_asked_before):
            present = ~np.isnan(values)
            mean = float(np.average(values[present], weights=a[present]))
            yield Moderator(name, place, values - mean, mean, sd)


def tables_of(analysis: Analysis) -> ModeratorTables:
    ratings = analysis.ratings
    tests = []
    scores = []
    for moderator in moderators_of(analysis):
        for construct, y in ratings.scores.items():
            labels = {"construct": construct, "moderator": moderator.name, "place": moderator.place}
            lines = lines_of(ratings, y, moderator.centred, analysis.weights)
            terms = Terms(analysis, lines.slope)
            tests += [{**labels, **terms.test_cells(term)} for term in terms.reported]
            rows = score_rows(analysis, analysis.scored[construct], lines, moderator)
            scores += [{**labels, **row} for row in rows]
    return ModeratorTables(pd.DataFrame(tests), pd.DataFrame(scores))


def score_rows(
    analysis: Analysis, scored: Scored, lines: Lines, moderator: Moderator
) -> Iterator[Cells]:
    seen = np.nanmin(moderator.centred), np.nanmax(moderator.centred)
    for distance in np.clip([-moderator.sd, moderator.sd], *seen):
        scores = lines.at(distance)
        for k, algorithm in enumerate(analysis.algorithms):
            labels = {"value": moderator.mean + distance, "algorithm": algorithm}
            yield {
                **labels,
                **interval_cells(scored.on_scale(scores.one(k))),
                "slope": lines.slope.theta[k],
            }
