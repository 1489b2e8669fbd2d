"""CPU time of weights, scores and differences for 100,000 people, 4 algorithms and 6 constructs."""

import time

import numpy as np
import pandas as pd

from analysis.engine.estimate import estimate, start
from analysis.engine.inputs import Settings, Tables
from benchmarks.common import simulated_panel

PEOPLE, ARMS, CONSTRUCTS = 100_000, 4, 6


def simulated_tables(items: int) -> Tables:
    panel = simulated_panel(PEOPLE)
    people = panel[["activity", "gender"]].assign(
        participant=panel["user_id"], age=(panel["age"] // 20).astype("str"), included=True
    )
    codes = [f"c{k}_{item}" for k in range(CONSTRUCTS) for item in range(items)]
    questions = pd.DataFrame(
        {
            "question": codes,
            "construct": [code[:2] for code in codes],
            "reversed": 0,
            "min": 1,
            "max": 5,
        }
    )
    names = ["participant", "algorithm", "question"]
    cells = pd.MultiIndex.from_product(
        [people["participant"], [f"method-{arm}" for arm in range(ARMS)], codes], names=names
    )
    responses = pd.DataFrame(
        {
            name: pd.Categorical.from_codes(cells.codes[k], cells.levels[k])
            for k, name in enumerate(names)
        }
    )
    responses = responses.assign(
        position=0, value=np.random.default_rng(0).integers(1, 6, len(cells))
    )
    counts = [
        (name, value, 1 / people[name].nunique())
        for name in ("activity", "gender", "age")
        for value in people[name].unique()
    ]
    return Tables(
        responses,
        questions,
        people,
        pd.DataFrame(counts, columns=["variable", "category", "count"]),
    )


if __name__ == "__main__":
    for items in (1, 3):
        tables, times = simulated_tables(items), []
        for _run in range(3):
            began = time.process_time()
            results = estimate(start(tables, Settings("activity", ["gender", "age"])))
            times.append(time.process_time() - began)
        print(
            f"{len(tables.responses):,} answers, {results.differences['p'].count()} differences: "
            f"{sorted(times)[1]:.2f} s CPU"
        )
