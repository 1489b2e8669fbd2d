"""Choices, ranks, item rates, behaviour and list measures, scored with the same weights as the
answers.

No Django.
"""

import numpy as np
import pandas as pd

from analysis.engine.estimate import Analysis
from analysis.engine.results import Results
from analysis.stats import associations
from analysis.stats.comparisons import Rows, difference_rows, labelled, score_rows, with_holm
from analysis.stats.scoring import Ratings, codes, person_means
from analysis.stats.shapes import shaped

SHARE, MEAN, RANK, ITEM_RATE, BEHAVIOUR, OFFLINE = (
    "share",
    "mean",
    "rank",
    "item rate",
    "behaviour",
    "offline",
)


def add(analysis: Analysis, results: Results) -> None:
    measures, ratings = analysis.tables.measures, analysis.ratings
    measures = measures.assign(
        person=codes(measures["participant"], analysis.people["participant"])
    )
    scores: Rows = []
    differences: Rows = []
    links: Rows = []
    for (kind, measure), rows in measures[measures["person"] >= 0].groupby(
        ["kind", "measure"], sort=False, observed=True
    ):
        arms = analysis.algorithms if (rows["algorithm"] != "").any() else [""]
        rows = rows.assign(arm=codes(rows["algorithm"], arms))
        rows = rows[rows["arm"] >= 0]
        person, arm, values = (
            rows["person"].to_numpy(),
            rows["arm"].to_numpy(),
            rows["value"].to_numpy(float),
        )
        table = person_means(person, arm, values, (ratings.people, len(arms)))
        scored = shaped(analysis.weights, table, may_be_rate=kind in {SHARE, ITEM_RATE, OFFLINE})
        answered = {
            "answered": len(np.unique(person))
        }  # more than n where each saw only some algorithms
        scores += [
            {"measure": measure, "kind": kind} | row | answered for row in score_rows(scored, arms)
        ]
        gaps = difference_rows(scored, arms, analysis.settings.watched_alpha)
        differences += labelled(gaps, measure=measure, kind=kind)
        if kind == OFFLINE:
            x = beside_ratings(ratings, rows)
            for construct in ratings.constructs:
                slope = associations.standardised_slope(
                    ratings, ratings.scores[construct], x, analysis.weights
                )
                links.append({"measure": measure, "construct": construct, **slope})
    results.measure_scores, results.measure_differences = (
        pd.DataFrame(scores),
        pd.DataFrame(differences),
    )
    results.associations = pd.DataFrame(with_holm(links))


def beside_ratings(ratings: Ratings, rows: pd.DataFrame) -> np.ndarray:
    """A list measure for each rated list; side by side, right minus left."""
    values = rows.groupby(["person", "position", "arm"])["value"].mean()

    def at(arm: np.ndarray) -> np.ndarray:
        return values.reindex(
            pd.MultiIndex.from_arrays([ratings.person, ratings.position, arm])
        ).to_numpy(float)

    return at(ratings.arm) - (0 if ratings.left is None else at(ratings.left))
