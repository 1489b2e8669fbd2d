"""The outcomes of a production A/B test, and whether its users were split as planned."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from analysis.stats.comparisons import Difference, Score, differences_of, scores_of
from analysis.stats.descriptives import percentiles
from analysis.stats.scoring import codes, person_means
from analysis.stats.shapes import shaped
from analysis.stats.weighting import Weights


class OutcomeScore(NamedTuple):
    """A row of `Results.outcomes`: the fields are its columns."""

    measure: str
    algorithm: str
    n: int
    n_eff: float
    estimate: float
    se: float
    df: float
    low: float
    high: float
    sd: float
    p10: float
    median: float
    p90: float


class OutcomeDifference(NamedTuple):
    """A row of `Results.outcome_differences`: the fields are its columns."""

    measure: str
    a: str
    b: str
    estimate: float
    se: float
    df: float
    low: float
    high: float
    p: float
    p_holm: float
    d: float
    clear: int


def compare(
    outcomes: pd.DataFrame, people: pd.Series, algorithms: Sequence[str], weights: Weights
) -> tuple[list[OutcomeScore], list[OutcomeDifference]]:
    """Each measure's means and differences, with the intervals for rates and skewed amounts.

    `outcomes` has the columns user_id, algorithm, measure and value. `people` holds the user ids
    in the order of the weights.
    """
    scores = []
    differences = []
    for name, rows in outcomes.groupby("measure", sort=False):
        measure = str(name)
        person = codes(rows["user_id"], people)
        arm = codes(rows["algorithm"], algorithms)
        values = rows["value"].to_numpy(float)
        table = person_means(person, arm, values, (len(people), len(algorithms)))
        scored = shaped(weights, table)
        for k, score in enumerate(scores_of(scored, algorithms)):
            scores.append(outcome_score(measure, score, scored.spread[k], table[:, k], weights))
        for difference in differences_of(scored, algorithms):
            differences.append(outcome_difference(measure, difference))
    return scores, differences


def outcome_score(
    measure: str, score: Score, sd: float, values: np.ndarray, weights: Weights
) -> OutcomeScore:
    p10, median, p90 = percentiles(values, weights.a)
    return OutcomeScore(
        measure=measure,
        algorithm=score.algorithm,
        n=score.n,
        n_eff=score.n_eff,
        estimate=score.figure.estimate,
        se=score.figure.se,
        df=score.figure.df,
        low=score.figure.low,
        high=score.figure.high,
        sd=sd,
        p10=p10,
        median=median,
        p90=p90,
    )


def outcome_difference(measure: str, difference: Difference) -> OutcomeDifference:
    return OutcomeDifference(
        measure=measure,
        a=difference.a,
        b=difference.b,
        estimate=difference.figure.estimate,
        se=difference.figure.se,
        df=difference.figure.df,
        low=difference.figure.low,
        high=difference.figure.high,
        p=difference.figure.p,
        p_holm=difference.p_holm,
        d=difference.d,
        clear=int(difference.clear),
    )


def split(users: pd.Series, planned: Mapping[str, float]) -> pd.DataFrame:
    """Users per arm against the planned shares, or against equal ones if there is no plan.

    p is from Pearson's test: chi^2 = sum((users - expected)^2 / expected), which is infinite if
    an arm that was not planned has users.
    """
    if planned:
        parts = pd.Series(planned, dtype=float).reindex(users.index).fillna(0)
    else:
        parts = pd.Series(1.0, index=users.index)
    planned_share = parts / parts.sum()
    expected = planned_share * users.sum()
    statistic = ((users - expected) ** 2 / expected).sum()
    planned_arms = (parts > 0).sum()
    columns = {
        "users": users,
        "share": users / users.sum(),
        "planned": planned_share,
        "p": special.chdtrc(max(planned_arms - 1, 1), statistic),
    }
    return pd.DataFrame(columns).rename_axis("algorithm").reset_index()
