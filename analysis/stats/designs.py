"""Scores a construct in the way that fits the design."""

import numpy as np

from analysis.stats.figures import Limits
from analysis.stats.scored import NO_ENDS, Scored, from_table
from analysis.stats.scoring import Ratings
from analysis.stats.side_by_side import strengths
from analysis.stats.weighting import Weights


def score(ratings: Ratings, y: np.ndarray, weights: Weights, ends: Limits = NO_ENDS) -> Scored:
    """Strengths side by side, and else weighted means. `y` has a value per row of `ratings`."""
    if ratings.paired:
        return strengths(ratings, y, weights)
    return from_table(weights, ratings.by_person_and_algorithm(y), ends)


def score_constructs(ratings: Ratings, weights: Weights) -> dict[str, Scored]:
    return {
        construct: score(ratings, y, weights, ratings.scale(construct))
        for construct, y in ratings.scores.items()
    }
