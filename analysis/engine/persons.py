"""Constructs that are about the person, asked before the lists or at the end."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from analysis.engine import tabulate
from analysis.engine.estimate import Analysis
from analysis.engine.inputs import Tables
from analysis.engine.measures import NO_ALGORITHM
from analysis.stats import reliability
from analysis.stats.comparisons import differences_of, scores_of
from analysis.stats.figures import Limits
from analysis.stats.reliability import Reliability
from analysis.stats.scored import from_table
from analysis.stats.scoring import Ratings, ratings_from
from analysis.stats.weighting import Weights

BEFORE = "before"
END = "end"
CHANGE = "change"  # in place of a place: the score at the end minus that before


def score_column(construct: str, place: str) -> str:
    return f"{construct}_{place}"


def scales_of(tables: Tables) -> dict[str, tuple[str, str]]:
    """Each construct and place, by the column that holds its score."""
    questions = tables.person_questions
    asked = zip(questions["construct"], questions["place"], strict=True)
    return {score_column(construct, place): (construct, place) for construct, place in asked}


def ratings_of(tables: Tables) -> Ratings:
    """As if each participant had rated one list, so that the same rules score them."""
    questions = tables.person_questions
    columns = list(map(score_column, questions["construct"], questions["place"]))
    return ratings_from(
        tables.person_responses.assign(algorithm=NO_ALGORITHM, position=0),
        questions.assign(construct=columns),
        tables.participants["participant"],
        [NO_ALGORITHM],
        composite={},
    )


def scores_by_person(ratings: Ratings) -> pd.DataFrame:
    """A row for each of the people, and a column per construct and place."""
    return pd.DataFrame(ratings.scores, ratings.person).reindex(range(ratings.people))


@dataclass(frozen=True)
class PersonTables:
    scales: pd.DataFrame = field(default_factory=pd.DataFrame)
    questions: pd.DataFrame = field(default_factory=pd.DataFrame)  # as the table `item_rest`
    # Where people had different arms: the scores at the end, and their changes.
    arm_scores: pd.DataFrame = field(default_factory=pd.DataFrame)
    arm_differences: pd.DataFrame = field(default_factory=pd.DataFrame)


@dataclass(frozen=True)
class Measured:
    """A construct at one place, or its change."""

    construct: str
    place: str
    values: np.ndarray  # per person
    ends: Limits

    @property
    def labels(self) -> tabulate.Cells:
        return {"construct": self.construct, "place": self.place}


def tables_of(analysis: Analysis) -> PersonTables:
    if not len(analysis.tables.person_questions):
        return PersonTables()
    weights = analysis.weights
    ratings = ratings_of(analysis.tables).of_people(analysis.included)
    reliabilities = {scale.construct: scale for scale in reliability.pooled(ratings, weights)}
    scales = []
    arm_scores = []
    arm_differences = []
    for measured in all_measured(analysis.tables, ratings):
        scales.append({**measured.labels, **mean_cells(measured, weights, reliabilities)})
        if analysis.arm is not None and measured.place != BEFORE:
            scores, differences = by_arm(analysis, measured)
            arm_scores += [{**measured.labels, **cells} for cells in scores]
            arm_differences += [{**measured.labels, **cells} for cells in differences]
    return PersonTables(
        scales=pd.DataFrame(scales),
        questions=tabulate.item_rest(reliability.item_rests(ratings, weights)),
        arm_scores=pd.DataFrame(arm_scores),
        arm_differences=pd.DataFrame(arm_differences),
    )


def all_measured(tables: Tables, ratings: Ratings) -> Iterator[Measured]:
    scores = scores_by_person(ratings)
    for column, (construct, place) in scales_of(tables).items():
        low, high = ratings.scale(column)
        yield Measured(construct, place, scores[column].to_numpy(float), (low, high))
        before = score_column(construct, BEFORE)
        if place == END and before in scores and ratings.scale(before) == (low, high):
            change = (scores[column] - scores[before]).to_numpy(float)
            yield Measured(construct, CHANGE, change, (low - high, high - low))


def mean_cells(
    measured: Measured, weights: Weights, reliabilities: Mapping[str, Reliability]
) -> tabulate.Cells:
    """Only a change is tested against 0, and only a score has a reliability."""
    is_change = measured.place == CHANGE
    scale = reliabilities[score_column(measured.construct, END if is_change else measured.place)]
    if is_change:
        scale = replace(scale, alpha=np.nan, omega=np.nan, ave=np.nan)
    scored = from_table(weights, measured.values[:, None], measured.ends)
    figure = scored.one(0)
    low, high = measured.ends
    return {
        "items": scale.items,
        "alpha": scale.alpha,
        "min": low,
        "max": high,
        "n": int(scored.fit.n[0]),
        "n_eff": scored.fit.n_eff[0],
        **tabulate.interval_cells(figure),
        "sd": scored.spread[0],
        "p": figure.p if is_change else np.nan,
        "omega": scale.omega,
        "ave": scale.ave,
    }


def in_arm_columns(analysis: Analysis, measured: Measured) -> np.ndarray:
    """Each person's value in the column of their arm, and NaN in the others."""
    is_in_arm = np.equal.outer(np.asarray(analysis.arm), range(len(analysis.arm_names)))
    return np.where(is_in_arm, measured.values[:, None], np.nan)


def by_arm(
    analysis: Analysis, measured: Measured
) -> tuple[list[tabulate.Cells], list[tabulate.Cells]]:
    """The scores and their differences."""
    names = analysis.arm_names
    scored = from_table(analysis.weights, in_arm_columns(analysis, measured), measured.ends)
    differences = differences_of(scored, names, analysis.settings.watched_alpha)
    scores = list(map(tabulate.score_cells, scores_of(scored, names)))
    return scores, list(map(tabulate.difference_cells, differences))
