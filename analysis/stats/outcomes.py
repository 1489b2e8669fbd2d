"""Outcomes of a production A/B test: means with intervals for rates and skewed amounts, spread, and
the split.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import special

from analysis.stats.comparisons import Rows, difference_rows, labelled, score_rows
from analysis.stats.scoring import codes, person_means
from analysis.stats.shapes import shaped
from analysis.stats.weighting import Weights


def percentiles(values: np.ndarray, weights: np.ndarray) -> dict[str, float]:
    there = ~np.isnan(values)
    found = (
        np.quantile(values[there], [0.1, 0.5, 0.9], weights=weights[there], method="inverted_cdf")
        if there.any()
        else [np.nan] * 3
    )
    return dict(zip(["p10", "median", "p90"], found, strict=True))


def compare(
    outcomes: pd.DataFrame, people: pd.Series, algorithms: Sequence[str], weights: Weights
) -> tuple[Rows, Rows]:
    scores: Rows = []
    differences: Rows = []
    for measure, rows in outcomes.groupby("measure", sort=False):
        person, arm = codes(rows["user_id"], people), codes(rows["algorithm"], algorithms)
        table = person_means(
            person, arm, rows["value"].to_numpy(float), (len(people), len(algorithms))
        )
        scored = shaped(weights, table)
        for k, row in enumerate(score_rows(scored, algorithms)):
            scores.append(
                {
                    "measure": measure,
                    **row,
                    "sd": scored.spread[k],
                    **percentiles(table[:, k], weights.a),
                }
            )
        differences += labelled(difference_rows(scored, algorithms), measure=measure)
    return scores, differences


def split(users: pd.Series, planned: Mapping[str, float]) -> pd.DataFrame:
    """Users per arm against the planned shares, with the p of a chi-squared test."""
    shares = (
        pd.Series(planned, dtype=float).reindex(users.index).fillna(0)
        if planned
        else users * 0 + 1.0
    )
    expected = shares / shares.sum() * users.sum()
    statistic = (
        (users - expected) ** 2 / expected
    ).sum()  # infinite if an arm that was not planned has users
    p = special.chdtrc(max((shares > 0).sum() - 1, 1), statistic)
    frame = pd.DataFrame(
        {"users": users, "share": users / users.sum(), "planned": shares / shares.sum(), "p": p}
    )
    return frame.rename_axis("algorithm").reset_index()
