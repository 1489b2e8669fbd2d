"""How the answers to each question spread over its scale."""

from dataclasses import dataclass

import numpy as np

from analysis.stats.scoring import Ratings
from analysis.stats.weighting import Weights

MOST_POINTS = 11  # a longer scale is a slider


@dataclass(frozen=True)
class Distribution:
    """Side by side, the answers are turned so that low favours `algorithm`."""

    question: str
    algorithm: str
    against: str  # "" unless side by side
    shares: dict[int, float]  # weighted, by the answer as it was given


def distributions(ratings: Ratings, weights: Weights) -> list[Distribution]:
    """For each question, and each algorithm or pair that got answers. Sliders have none."""
    a = weights.a[ratings.person]
    names = ratings.algorithms
    arms = len(names)
    # A list that was shown alone counts as a pair with itself.
    left = ratings.arm if ratings.left is None else ratings.left
    pair = np.minimum(left, ratings.arm) * arms + np.maximum(left, ratings.arm)
    is_turned = left > ratings.arm

    results = []
    for column, question in enumerate(ratings.questions.to_dict("records")):
        lowest = int(question["min"])
        points = int(question["max"] - question["min"]) + 1
        step = ratings.values[:, column] - lowest
        answered = ~np.isnan(step)
        is_slider = points > MOST_POINTS or question["min"] % 1 or (step[answered] % 1).any()
        if is_slider:
            continue
        step = np.where(is_turned, points - 1 - step, step)
        pair_and_step = pair[answered] * points + step[answered].astype(int)
        totals = np.bincount(pair_and_step, a[answered], minlength=arms * arms * points)
        by_pair = totals.reshape(-1, points)
        for index in np.flatnonzero(by_pair.sum(axis=1)).tolist():
            first, second = divmod(index, arms)
            shares = by_pair[index] / by_pair[index].sum()
            distribution = Distribution(
                question=question["question"],
                algorithm=names[first],
                against=names[second] if ratings.paired else "",
                shares=dict(enumerate(shares, start=lowest)),
            )
            results.append(distribution)
    return results
