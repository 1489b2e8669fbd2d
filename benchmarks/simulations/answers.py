"""What the simulations share: graded answers, and the weights as the product chooses them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.stats.scoring import Ratings
from analysis.stats.weighting import Population, Weights, weigh, weigh_each_arm

WITHIN = "within"
BETWEEN = "between"
SIDE_BY_SIDE = "side-by-side"
DESIGNS = [WITHIN, BETWEEN, SIDE_BY_SIDE]
SIZES = [30, 60, 120, 300, 1000]

ITEMS = 3
ITEM_NOISE = 0.5
# The SD of each of a liking's two parts: the person's own level, and their taste for an algorithm.
LIKING_SD = 0.65
POSITION_BIAS = 0.1
EVEN_CUTS = [-1.5, -0.5, 0.5, 1.5]
MIDPOINT = 3

NO_QUESTIONS = pd.DataFrame()


def graded(latent: np.ndarray, cuts: Sequence[float]) -> np.ndarray:
    """The mean of three five-point items, each of which adds noise and then cuts it into steps."""
    rng = np.random.default_rng(len(cuts) + latent.shape[1])
    noise = rng.normal(0, ITEM_NOISE, (ITEMS, *latent.shape))
    answers = 1 + np.digitize(latent + noise, cuts)
    return answers.mean(axis=0)


def compared(right_less_left: np.ndarray) -> np.ndarray:
    """Side-by-side scores, centred on 0, from the gaps in liking."""
    return graded(right_less_left + POSITION_BIAS, EVEN_CUTS) - MIDPOINT


def ratings_of(
    algorithms: Sequence[str],
    people: int,
    person: np.ndarray,
    position: np.ndarray,
    arm: np.ndarray,
    left: np.ndarray | None,
) -> Ratings:
    """Who saw what. It has no questions, because the simulations make the scores themselves."""
    no_answers = np.empty((len(person), 0))
    return Ratings(algorithms, NO_QUESTIONS, people, person, position, arm, left, no_answers, {})


def weights_of(people: pd.DataFrame, counts: Population, ratings: Ratings, design: str) -> Weights:
    """Stratified, and raked to age."""
    if design == BETWEEN:
        return weigh_each_arm(people, counts, "stratum", ["age"], importance=None, arm=ratings.arm)
    return weigh(people, counts, "stratum", ["age"])


def weighting_name(weighted: bool) -> str:
    return "weighted" if weighted else "unweighted"
