"""Constructs that are about the person, asked before the lists or at the end."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.engine import tabulate
from analysis.engine.estimate import Analysis
from analysis.engine.inputs import Tables
from analysis.engine.measures import NO_ALGORITHM
from analysis.stats.reliability import cronbach_alpha
from analysis.stats.scored import from_table
from analysis.stats.scoring import Ratings, ratings_from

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


def table_of(analysis: Analysis) -> pd.DataFrame:
    if not len(analysis.tables.person_questions):
        return pd.DataFrame()
    return pd.DataFrame(rows_of(analysis))


def rows_of(analysis: Analysis) -> Iterator[tabulate.Cells]:
    weights = analysis.weights
    ratings = ratings_of(analysis.tables).of_people(analysis.included)
    scores = scores_by_person(ratings)

    def mean_of(values: pd.Series, low: float, high: float) -> tabulate.Cells:
        scored = from_table(weights, values.to_numpy(float)[:, None], (low, high))
        sizes = {"n": int(scored.fit.n[0]), "n_eff": scored.fit.n_eff[0]}
        figures = tabulate.interval_cells(scored.one(0))
        return {"min": low, "max": high, **sizes, **figures, "sd": scored.spread[0]}

    for column, (construct, place) in scales_of(analysis.tables).items():
        items = ratings.items(column)
        low, high = ratings.scale(column)
        alpha = cronbach_alpha(items, weights.a[ratings.person], ratings.condition)
        labels = {"construct": construct, "place": place, "items": items.shape[1]}
        yield {**labels, "alpha": alpha, **mean_of(scores[column], low, high)}

        before = score_column(construct, BEFORE)
        if place == END and before in scores and ratings.scale(before) == (low, high):
            change = mean_of(scores[column] - scores[before], low - high, high - low)
            yield {**labels, "place": CHANGE, "alpha": np.nan, **change}
