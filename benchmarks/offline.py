"""Offline measures for 100,000 users, 4 algorithms and top-10 lists, beside pytrec_eval."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd
import pytrec_eval

from benchmarks.common import scratch_site, simulated_catalogue, simulated_items
from benchmarks.scale import timed
from blindtaste.api import list_metrics

PEOPLE = 100_000
ITEMS = 10_000
ALGORITHMS = 4
LIST_LENGTH = 10
HOLDOUT_EACH = 10
HISTORY_EACH = 40
REPEATS = 3
TREC_NAMES = {
    "precision": "P_10",
    "recall": "recall_10",
    "ndcg": "ndcg_cut_10",
    "map": "map_cut_10",
    "mrr": "recip_rank",
    "hit_rate": "success_10",
}

ByUserAndItem = dict[str, dict[str, float]]
Result = TypeVar("Result")


def median_seconds(work: Callable[[], Result]) -> tuple[float, Result]:
    seconds = []
    for _repeat in range(REPEATS):
        began = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - began)
    return statistics.median(seconds), result


def by_user_and_item(frame: pd.DataFrame, values: Sequence[float]) -> ByUserAndItem:
    users = frame["user_id"].tolist()
    items = frame["item_id"].tolist()
    nested: ByUserAndItem = {}
    for user, item, value in zip(users, items, values, strict=True):
        nested.setdefault(user, {})[item] = value
    return nested


def pytrec_inputs(
    lists: Mapping[str, pd.DataFrame], holdout: pd.DataFrame, scores: Sequence[float]
) -> tuple[ByUserAndItem, dict[str, ByUserAndItem]]:
    """The relevant items, and each algorithm's run."""
    relevant = by_user_and_item(holdout, [1] * len(holdout))
    runs = {algorithm: by_user_and_item(frame, scores) for algorithm, frame in lists.items()}
    return relevant, runs


def pytrec_means(
    relevant: ByUserAndItem, runs: Mapping[str, ByUserAndItem]
) -> dict[tuple[str, str], float]:
    """By algorithm and our name for the measure."""
    evaluator = pytrec_eval.RelevanceEvaluator(relevant, set(TREC_NAMES.values()))
    means = {}
    for algorithm, run in runs.items():
        people = evaluator.evaluate(run).values()
        for measure, trec_name in TREC_NAMES.items():
            means[algorithm, measure] = sum(person[trec_name] for person in people) / len(people)
    return means


def time_the_command(lists: Mapping[str, pd.DataFrame], holdout: pd.DataFrame) -> None:
    ratings = np.random.default_rng(0).integers(1, 6, len(holdout))
    files = {
        "holdout": holdout.assign(rating=ratings),
        "history": simulated_items(PEOPLE, HISTORY_EACH, ITEMS, seed=8),
        "catalogue": simulated_catalogue(ITEMS),
    }
    list_files = [f"{algorithm}.csv" for algorithm in lists]
    options = [f"--{name}={name}.csv" for name in files]
    with scratch_site() as site:
        for name, frame in {**lists, **files}.items():
            frame.to_csv(site.folder / f"{name}.csv", index=False)
        seconds, memory = timed(site, "list_metrics", *list_files, "--out=out.csv", *options)
    print(
        f"all measures from CSV files, with 4 million history rows: {seconds:.1f} s, "
        f"{memory:.2f} GB"
    )


def compare_with_pytrec(lists: Mapping[str, pd.DataFrame], holdout: pd.DataFrame) -> None:
    our_seconds, metrics = median_seconds(lambda: list_metrics(lists, holdout))
    # pytrec_eval orders a list by its scores.
    scores = np.tile(np.arange(LIST_LENGTH, 0, -1, dtype=float), PEOPLE).tolist()
    building_seconds, inputs = median_seconds(lambda: pytrec_inputs(lists, holdout, scores))
    their_seconds, expected = median_seconds(lambda: pytrec_means(*inputs))
    print(
        f"accuracy from DataFrames: {our_seconds:.2f} s; pytrec_eval {their_seconds:.2f} s, "
        f"after {building_seconds:.2f} s to build its dictionaries"
    )
    values = metrics.values.set_index(["algorithm", "measure"])["value"]
    largest = max(abs(values[key] - value) for key, value in expected.items())
    print(f"largest difference: {largest:.1e}")


def main() -> None:
    lists = {
        f"method-{number}": simulated_items(PEOPLE, LIST_LENGTH, ITEMS, seed=number)
        for number in range(ALGORITHMS)
    }
    holdout = simulated_items(PEOPLE, HOLDOUT_EACH, ITEMS, seed=9)
    time_the_command(lists, holdout)
    compare_with_pytrec(lists, holdout)


if __name__ == "__main__":
    main()
