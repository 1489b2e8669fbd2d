"""Offline measures for 100,000 users, 4 algorithms and top-10 lists, beside pytrec_eval."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pytrec_eval

from benchmarks.common import scratch_site, simulated_catalogue, simulated_items
from benchmarks.scale import timed
from blindtaste.api import list_metrics

PEOPLE, ITEMS = 100_000, 10_000
TREC = {
    "precision": "P_10",
    "recall": "recall_10",
    "ndcg": "ndcg_cut_10",
    "map": "map_cut_10",
    "mrr": "recip_rank",
    "hit_rate": "success_10",
}


def median_seconds(work: Callable[[], Any]) -> tuple[float, Any]:
    times = []
    for _run in range(3):
        began, result = time.perf_counter(), work()
        times.append(time.perf_counter() - began)
    return statistics.median(times), result


def nested(frame: pd.DataFrame, values: list[Any]) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    for user, item, value in zip(
        frame["user_id"].tolist(), frame["item_id"].tolist(), values, strict=True
    ):
        found.setdefault(user, {})[item] = value
    return found


def with_pytrec(relevant: Any, runs: dict[str, Any]) -> dict[tuple[str, str], float]:
    evaluator, means = pytrec_eval.RelevanceEvaluator(relevant, set(TREC.values())), {}
    for name, run in runs.items():
        people = evaluator.evaluate(run).values()
        means |= {
            (name, ours): sum(person[theirs] for person in people) / len(people)
            for ours, theirs in TREC.items()
        }
    return means


if __name__ == "__main__":
    lists = {f"method-{arm}": simulated_items(PEOPLE, 10, ITEMS, arm) for arm in range(4)}
    holdout = simulated_items(PEOPLE, 10, ITEMS, 9)
    with scratch_site() as site:
        files = {
            "holdout": holdout.assign(rating=np.random.default_rng(0).integers(1, 6, len(holdout)))
        }
        files |= {
            "history": simulated_items(PEOPLE, 40, ITEMS, 8),
            "catalogue": simulated_catalogue(ITEMS),
        }
        for name, frame in (lists | files).items():
            frame.to_csv(site.folder / f"{name}.csv", index=False)
        options = [f"--{name}={name}.csv" for name in files]
        seconds, memory = timed(
            site, "list_metrics", *(f"{name}.csv" for name in lists), "--out=out.csv", *options
        )
        print(
            f"all measures from CSV files, with 4 million history rows: {seconds:.1f} s, "
            f"{memory:.2f} GB"
        )

    ours, metrics = median_seconds(lambda: list_metrics(lists, holdout))
    scores = np.tile(np.arange(10.0, 0, -1), PEOPLE).tolist()
    building, inputs = median_seconds(
        lambda: (
            nested(holdout, [1] * len(holdout)),
            {name: nested(frame, scores) for name, frame in lists.items()},
        )
    )
    theirs, expected = median_seconds(lambda: with_pytrec(*inputs))
    values = metrics.values.set_index(["algorithm", "measure"])["value"]
    print(
        f"accuracy from DataFrames: {ours:.2f} s; pytrec_eval {theirs:.2f} s, after {building:.2f} "
        "s to build its dictionaries"
    )
    print(
        "largest difference: "
        f"{max(abs(values[key] - value) for key, value in expected.items()):.1e}"
    )
