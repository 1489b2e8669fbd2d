"""Effects, moderators, paths and decisions where there is nothing to find.

Two algorithms are crossed with two lengths. Short lists score lower, and the algorithms are alike
in everything. Satisfaction follows accuracy, which no condition changes, and does not follow
variety, which length does change. The people are those of `estimates`, rare stratum included.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.stats import decision, designs
from analysis.stats.contrasts import Contrasts, is_clear
from analysis.stats.factors import terms_of
from analysis.stats.jackknife import Fit
from analysis.stats.margins import Stop
from analysis.stats.moderation import lines_of
from analysis.stats.paths import fit_model
from analysis.stats.scoring import Ratings
from analysis.stats.weighting import Weights, weigh, weigh_each_arm
from benchmarks.simulations import estimates
from benchmarks.simulations.answers import BETWEEN, LIKING_SD, WITHIN, graded, weighting_name
from benchmarks.simulations.estimates import AGREEING_CUTS, POPULATION, Findings

MIXED = "mixed"  # length varies between people
DESIGNS = [WITHIN, BETWEEN, MIXED]
SIZES = [60, 240]

LEVELS = pd.DataFrame({"algorithm": list("abab"), "length": ["long", "long", "short", "short"]})
CONDITIONS = (LEVELS["algorithm"] + "/" + LEVELS["length"]).tolist()
IS_SHORT = (LEVELS["length"] == "short").to_numpy()
SAMPLE_OF_CONDITION = {WITHIN: np.zeros(4, int), BETWEEN: np.arange(4), MIXED: IS_SHORT.astype(int)}
LONG, SHORT = 0, 2  # the pair that paths and decisions are about
LOST_IF_SHORT = 0.5
MODEL = {"satisfaction": ["accuracy", "variety"]}
CONSTRUCTS = ["satisfaction", "accuracy", "variety"]
QUESTIONS = pd.DataFrame({"construct": CONSTRUCTS, "min": 1, "max": 5, "reversed": False})


@dataclass(frozen=True)
class Sample:
    ratings: Ratings
    weights: Weights
    expertise: np.ndarray  # per person


class Population:
    """`scores` is indexed by person, condition and construct."""

    def __init__(self) -> None:
        self.frame = estimates.Population(WITHIN)
        rng = np.random.default_rng(1)
        age = self.frame.people["age"].astype(int).to_numpy()
        level = rng.normal(0, LIKING_SD, POPULATION) + estimates.LIKING_PER_AGE * age
        taste = rng.normal(0, LIKING_SD, (POPULATION, len(CONDITIONS), len(CONSTRUCTS)))
        latent = level[:, None, None] + taste
        latent[:, :, 0] += 0.5 * taste[:, :, 1] - LOST_IF_SHORT * IS_SHORT
        latent[:, :, 2] = taste[:, :, 2] - LOST_IF_SHORT * IS_SHORT
        self.scores = graded(latent, AGREEING_CUTS)
        self.expertise = graded(rng.normal(size=(POPULATION, 1)), AGREEING_CUTS)[:, 0]
        means = self.scores[:, :, 0].mean(axis=0)
        self.true_loss = means[LONG] - means[SHORT]

    def sample(self, design: str, weighted: bool, n: int, rng: np.random.Generator) -> Sample:
        if weighted:
            drawn = np.searchsorted(self.frame.cumulative_chance, rng.random(n))
        else:
            drawn = rng.integers(POPULATION, size=n)
        samples = SAMPLE_OF_CONDITION[design]
        group = np.arange(n) % (samples.max() + 1)
        _people, own = np.nonzero(group[:, None] == samples)
        orders = rng.permuted(own.reshape(n, -1), axis=1)
        person, position = np.indices(orders.shape).reshape(2, -1)
        arm = orders.ravel()
        values = self.scores[drawn[person], arm]
        ratings = Ratings(CONDITIONS, QUESTIONS, n, person, position, arm, None, values, {})

        people = self.frame.people.iloc[drawn].reset_index(drop=True)
        counts = self.frame.counts
        strata, rake = ("stratum", ["age"]) if weighted else (None, [])
        if design == WITHIN:
            weights = weigh(people, counts, strata, rake)
        else:
            weights = weigh_each_arm(people, counts, strata, rake, importance=None, arm=group)
        return Sample(ratings, weights, self.expertise[drawn])


def clear_terms(fit: Fit, design: str) -> dict[str, bool]:
    tests = {
        term.name: Contrasts(fit, term.contrasts, SAMPLE_OF_CONDITION[design]).test()
        for term in terms_of(LEVELS, used=np.ones(len(LEVELS), bool))
    }
    return {name: is_clear(test, watched_alpha=None) for name, test in tests.items()}


def check(sample: Sample, design: str, true_loss: float) -> Findings:
    ratings = sample.ratings
    scored = designs.score_constructs(ratings, sample.weights)
    effects = clear_terms(scored["satisfaction"].fit, design)

    expertise = sample.expertise - sample.expertise.mean()
    lines = lines_of(ratings, ratings.scores["satisfaction"], expertise, sample.weights)

    excludes_zero = {
        tuple(path.via): path.figure.low > 0 or path.figure.high < 0
        for path in fit_model(ratings, MODEL, scored, sample.weights).paths
        if (path.a, path.b) == (CONDITIONS[LONG], CONDITIONS[SHORT])
    }

    rule = decision.Rule(margin=true_loss, candidates=1, watched_alpha=None)
    trial = decision.Trial.of(rule, scored["satisfaction"], (SHORT, LONG), lower_is_better=False)
    return {
        "true effect found": effects["length"],
        "main effect": effects["algorithm"],
        "interaction": effects["algorithm:length"],
        "moderation": clear_terms(lines.slope, design)["length"],
        "path with no gap": excludes_zero[("accuracy",)],
        "path with no slope": excludes_zero[("variety",)],
        "no worse": trial.outcome == decision.NO_WORSE,
    }


def error_rates(design: str, weighted: bool, n: int, runs: int) -> pd.Series:
    """Of the runs whose weights could be met."""
    population = Population()
    rng = np.random.default_rng([DESIGNS.index(design), weighted, n])
    findings = []
    for _run in range(runs):
        try:
            sample = population.sample(design, weighted, n, rng)
        except Stop:
            continue
        findings.append(check(sample, design, population.true_loss))
    return pd.DataFrame(findings).mean().rename((design, weighting_name(weighted), n))
