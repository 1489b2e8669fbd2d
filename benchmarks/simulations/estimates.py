"""Differences, subgroup tests and slopes in studies that nobody looked at.

A finite population answers in advance, so every true value is known exactly. Its rare stratum and
rare age group make the merge rule fire in small samples. Of the four algorithms, all but the first
are equally good for everyone.
"""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from analysis.stats import designs
from analysis.stats.associations import associate, standardised_slope
from analysis.stats.comparisons import differences_of, is_significant
from analysis.stats.margins import Stop
from analysis.stats.scoring import Ratings
from analysis.stats.significance import holm
from analysis.stats.subgroups import break_down
from analysis.stats.weighting import Weights
from benchmarks.simulations.answers import (
    BETWEEN,
    DESIGNS,
    LIKING_SD,
    SIDE_BY_SIDE,
    WITHIN,
    compared,
    graded,
    ratings_of,
    weights_of,
)

POPULATION = 200_000
ALGORITHMS = ["a", "b", "c", "d"]
ARMS = len(ALGORITHMS)
LEFT, RIGHT = np.array(list(permutations(range(ARMS), 2))).T  # of every ordered pair
PAGES_PER_PERSON = {WITHIN: ARMS, BETWEEN: 1, SIDE_BY_SIDE: 2}
AGREEING_CUTS = [-1.9, -1.2, -0.4, 0.7]  # they skew the answers towards the top

STRATUM_SHARES = [0.55, 0.3, 0.12, 0.03]
AGE_SHARES = [0.6, 0.32, 0.08]
# Relative chances of being in the sample.
CHANCE_BY_STRATUM = np.array([1, 2, 4, 2])
CHANCE_BY_AGE = np.array([1, 0.7, 0.7])
# Each older group likes everything more, and the first algorithm less than the rest.
LIKING_PER_AGE = 0.2
LEAD_BY_STRATUM = np.array([0.5, 0.1, -0.2, 0.3])
LEAD_LOST_PER_AGE = 0.15

TRUE_SLOPE = 0.5
MEASURES = 14
NONZERO_SHARES = [0.15, 1]  # of the measures in turn
TRUE_LINK = 0.3  # points per standard deviation

Findings = dict[str, float]  # of one run, by column of the printed table


@dataclass(frozen=True)
class Sample:
    people: pd.DataFrame
    ratings: Ratings
    y: np.ndarray


class Population:
    """`y` has a row per person, and a column per algorithm or ordered pair."""

    def __init__(self, design: str) -> None:
        self.design = design
        rng = np.random.default_rng(0)
        stratum = rng.choice(len(STRATUM_SHARES), POPULATION, p=STRATUM_SHARES)
        age = rng.choice(len(AGE_SHARES), POPULATION, p=AGE_SHARES)
        half = rng.integers(0, 2, POPULATION)  # subgroups that differ in nothing
        self.people = pd.DataFrame({"stratum": stratum, "age": age, "half": half}).astype("str")
        self.counts = {
            name: self.people[name].value_counts().to_dict() for name in ("stratum", "age")
        }
        chance = CHANCE_BY_STRATUM[stratum] * CHANCE_BY_AGE[age]
        self.cumulative_chance = np.cumsum(chance) / chance.sum()

        level = rng.normal(0, LIKING_SD, (POPULATION, 1)) + LIKING_PER_AGE * age[:, None]
        liking = level + rng.normal(0, LIKING_SD, (POPULATION, ARMS))
        liking[:, 0] += LEAD_BY_STRATUM[stratum] - LEAD_LOST_PER_AGE * age
        if design == SIDE_BY_SIDE:
            self.y = compared(liking[:, RIGHT] - liking[:, LEFT])
            true_scores = true_strengths(self.y.mean(axis=0))
        else:
            self.y = graded(liking, AGREEING_CUTS)
            true_scores = self.y.mean(axis=0)
        self.truth = dict(zip(ALGORITHMS, true_scores, strict=True))

    def sample(self, n: int, rng: np.random.Generator) -> Sample:
        drawn = np.searchsorted(self.cumulative_chance, rng.random(n))
        pages = PAGES_PER_PERSON[self.design]
        person = np.repeat(np.arange(n), pages)
        position = np.tile(np.arange(pages), n)
        if self.design == WITHIN:
            orders = rng.permuted(np.tile(np.arange(ARMS), (n, 1)), axis=1)
            shown = orders.ravel()
        else:
            shown = rng.permutation(np.arange(n * pages) % self.y.shape[1])
        if self.design == SIDE_BY_SIDE:
            ratings = ratings_of(ALGORITHMS, n, person, position, RIGHT[shown], LEFT[shown])
        else:
            ratings = ratings_of(ALGORITHMS, n, person, position, shown, left=None)
        people = self.people.iloc[drawn].reset_index(drop=True)
        return Sample(people, ratings, self.y[drawn[person], shown])


