"""How each condition's score changes with a construct that is about the person."""

from dataclasses import dataclass

import numpy as np

from analysis.stats.associations import informants
from analysis.stats.jackknife import Fit, regress
from analysis.stats.scoring import Ratings
from analysis.stats.side_by_side import Judgements, sum_to_zero_in
from analysis.stats.weighting import Weights, members_of


@dataclass(frozen=True)
class Lines:
    """A straight line per condition."""

    level: Fit  # the score where the moderator is 0
    slope: Fit  # points per point of the moderator

    def at(self, value: float) -> Fit:
        return Fit(
            theta=self.level.theta + value * self.slope.theta,
            delta=self.level.delta + value * self.slope.delta,
            n=self.slope.n,
            n_eff=self.slope.n_eff,
        )


def lines_of(ratings: Ratings, y: np.ndarray, moderator: np.ndarray, weights: Weights) -> Lines:
    """`y` has a value per row of `ratings`, and `moderator` one per person."""
    arms = len(ratings.algorithms)
    lines = Lines(Fit.empty(ratings.people, arms), Fit.empty(ratings.people, arms))
    y = np.where(np.isnan(moderator[ratings.person]), np.nan, y)
    if ratings.paired:
        fit_strengths(lines, ratings, y, moderator, weights)
        return lines
    for k, scores in enumerate(ratings.by_person_and_algorithm(y).T):
        person = np.flatnonzero(~np.isnan(scores))
        z = np.column_stack([np.ones(len(person)), moderator[person]])
        fill(lines, np.array([k]), np.eye(1), regression(weights, person, z, scores[person], 1))
    return lines


def fit_strengths(
    lines: Lines, ratings: Ratings, y: np.ndarray, moderator: np.ndarray, weights: Weights
) -> None:
    """The model of side_by_side.py, in which every term has a slope too. Each group has its own."""
    judgements = Judgements.of(ratings, y)
    for members in members_of(ratings.group):
        rows = np.isin(judgements.right, members)
        if len(members) < 2 or not rows.any():
            continue
        contrasts = sum_to_zero_in([members], judgements.arms)
        person = judgements.person[rows]
        pair = contrasts[judgements.right[rows]] - contrasts[judgements.left[rows]]
        value = moderator[person, None]
        # The side and its slope, which are left out below; then the strengths, and their slopes.
        z = np.hstack([np.ones_like(value), value, pair, pair * value])
        fit = regression(weights, person, z, judgements.y[rows], slopes=pair.shape[1])
        fill(lines, members, contrasts[members], fit[2:])


def regression(
    weights: Weights, person: np.ndarray, z: np.ndarray, y: np.ndarray, slopes: int
) -> Fit:
    """A slope rests on the people who are far from the moderator's mean, so n_eff counts those."""
    fit = regress(weights, person, z, y)
    if not np.isnan(fit.theta).any():
        fit.n_eff[:] = min(fit.n_eff[0], informants(z, person, weights, slopes).min())
    return fit


def fill(lines: Lines, members: np.ndarray, contrasts: np.ndarray, fit: Fit) -> None:
    """`fit` has the levels' coefficients, then the slopes'. `contrasts` turn those into lines."""
    half = contrasts.shape[1]
    for whole, part in [(lines.level, fit[:half]), (lines.slope, fit[half:])]:
        whole.theta[members] = contrasts @ part.theta
        whole.delta[:, members] = part.delta @ contrasts.T
        whole.n[members] = part.n[0]
        whole.n_eff[members] = part.n_eff[0]
