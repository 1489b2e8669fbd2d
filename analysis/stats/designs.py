"""Scores a construct in the way that fits the design."""

import numpy as np

from analysis.stats.comparisons import (
    NO_ENDS,
    Ends,
    Rows,
    Scored,
    difference_rows,
    from_table,
    labelled,
)
from analysis.stats.scoring import Ratings, person_means
from analysis.stats.side_by_side import strengths
from analysis.stats.weighting import Weights


def score(ratings: Ratings, y: np.ndarray, weights: Weights, ends: Ends = NO_ENDS) -> Scored:
    if ratings.paired:
        return strengths(ratings, y, weights)
    table = person_means(ratings.person, ratings.arm, y, (ratings.people, len(ratings.algorithms)))
    return from_table(weights, table, ends)


def score_constructs(ratings: Ratings, weights: Weights) -> dict[str, Scored]:
    return {
        name: score(ratings, y, weights, ratings.scale(name)) for name, y in ratings.scores.items()
    }


def all_differences(ratings: Ratings, weights: Weights, alpha: float | None) -> Rows:
    return [
        row
        for construct, scored in score_constructs(ratings, weights).items()
        for row in labelled(difference_rows(scored, ratings.algorithms, alpha), construct=construct)
    ]
