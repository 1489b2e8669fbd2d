"""Error rates and coverage of the product's code on simulated answers, in percent of the runs."""

import argparse
import math
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import product

import pandas as pd

from analysis.stats.comparisons import ALPHA
from benchmarks.simulations import changes, effects, estimates, looks, outcomes
from benchmarks.simulations.answers import DESIGNS, SIZES

UNWEIGHTED_AND_WEIGHTED = [False, True]
EFFECT_MULTIPLES = [1, 2]


@dataclass(frozen=True)
class Part:
    """One table of "Evidence" in docs/method.md, with a row per setting."""

    title: str
    simulate: Callable[..., pd.Series]  # takes a setting's values, then the number of runs
    settings: Iterable[tuple[object, ...]]
    runs: int


PARTS = {
    "looks": Part(
        title="False winners, by rule and number of people",
        simulate=looks.false_winners,
        settings=looks.CASES,
        runs=2000,
    ),
    "closing": Part(
        title="close_when_decided, by planned size and multiple of the planned effect",
        simulate=looks.closing_when_decided,
        settings=product(DESIGNS, UNWEIGHTED_AND_WEIGHTED, EFFECT_MULTIPLES),
        runs=1000,
    ),
    "rates": Part(
        title="Rates and amounts at n = 100",
        simulate=outcomes.coverage,
        settings=product(outcomes.KINDS, UNWEIGHTED_AND_WEIGHTED),
        runs=4000,
    ),
    "ab": Part(
        title="A/B outcomes whose arms lose different people",
        simulate=outcomes.uneven_loss,
        settings=product(SIZES),
        runs=4000,
    ),
    "estimates": Part(
        title="Four algorithms, no looks; links in half the runs",
        simulate=estimates.error_rates,
        settings=product(DESIGNS, SIZES),
        runs=2000,
    ),
    "effects": Part(
        title="False effects, paths and decisions, in 2 by 2 studies",
        simulate=effects.error_rates,
        settings=product(effects.DESIGNS, UNWEIGHTED_AND_WEIGHTED, effects.SIZES),
        runs=2000,
    ),
    "changes": Part(
        title="The change between two studies",
        simulate=changes.coverage,
        settings=product(changes.SAMPLES, UNWEIGHTED_AND_WEIGHTED, changes.SIZES),
        runs=4000,
    ),
}


def run(part: Part, runs: int) -> None:
    with ProcessPoolExecutor() as pool:
        pending = [pool.submit(part.simulate, *setting, runs) for setting in part.settings]
        shares = pd.DataFrame([row.result() for row in pending])
    error = 100 * math.sqrt(ALPHA * (1 - ALPHA) / runs)
    percentages = (100 * shares).round(1)
    print(f"{part.title} ({runs} runs; Monte Carlo standard error at 5%: {error:.1f} points)")
    print(percentages.to_string(), end="\n\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.coverage", description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--runs", type=int, help="per setting")
    options = parser.parse_args()
    for name in options.part or PARTS:
        part = PARTS[name]
        run(part, options.runs or part.runs)


if __name__ == "__main__":
    main()