def true_strengths(pair_means: np.ndarray) -> np.ndarray:
    right_less_left = np.eye(ARMS)[RIGHT] - np.eye(ARMS)[LEFT]
    z = np.column_stack([right_less_left, np.ones(len(pair_means))])
    coefficients = np.linalg.lstsq(z, pair_means)[0]
    return coefficients[:ARMS]


def check_differences(sample: Sample, weights: Weights, truth: dict[str, float]) -> Findings:
    scored = designs.score(sample.ratings, sample.y, weights)
    pairs = differences_of(scored, ALGORITHMS)
    with_interval = [pair for pair in pairs if not np.isnan(pair.figure.se)]
    covered = [
        pair.figure.low <= truth[pair.a] - truth[pair.b] <= pair.figure.high
        for pair in with_interval
    ]
    among_equals = [pair for pair in with_interval if pair.a != ALGORITHMS[0]]
    return {
        "with interval": len(with_interval) / len(pairs),
        "coverage": np.mean(covered) if covered else np.nan,
        "family-wise error": any(pair.clear for pair in among_equals),
    }


def check_subgroups(sample: Sample, weights: Weights) -> Findings:
    (halves,) = break_down(sample.ratings, sample.y, weights, {"half": sample.people["half"]})
    p = halves.test.p
    return {"subgroup error": np.nan if np.isnan(p) else is_significant(p)}


def check_slopes(sample: Sample, weights: Weights, rng: np.random.Generator) -> Findings:
    """Two correlated predictors, of which only the first has a slope."""
    of_person = rng.normal(size=(sample.ratings.people, 1))[sample.ratings.person]
    of_list = rng.normal(size=(len(sample.y), 2)) @ [[1, 0.5], [0, 1]]
    x = of_person + of_list
    slopes = associate(sample.ratings, sample.y + TRUE_SLOPE * x[:, 0], x, weights)
    real = slopes.one(0)
    covered = real.low < TRUE_SLOPE < real.high
    return {
        "slope coverage": np.nan if np.isnan(real.low) else covered,
        "slope error": is_significant(slopes.one(1).p),
    }


def check_links(sample: Sample, weights: Weights, rng: np.random.Generator) -> Findings:
    """The measures are as offline ones are: half of them mostly zero, and the others skewed."""
    shape = (MEASURES, len(sample.y))
    amounts = rng.exponential(size=shape)
    is_nonzero = rng.random(shape) < np.resize(NONZERO_SHARES, MEASURES)[:, None]
    measures = amounts * is_nonzero

    # None has anything to do with the answers.
    p_values = [standardised_slope(sample.ratings, sample.y, x, weights)["p"] for x in measures]
    false_link = any(is_significant(p) for p in holm(p_values))

    # Then the answers are made to follow one of the skewed measures.
    linked = 1
    following = sample.y + TRUE_LINK * measures[linked]
    p_values[linked] = standardised_slope(sample.ratings, following, measures[linked], weights)["p"]
    return {"false link": false_link, "true link found": is_significant(holm(p_values)[linked])}


def one_run(population: Population, n: int, rng: np.random.Generator, links: bool) -> Findings:
    sample = population.sample(n, rng)
    try:
        weights = weights_of(sample.people, population.counts, sample.ratings, population.design)
    except Stop:
        return {"stopped": 1}
    findings = {
        "stopped": 0,
        "merged": any(margin.merged for margin in weights.margins),
        **check_differences(sample, weights, population.truth),
        **check_subgroups(sample, weights),
        **check_slopes(sample, weights, rng),
    }
    if links:
        findings |= check_links(sample, weights, rng)
    return {name: float(value) for name, value in findings.items()}


def error_rates(design: str, n: int, runs: int) -> pd.Series:
    """Links are slow, so only every other run checks them."""
    population = Population(design)
    rng = np.random.default_rng([DESIGNS.index(design), n])
    findings = [one_run(population, n, rng, links=run % 2 == 0) for run in range(runs)]
    return pd.DataFrame(findings).mean().rename((design, n))
