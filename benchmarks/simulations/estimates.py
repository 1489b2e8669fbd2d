"""Differences, subgroup tests and slopes in studies that nobody looked at.

A finite population answers in advance, so every true value is known exactly. Its rare stratum and
rare age group make the merge rule fire in small samples. Of the four algorithms, three are equally
good for everyone.
"""

from itertools import product

import numpy as np
import pandas as pd

from analysis.stats import associations, comparisons, designs, subgroups
from analysis.stats.margins import Stop
from analysis.stats.scoring import Ratings
from benchmarks.simulations.answers import DESIGNS, graded, weights_of

POPULATION, ALGORITHMS, MEASURES = 200_000, ["a", "b", "c", "d"], 14
PAIRS = np.array([pair for pair in product(range(4), repeat=2) if pair[0] != pair[1]])


class Population:
    def __init__(self, design: str) -> None:
        rng, self.design = np.random.default_rng(0), design
        stratum = rng.choice(4, POPULATION, p=[0.55, 0.3, 0.12, 0.03])
        age = rng.choice(3, POPULATION, p=[0.6, 0.32, 0.08])
        self.people = pd.DataFrame(
            {"stratum": stratum, "age": age, "half": rng.integers(0, 2, POPULATION)}
        ).astype("str")
        self.counts = {
            name: self.people[name].value_counts().to_dict() for name in ("stratum", "age")
        }
        chance = np.array([1, 2, 4, 2])[stratum] * np.array([1, 0.7, 0.7])[age]
        self.cumulative = np.cumsum(chance) / chance.sum()
        latent = (
            rng.normal(0, 0.65, (POPULATION, 1))
            + 0.2 * age[:, None]
            + rng.normal(0, 0.65, (POPULATION, 4))
        )
        latent[:, 0] += np.array([0.5, 0.1, -0.2, 0.3])[stratum] - 0.15 * age
        if design == "side-by-side":
            self.y = (
                graded(
                    latent[:, PAIRS[:, 1]] - latent[:, PAIRS[:, 0]] + 0.1, [-1.5, -0.5, 0.5, 1.5]
                )
                - 3
            )
            z = np.eye(4)[PAIRS[:, 1]] - np.eye(4)[PAIRS[:, 0]]
            self.truth = np.linalg.lstsq(
                np.column_stack([z, np.ones(len(z))]), self.y.mean(axis=0)
            )[0][:4]
        else:
            self.y = graded(latent, [-1.9, -1.2, -0.4, 0.7])  # skewed towards agreeing
            self.truth = self.y.mean(axis=0)

    def sample(self, n: int, rng: np.random.Generator) -> tuple[pd.DataFrame, Ratings, np.ndarray]:
        drawn, each = (
            np.searchsorted(self.cumulative, rng.random(n)),
            {"within": 4, "between": 1, "side-by-side": 2}[self.design],
        )
        person = np.repeat(np.arange(n), each)
        if self.design == "within":
            shown = rng.permuted(np.tile(np.arange(4), (n, 1)), axis=1).ravel()
        else:
            shown = rng.permutation(np.arange(n * each) % self.y.shape[1])
        left, arm = PAIRS[shown].T if self.design == "side-by-side" else (None, shown)
        ratings = Ratings(
            ALGORITHMS,
            pd.DataFrame(),
            n,
            person,
            np.tile(np.arange(each), n),
            arm,
            left,
            np.empty((len(arm), 0)),
            {},
        )
        return self.people.iloc[drawn].reset_index(drop=True), ratings, self.y[drawn[person], shown]


def one_run(
    population: Population, n: int, rng: np.random.Generator, links: bool
) -> dict[str, float]:
    people, ratings, y = population.sample(n, rng)
    try:
        weights = weights_of(people, population.counts, ratings, population.design)
    except Stop:
        return {"stopped": 1}
    rows = pd.DataFrame(
        comparisons.difference_rows(designs.score(ratings, y, weights), ALGORITHMS)
    ).dropna(subset="se")
    true_scores = pd.Series(population.truth, ALGORITHMS)
    truth = pd.Series(
        true_scores[rows["a"]].to_numpy() - true_scores[rows["b"]].to_numpy(), rows.index
    )
    # Two correlated predictors, of which the first has a slope of 0.5 and the second none.
    x = rng.normal(size=(n, 1))[ratings.person] + rng.normal(size=(len(y), 2)) @ [[1, 0.5], [0, 1]]
    slopes = associations.associate(ratings, y + 0.5 * x[:, 0], x, weights)
    found = {
        "stopped": 0,
        "merged": any(margin.merged for margin in weights.margins),
        "with interval": len(rows) / 6,
        "coverage": truth.between(rows["low"], rows["high"]).mean(),
        "family-wise error": rows.loc[rows["a"] != "a", "clear"].any(),
        "subgroup error": np.where(
            np.isnan(p := subgroups.by_subgroup(ratings, y, weights, people["half"]).test["p"]),
            np.nan,
            p < 0.05,
        ),
        "slope coverage": np.nan
        if np.isnan(slopes.one(0).low)
        else slopes.one(0).low < 0.5 < slopes.one(0).high,
        "slope error": slopes.one(1).p < 0.05,
    }
    if links:
        # As offline measures are: half of them mostly zero, the others skewed. None has anything to
        # do with the answers.
        measures = rng.exponential(size=(MEASURES, len(y))) * (
            rng.random((MEASURES, len(y))) < np.resize([0.15, 1], MEASURES)[:, None]
        )
        tests = comparisons.with_holm(
            [associations.standardised_slope(ratings, y, x, weights) for x in measures]
        )
        found["false link"] = any(test["p_holm"] < 0.05 for test in tests)
        # Now the answers do follow one measure, by 0.3 points per standard deviation.
        tests[1] = associations.standardised_slope(
            ratings, y + 0.3 * measures[1], measures[1], weights
        )
        found["true link found"] = comparisons.with_holm(tests)[1]["p_holm"] < 0.05
    return {name: float(value) for name, value in found.items()}


def setting(design: str, n: int, runs: int) -> pd.Series:
    population, rng = Population(design), np.random.default_rng([DESIGNS.index(design), n])
    return (
        pd.DataFrame([one_run(population, n, rng, links=run % 2 == 0) for run in range(runs)])
        .mean()
        .rename((design, n))
    )
