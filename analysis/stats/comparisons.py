"""Each algorithm's score, and the differences between algorithms."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from analysis.stats.jackknife import Figure, Fit, holm, means, nothing, regress
from analysis.stats.scoring import Ratings, person_means
from analysis.stats.weighting import Weights, kish

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Scored:
    fit: Fit  # a column per algorithm
    spread: np.ndarray  # the weighted SD of people's scores, per algorithm
    side: Figure | None = None  # side by side: the pull of the right-hand position


def weighted_sd(values: np.ndarray, weights: np.ndarray) -> float:
    there = ~np.isnan(values)
    values, weights = values[there], weights[there]
    if (n_eff := kish(weights)) <= 1 + 1e-9:
        return np.nan
    centred = values - np.average(values, weights=weights)
    return float(np.sqrt(np.average(centred**2, weights=weights) * n_eff / (n_eff - 1)))


def from_table(weights: Weights, table: np.ndarray) -> Scored:
    return Scored(means(weights, table), np.array([weighted_sd(column, weights.a) for column in table.T]))


def unconnected(left: np.ndarray, right: np.ndarray, arms: int) -> np.ndarray:
    """The algorithms that no chain of comparisons links to the largest group."""
    links = np.zeros((arms, arms))
    links[left, right] = 1
    group = connected_components(links, directed=False)[1]
    return np.flatnonzero(group != np.bincount(group).argmax())


def pair_rows(ratings: Ratings, y: np.ndarray) -> pd.DataFrame:
    rows = pd.DataFrame({"person": ratings.person, "left": ratings.left, "right": ratings.arm, "y": y}).dropna()
    return rows.groupby(["person", "left", "right"], as_index=False)["y"].mean()


def sum_to_zero(arms: int) -> np.ndarray:
    return np.vstack([np.eye(arms - 1), -np.ones(arms - 1)])


def strengths(ratings: Ratings, y: np.ndarray, weights: Weights) -> Scored:
    """Fits y = s_right - s_left + side with sum(s) = 0."""
    arms, rows = len(ratings.algorithms), pair_rows(ratings, y)
    person, left, right, y = (rows[name].to_numpy() for name in rows)
    spread = np.full(arms, weighted_sd(y, weights.a[person]))
    if len(unconnected(left, right, arms)):
        return Scored(nothing(ratings.people, arms), spread)
    contrasts = sum_to_zero(arms)
    z = contrasts[right] - contrasts[left]
    fit = regress(weights, person, np.column_stack([z, np.ones(len(y))]), y)
    side = None if np.isnan(fit.theta[-1]) else fit.one(arms - 1)
    if side is None:  # the sides were never swapped, so their pull is part of the strengths
        fit = regress(weights, person, z, y)
    fit = fit[: arms - 1]
    saw = [np.unique(person[(left == arm) | (right == arm)]) for arm in range(arms)]
    n, n_eff = np.array([len(people) for people in saw]), np.array([kish(weights.a[people]) for people in saw])
    return Scored(Fit(contrasts @ fit.theta, fit.delta @ contrasts.T, n, n_eff), spread, side)


def score(ratings: Ratings, y: np.ndarray, weights: Weights) -> Scored:
    if ratings.paired:
        return strengths(ratings, y, weights)
    return from_table(weights, person_means(ratings.person, ratings.arm, y, (ratings.people, len(ratings.algorithms))))


def score_rows(fit: Fit, algorithms: Sequence[str]) -> Rows:
    rows = [
        {"algorithm": algorithm, "n": int(fit.n[k]), "n_eff": fit.n_eff[k], **vars(fit.one(k))}
        for k, algorithm in enumerate(algorithms)
    ]
    return [{name: value for name, value in row.items() if name != "p"} for row in rows]


def difference_rows(scored: Scored, algorithms: Sequence[str]) -> Rows:
    """All pairs, as one Holm family. d is the difference over the two algorithms' mean SD."""
    rows = []
    for k, other in combinations(range(len(algorithms)), 2):
        figure, spread = scored.fit.difference(k, other), np.sqrt(np.mean(scored.spread[[k, other]] ** 2))
        d = figure.estimate / spread if spread > 1e-9 else np.nan
        rows.append({"a": algorithms[k], "b": algorithms[other], **vars(figure), "p_holm": np.nan, "d": d})
    return with_holm(rows)


def with_holm(rows: Rows) -> Rows:
    return [row | {"p_holm": p} for row, p in zip(rows, holm([row["p"] for row in rows]), strict=True)]


def labelled(rows: Iterable[dict[str, Any]], **labels: Any) -> Rows:
    return [labels | row for row in rows]


def all_differences(ratings: Ratings, weights: Weights) -> Rows:
    return [
        row
        for construct, y in ratings.scores.items()
        for row in labelled(difference_rows(score(ratings, y, weights), ratings.algorithms), construct=construct)
    ]


def win_shares(ratings: Ratings, y: np.ndarray, weights: Weights) -> Rows:
    """How many people lean to a, to neither and to b, counted and as weighted shares."""
    assert ratings.left is not None
    rows = []
    for k, other in combinations(range(len(ratings.algorithms)), 2):
        sign = ((ratings.arm == k) & (ratings.left == other)) * 1.0 - ((ratings.arm == other) & (ratings.left == k))
        lean = person_means(
            ratings.person, 0 * ratings.person, np.where(sign != 0, sign * y, np.nan), (ratings.people, 1)
        )
        if np.isnan(lean).all():
            continue
        outcomes = np.where(np.isnan(lean), np.nan, np.sign(lean.round(9)) == [1, 0, -1])
        fit = means(weights, outcomes)
        row: dict[str, Any] = {"a": ratings.algorithms[k], "b": ratings.algorithms[other]}
        for column, name in enumerate(["win", "tie", "loss"]):
            share = fit.one(column)
            low, high = np.clip([share.low, share.high], 0, 1)
            row |= {
                f"{name}_n": int(np.nansum(outcomes[:, column])),
                name: share.estimate,
                f"{name}_low": low,
                f"{name}_high": high,
            }
        rows.append(row)
    return rows
