"""A score's change between two studies, whose samples are fresh, overlapping or the same."""

import numpy as np
import pandas as pd

from analysis.stats.calibration import Unrakable
from analysis.stats.change import change_between, unit_influence
from analysis.stats.figures import Figure
from analysis.stats.scored import from_table
from analysis.stats.weighting import weigh
from benchmarks.simulations.answers import weighting_name

SIZES = [30, 60, 300]  # of the first study
# The shares of the first study's people who are in the second too, and of those who are new to it.
SAMPLES = {"fresh": (0, 1), "half again": (0.5, 0.5), "same, 30% lost": (0.7, 0), "same": (1, 0)}
POPULATION = {"stratum": {"light": 0.7, "heavy": 0.3}, "age": {"young": 0.5, "old": 0.5}}
SAMPLED = {"stratum": [0.4, 0.6], "age": [0.6, 0.4]}  # the categories' shares among respondents
TRUE_PEOPLE = 1_000_000

PERSON_SD = 0.8
MOOD_SD = 0.4
HEAVY_GAIN = 0.5
LIGHT_DROP = 0.4  # only light users notice the change, so the weights matter
ITEMS = 3
ITEM_NOISE = 0.5
CUTS = [-2.2, -1.4, -0.6, 0.4]  # most answers are near the top, as for a live product


def simulated_people(count: int, weighted: bool, rng: np.random.Generator) -> pd.DataFrame:
    """With their scores at both times."""
    people = pd.DataFrame(index=range(count))
    for name, shares in POPULATION.items():
        chances = SAMPLED[name] if weighted else list(shares.values())
        people[name] = rng.choice(list(shares), count, p=chances)
    is_heavy = (people["stratum"] == "heavy").to_numpy()
    liking = rng.normal(0, PERSON_SD, count) + HEAVY_GAIN * is_heavy
    later_liking = np.where(is_heavy, liking, liking - LIGHT_DROP)
    return people.assign(earlier=scores_of(liking, rng), later=scores_of(later_liking, rng))


def scores_of(liking: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    on_the_day = liking + rng.normal(0, MOOD_SD, len(liking))
    answers = 1 + np.digitize(on_the_day + rng.normal(0, ITEM_NOISE, (ITEMS, len(liking))), CUTS)
    return answers.mean(axis=0)


def estimated(people: pd.DataFrame, time: str, weighted: bool) -> tuple[Figure, pd.Series]:
    """The score, and each person's influence on it."""
    attributes = people.reset_index(drop=True)
    weights = (
        weigh(attributes, POPULATION, "stratum", ["age"]) if weighted else weigh(attributes, {})
    )
    scored = from_table(weights, people[[time]].to_numpy())
    return scored.one(0), pd.Series(unit_influence(scored.fit.delta)[:, 0], people.index)


def coverage(sample: str, weighted: bool, n: int, runs: int) -> pd.Series:
    rng = np.random.default_rng([list(SAMPLES).index(sample), weighted, n])
    everyone = simulated_people(TRUE_PEOPLE, weighted=False, rng=rng)
    truth = (everyone["later"] - everyone["earlier"]).mean()
    returning, new = (round(share * n) for share in SAMPLES[sample])
    results = []
    for _run in range(runs):
        people = simulated_people(n + new, weighted, rng)
        try:
            earlier, earlier_influence = estimated(people[:n], "earlier", weighted)
            later, later_influence = estimated(people[n - returning :], "later", weighted)
        except Unrakable:
            results.append({"no interval": True})
            continue
        ours = change_between(earlier, later, (earlier_influence * later_influence).sum())
        as_if_fresh = change_between(earlier, later, correlation=0)
        if np.isnan(ours.se):
            results.append({"no interval": True})
            continue
        result = {
            "no interval": False,
            "covered": ours.low <= truth <= ours.high,
            "width, of that for fresh samples": ours.se / as_if_fresh.se,
        }
        results.append(result)
    return pd.DataFrame(results, dtype=float).mean().rename((sample, weighting_name(weighted), n))
