"""Computes every measure that the given files allow, per list and per algorithm."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from analysis.metrics import accuracy, exposure
from analysis.metrics.coding import Coded, Data, Lists
from analysis.metrics.evidence import Evidence, Need, Run
from analysis.metrics.measures import MEASURES, PerList, Pooled
from analysis.metrics.notes import notes_on
from analysis.stats.scoring import person_means
from analysis.stats.shapes import shaped
from analysis.stats.weighting import weigh
from blindtaste.core import progress
from blindtaste.core.i18n.translation import Message
from blindtaste.core.tables.account import Account

OVERLAP = "overlap:"  # followed by the other algorithm's name
CURVE_COLUMNS = ["algorithm", "k", "precision", "recall", "false_positive_rate"]


class Row(NamedTuple):
    algorithm: str
    measure: str
    value: float
    n: int
    # Only a mean over people has an interval.
    low: float = np.nan
    high: float = np.nan


@dataclass
class ListMetrics:
    values: pd.DataFrame  # algorithm, measure, value, n, low, high
    curves: pd.DataFrame  # algorithm, k, precision, recall, false_positive_rate
    notes: list[Message]  # what was left out, and why
    accounts: list[Account] = field(default_factory=list)  # of how each input was read


class Evaluator:
    """For a caller that wants each list's own values, to weight and average them itself."""

    def __init__(self, data: Data) -> None:
        self.coded = Coded(data)
        self.evidence = Evidence(self.coded)

    def per_list(self, lists: Lists) -> dict[str, np.ndarray]:
        """By the measure's key."""
        run = Run(self.evidence, lists)
        return {measure.key: measure.compute(run) for measure in per_list_measures(run)}


def per_list_measures(run: Run) -> list[PerList]:
    """Those that the files allow."""
    per_list = [measure for measure in MEASURES if isinstance(measure, PerList)]
    return [measure for measure in per_list if run.has(measure.needs)]


class People:
    """Those whose lists a run has. Someone with several lists counts once."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.users, self.person_of_list = np.unique(run.lists.users, return_inverse=True)
        self.equal_weights = weigh(pd.DataFrame(index=self.users), {})

    def mean(self, algorithm: str, measure: PerList) -> Row:
        values = measure.compute(self.run)
        # The estimator takes a column per algorithm, and here there is only one.
        column_of_list = np.zeros_like(self.person_of_list)
        shape = (len(self.users), 1)
        per_person = person_means(self.person_of_list, column_of_list, values, shape)
        scored = shaped(self.equal_weights, per_person)
        mean = scored.one(0)
        return Row(algorithm, measure.key, mean.estimate, scored.fit.n[0], mean.low, mean.high)


def averaged_rows(algorithm: str, run: Run, with_unserved: Run) -> Iterator[Row]:
    """Unweighted means over people."""
    measures = per_list_measures(run)
    if not measures:
        return
    served = People(run)
    audience = served if with_unserved is run else People(with_unserved)
    for measure in measures:
        people = audience if measure.counts_unserved else served
        yield people.mean(algorithm, measure)


def pooled_rows(algorithm: str, run: Run) -> Iterator[Row]:
    pooled = [measure for measure in MEASURES if isinstance(measure, Pooled)]
    # In the exported table, the share of ratings predicted leads the errors that rest on it.
    pooled.sort(key=lambda measure: measure.key != "prediction_coverage")
    for measure in pooled:
        if run.has(measure.needs):
            figure = measure.compute(run)
            yield Row(algorithm, measure.key, figure.value, figure.n)


def overlap_rows(lists_by_algorithm: Mapping[str, Lists]) -> Iterator[Row]:
    for one, other in combinations(lists_by_algorithm, 2):
        figure = exposure.overlap(lists_by_algorithm[one], lists_by_algorithm[other])
        yield Row(one, OVERLAP + other, figure.value, figure.n)
        yield Row(other, OVERLAP + one, figure.value, figure.n)


def curve_table(curves: list[pd.DataFrame]) -> pd.DataFrame:
    if not curves:
        curves = [pd.DataFrame(columns=["algorithm"])]
    return pd.concat(curves, ignore_index=True).reindex(columns=CURVE_COLUMNS)


def evaluate(data: Data) -> ListMetrics:
    coded = Coded(data)
    evidence = Evidence(coded)
    lists_by_algorithm = {name: coded.for_each_user(coded.lists(name)) for name in data.lists}
    steps = len(lists_by_algorithm) + 1  # the last is for the overlaps and the notes
    rows: list[Row] = []
    curves = []
    for step, (algorithm, lists) in enumerate(lists_by_algorithm.items(), 1):
        run = Run(evidence, lists, evidence.predictions_by(algorithm))
        with_unserved = run.with_unserved()
        rows.extend(averaged_rows(algorithm, run, with_unserved))
        rows.extend(pooled_rows(algorithm, run))
        if run.has(Need.HOLDOUT):
            curves.append(accuracy.curves(with_unserved).assign(algorithm=algorithm))
        progress.report(step / steps)
    rows.extend(overlap_rows(lists_by_algorithm))
    return ListMetrics(
        values=pd.DataFrame(rows, columns=list(Row._fields)),
        curves=curve_table(curves),
        notes=notes_on(evidence, lists_by_algorithm),
    )
