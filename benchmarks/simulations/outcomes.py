"""Rates and skewed amounts of 100 people per arm, and the outcomes of an A/B test whose arms lose
different people.
"""

import numpy as np
import pandas as pd

from analysis.stats.comparisons import difference_rows, from_table
from analysis.stats.shapes import shaped
from analysis.stats.weighting import weigh, weigh_each_arm

PEOPLE = 100
STRATA = {"stratum": {"light": 0.7, "heavy": 0.3}}
RATES = {f"rate {rate:.0%}": rate for rate in (0.03, 0.05, 0.1, 0.2, 0.5, 0.97)}
ITEM_RATES = {f"{rate:.0%} of ten items": rate for rate in (0.03, 0.2)}
# The share who spend anything, and the SD of the logarithm of what they spend.
AMOUNTS = {
    "all spend, log SD 1": (1, 1),
    "30% spend, log SD 1": (0.3, 1),
    "10% spend, log SD 1.5": (0.1, 1.5),
}
KINDS = [*RATES, *ITEM_RATES, *AMOUNTS]


def draw(kind: str, count: int, rng: np.random.Generator) -> tuple[np.ndarray, float]:
    """Values, and their true mean."""
    if kind in RATES:
        return (rng.random(count) < RATES[kind]) * 1.0, RATES[kind]
    if kind in ITEM_RATES:
        rate = ITEM_RATES[kind]
        return rng.binomial(10, rng.beta(5 * rate, 5 * (1 - rate), count)) / 10, rate
    share, sigma = AMOUNTS[kind]
    return (rng.random(count) < share) * rng.lognormal(2, sigma, count), share * np.exp(
        2 + sigma**2 / 2
    )


def in_arms(values: np.ndarray, arm: np.ndarray) -> np.ndarray:
    return np.where(arm[:, None] == [0, 1], values[:, None], np.nan)


def coverage(kind: str, weighted: bool, runs: int) -> pd.Series:
    """A run with no interval counts as not covered. Both arms are alike."""
    rng = np.random.default_rng([KINDS.index(kind), weighted])
    arm = np.repeat([0, 1], PEOPLE)
    people = pd.DataFrame(
        {"stratum": ["light", "light", "heavy", "heavy", "heavy"] * (2 * PEOPLE // 5)}
    )
    weights = (
        weigh_each_arm(people, STRATA, "stratum", [], None, arm) if weighted else weigh(people, {})
    )
    results = []
    for _run in range(runs):
        values, truth = draw(kind, len(arm), rng)
        scored = shaped(weights, in_arms(values, arm))
        ours, plain = scored.one(0), from_table(weights, in_arms(values, arm)).one(0)
        results.append(
            {
                "covered": ours.low <= truth <= ours.high,
                "by a t interval": plain.low <= truth <= plain.high,
                "false winner": difference_rows(scored, ["a", "b"])[0]["clear"],
            }
        )
    return pd.DataFrame(results).mean().rename((kind, "weighted" if weighted else "unweighted"))


def uneven_loss(n: int, runs: int) -> pd.Series:
    """Heavy users convert more in both arms, and the first arm loses half its light users."""
    rng, results = np.random.default_rng(n), []
    for _run in range(runs):
        arm, heavy = rng.integers(0, 2, 2 * n), rng.random(2 * n) < STRATA["stratum"]["heavy"]
        kept = np.flatnonzero(heavy | (arm == 1) | (rng.random(2 * n) < 0.5))[:n]
        arm, heavy = arm[kept], heavy[kept]
        table = in_arms(rng.random(n) < np.where(heavy, 0.7, 0.2), arm)
        people = pd.DataFrame({"stratum": np.where(heavy, "heavy", "light")})
        weightings = {
            "false winner": weigh_each_arm(people, STRATA, "stratum", [], None, arm),
            "with one set of weights": weigh(people, STRATA, "stratum"),
        }
        results.append(
            {
                name: difference_rows(shaped(weights, table), ["a", "b"])[0]["clear"]
                for name, weights in weightings.items()
            }
        )
    return pd.DataFrame(results).mean().rename(n)
