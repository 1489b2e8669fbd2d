"""What the simulations share: graded answers, and the weights as the product chooses them."""

import numpy as np
import pandas as pd

from analysis.stats.scoring import Ratings
from analysis.stats.weighting import Population, Weights, weigh, weigh_each_arm

DESIGNS = ["within", "between", "side-by-side"]
SIZES = [30, 60, 120, 300, 1000]


def graded(latent: np.ndarray, cuts: list[float]) -> np.ndarray:
    """The mean of three five-point items."""
    noise = np.random.default_rng(len(cuts) + latent.shape[1]).normal(0, 0.5, (3, *latent.shape))
    return (1 + np.digitize(latent + noise, cuts)).mean(axis=0)


def weights_of(people: pd.DataFrame, counts: Population, ratings: Ratings, design: str) -> Weights:
    """Stratified, and raked to age."""
    if design == "between":
        return weigh_each_arm(people, counts, "stratum", ["age"], None, ratings.arm)
    return weigh(people, counts, "stratum", ["age"])
