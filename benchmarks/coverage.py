"""Error rates and coverage of the product's own code on simulated answers, in percent
of the runs.
"""

import argparse
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import product

import pandas as pd

from benchmarks.simulations import estimates, looks, outcomes
from benchmarks.simulations.answers import DESIGNS, SIZES


@dataclass(frozen=True)
class Part:
    title: str
    simulate: Callable[..., pd.Series]
    settings: Iterable[tuple]
    runs: int


PARTS = {
    "looks": Part(
        "False winners, by rule and number of people", looks.false_winners, looks.CASES, 2000
    ),
    "closing": Part(
        "close_when_decided, by planned size and multiple of the planned effect",
        looks.closing_when_decided,
        product(DESIGNS, [False, True], [1, 2]),
        1000,
    ),
    "rates": Part(
        "Rates and amounts at n = 100",
        outcomes.coverage,
        product(outcomes.KINDS, [False, True]),
        4000,
    ),
    "ab": Part(
        "A/B outcomes whose arms lose different people", outcomes.uneven_loss, product(SIZES), 4000
    ),
    "estimates": Part(
        "Four algorithms, no looks; links in half the runs",
        estimates.setting,
        product(DESIGNS, SIZES),
        2000,
    ),
}


def run(part: Part, runs: int) -> None:
    with ProcessPoolExecutor() as pool:
        pending = [pool.submit(part.simulate, *setting, runs) for setting in part.settings]
        table = pd.DataFrame([result.result() for result in pending])
    error = 100 * (0.05 * 0.95 / runs) ** 0.5
    print(f"{part.title} ({runs} runs; Monte Carlo standard error at 5%: {error:.1f} points)")
    print((100 * table).round(1).to_string(), end="\n\n", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.coverage", description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--runs", type=int, help="per setting")
    options = parser.parse_args()
    for name in options.part or PARTS:
        run(PARTS[name], options.runs or PARTS[name].runs)
