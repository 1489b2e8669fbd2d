"""Intervals for rates and skewed amounts, and A/B tests whose arms lose different people."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.stats.comparisons import differences_of
from analysis.stats.scored import Scored, from_table
from analysis.stats.shapes import shaped
from analysis.stats.weighting import Weights, weigh, weigh_each_arm
from benchmarks.simulations.answers import weighting_name

PEOPLE_PER_ARM = 100
STRATA = {"stratum": {"light": 0.7, "heavy": 0.3}}
SAMPLED_STRATA = ["light", "light", "heavy", "heavy", "heavy"]  # over and over

ITEMS = 10
CONCENTRATION = 5  # of the beta distribution of people's own item rates
LOG_MEAN = 2  # of what people spend

# In the A/B test.
HEAVY_CONVERSION = 0.7
LIGHT_CONVERSION = 0.2
LIGHT_KEPT_IN_FIRST_ARM = 0.5


class Spending(NamedTuple):
    share: float  # of people, who spend anything
    log_sd: float


RATES = {f"rate {rate:.0%}": rate for rate in (0.03, 0.05, 0.1, 0.2, 0.5, 0.97)}
ITEM_RATES = {f"{rate:.0%} of ten items": rate for rate in (0.03, 0.2)}
AMOUNTS = {
    "all spend, log SD 1": Spending(share=1, log_sd=1),
    "30% spend, log SD 1": Spending(share=0.3, log_sd=1),
    "10% spend, log SD 1.5": Spending(share=0.1, log_sd=1.5),
}
KINDS = [*RATES, *ITEM_RATES, *AMOUNTS]


def draw(kind: str, count: int, rng: np.random.Generator) -> tuple[np.ndarray, float]:
    """Values, and their true mean."""
    if kind in RATES:
        rate = RATES[kind]
        says_yes = rng.random(count) < rate
        return says_yes.astype(float), rate
    if kind in ITEM_RATES:
        rate = ITEM_RATES[kind]
        own_rates = rng.beta(CONCENTRATION * rate, CONCENTRATION * (1 - rate), count)
        return rng.binomial(ITEMS, own_rates) / ITEMS, rate
    share, log_sd = AMOUNTS[kind]
    spends = rng.random(count) < share
    amounts = rng.lognormal(LOG_MEAN, log_sd, count)
    lognormal_mean = np.exp(LOG_MEAN + log_sd**2 / 2)
    return spends * amounts, share * lognormal_mean


def in_arms(values: np.ndarray, arm: np.ndarray) -> np.ndarray:
    """A column for each of the two arms, with each person's value in their own."""
    return np.where(arm[:, None] == [0, 1], values[:, None], np.nan)


def weights_by_arm(people: pd.DataFrame, arm: np.ndarray) -> Weights:
    return weigh_each_arm(people, STRATA, "stratum", rake=[], importance=None, arm=arm)


def has_winner(scored: Scored) -> bool:
    (only_pair,) = differences_of(scored, ["a", "b"])
    return only_pair.clear


def coverage(kind: str, weighted: bool, runs: int) -> pd.Series:
    """Both arms are alike. A run with no interval counts as not covered."""
    rng = np.random.default_rng([KINDS.index(kind), weighted])
    arm = np.repeat([0, 1], PEOPLE_PER_ARM)
    people = pd.DataFrame({"stratum": np.resize(SAMPLED_STRATA, len(arm))})
    weights = weights_by_arm(people, arm) if weighted else weigh(people, {})
    results = []
    for _run in range(runs):
        values, truth = draw(kind, len(arm), rng)
        table = in_arms(values, arm)
        scored = shaped(weights, table)
        ours = scored.one(0)
        plain = from_table(weights, table).one(0)
        result = {
            "covered": ours.low <= truth <= ours.high,
            "by a t interval": plain.low <= truth <= plain.high,
            "false winner": has_winner(scored),
        }
        results.append(result)
    return pd.DataFrame(results).mean().rename((kind, weighting_name(weighted)))


def uneven_loss(n: int, runs: int) -> pd.Series:
    """Heavy users convert more in both arms, and the first arm loses half its light users."""
    rng = np.random.default_rng(n)
    results = []
    for _run in range(runs):
        arm, heavy = users_who_stayed(n, rng)
        converted = rng.random(n) < np.where(heavy, HEAVY_CONVERSION, LIGHT_CONVERSION)
        table = in_arms(converted, arm)
        people = pd.DataFrame({"stratum": np.where(heavy, "heavy", "light")})
        one_set = weigh(people, STRATA, "stratum")
        result = {
            "false winner": has_winner(shaped(weights_by_arm(people, arm), table)),
            "with one set of weights": has_winner(shaped(one_set, table)),
        }
        results.append(result)
    return pd.DataFrame(results).mean().rename(n)


def users_who_stayed(n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The arms of the first n to stay, and which of them are heavy users."""
    assigned = 2 * n
    arm = rng.integers(0, 2, assigned)
    heavy = rng.random(assigned) < STRATA["stratum"]["heavy"]
    stays = heavy | (arm == 1) | (rng.random(assigned) < LIGHT_KEPT_IN_FIRST_ARM)
    first = np.flatnonzero(stays)[:n]
    return arm[first], heavy[first]
