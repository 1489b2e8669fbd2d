"""Each algorithm's score, the differences between algorithms, and which of them are clear."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np

from analysis.stats import boundary
from analysis.stats.jackknife import Figure, Fit, holm, means, usual_t
from analysis.stats.weighting import Weights, kish

Row = dict[str, Any]
Rows = list[Row]
Ends = tuple[float, float]
NO_ENDS = (-math.inf, math.inf)
ALPHA = 0.05


@dataclass(frozen=True)
class Scored:
    fit: Fit  # a column per algorithm
    spread: np.ndarray  # the SD that d is measured in, per algorithm
    ends: Ends = NO_ENDS  # of the scale, which no limit passes

    def one(self, k: int) -> Figure:
        figure = self.fit.one(k)
        low, high = np.clip([figure.low, figure.high], *self.ends)
        return replace(figure, low=low, high=high)

    def gap(self, k: int, other: int) -> Figure:
        return self.fit.difference(k, other)

    def within_range(self, gap: Figure, t: float) -> tuple[float, float]:
        widest = self.ends[1] - self.ends[0]
        low, high = np.clip([gap.estimate - t * gap.se, gap.estimate + t * gap.se], -widest, widest)
        return low, high

    def gap_limits(self, k: int, other: int, t: float) -> tuple[float, float]:
        return self.within_range(self.gap(k, other), t)

    def difference(self, k: int, other: int) -> Figure:
        gap = self.gap(k, other)
        low, high = self.within_range(gap, usual_t(gap.df))
        return replace(gap, low=low, high=high)

    def contradicts(self, k: int, other: int) -> bool:
        """Whether other evidence on this pair points the opposite way."""
        return False


def weighted_sd(values: np.ndarray, weights: np.ndarray) -> float:
    there = ~np.isnan(values)
    values, weights = values[there], weights[there]
    if (n_eff := kish(weights)) <= 1 + 1e-9:
        return np.nan
    centred = values - weights @ values / weights.sum()
    return float(np.sqrt(weights @ centred**2 / weights.sum() * n_eff / (n_eff - 1)))


def from_table(weights: Weights, table: np.ndarray, ends: Ends = NO_ENDS) -> Scored:
    return Scored(
        means(weights, table),
        np.array([weighted_sd(column, weights.a) for column in table.T]),
        ends,
    )


def score_rows(scored: Scored, algorithms: Sequence[str]) -> Rows:
    fit = scored.fit
    rows = [
        {"algorithm": algorithm, "n": int(fit.n[k]), "n_eff": fit.n_eff[k], **vars(scored.one(k))}
        for k, algorithm in enumerate(algorithms)
    ]
    return [{name: value for name, value in row.items() if name != "p"} for row in rows]


def after_looks(scored: Scored, pair: tuple[int, int], df: float, pairs: int, alpha: float) -> Row:
    """The interval that holds at every look and for all pairs together.

    A pair is clear when it leaves out 0.
    """
    low, high = scored.gap_limits(*pair, boundary.critical_t(df, pairs, alpha))
    return {"clear": int(low > 0 or high < 0), "watched_low": low, "watched_high": high}


def difference_rows(scored: Scored, algorithms: Sequence[str], alpha: float | None = None) -> Rows:
    """All pairs, as one family: by Holm's method or, with the `alpha` of a watched study, by the
    boundary.
    """
    pairs, rows = list(combinations(range(len(algorithms)), 2)), []
    for k, other in pairs:
        figure = scored.difference(k, other)
        spread = math.sqrt((scored.spread[k] ** 2 + scored.spread[other] ** 2) / 2)
        d = figure.estimate / spread if spread > 1e-9 else np.nan
        rows.append(
            {"a": algorithms[k], "b": algorithms[other], **vars(figure), "p_holm": np.nan, "d": d}
        )
    rows = with_holm(rows)
    for pair, row in zip(pairs, rows, strict=True):
        if alpha:
            row |= after_looks(scored, pair, row["df"], len(pairs), alpha)
        if row["clear"] and scored.contradicts(*pair):
            row["clear"] = 0
    return rows


def with_holm(rows: Rows) -> Rows:
    adjusted = holm([row["p"] for row in rows])
    return [
        row | {"p_holm": p, "clear": int(p < ALPHA)} for row, p in zip(rows, adjusted, strict=True)
    ]


def labelled(rows: Iterable[Row], **labels: Any) -> Rows:
    return [labels | row for row in rows]


def clear_wins(differences: Iterable[Row], lower_is_better: bool = False) -> list[tuple[str, str]]:
    """The better and the worse algorithm of each clear pair."""
    return [
        (row["a"], row["b"]) if (row["estimate"] < 0) == lower_is_better else (row["b"], row["a"])
        for row in differences
        if row["clear"]
    ]


def winner(differences: Sequence[Row], lower_is_better: bool = False) -> str | None:
    """The algorithm that is clearly better than every other, from the rows of all pairs."""
    algorithms = {row[side] for row in differences for side in "ab"}
    better = [name for name, _worse in clear_wins(differences, lower_is_better)]
    return next((name for name in better if better.count(name) == len(algorithms) - 1), None)
