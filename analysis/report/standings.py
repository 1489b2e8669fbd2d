"""Rows of figures by algorithm, from any source, with a mark on one that is clearly the best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

import pandas as pd
from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Grid, Row, absent, digits_for, number, rows_of
from analysis.report.measure_names import OFFLINE, direction_of, measure_name, of_all_lists
from analysis.report.wording import name_of
from analysis.stats.comparisons import clear_wins, winner
from surveys import directions


@dataclass(frozen=True)
class Standing:
    label: str
    values: dict[str, float]  # by algorithm
    pairs: list[Row]  # each with a, b, estimate and clear
    better: str | None  # None where neither way is known to be

    @property
    def wins(self) -> list[tuple[str, str]]:
        return clear_wins(self.pairs, self.better == directions.LOWER) if self.better else []

    def cells(self, algorithms: Sequence[str]) -> list[str]:
        digits = digits_for(pd.Series(self.values))
        best = self.better and winner(self.pairs, self.better == directions.LOWER)
        mark = "▼ " if self.better == directions.LOWER else "▲ "
        return [
            (mark if name == best else "") + number(self.values.get(name), digits)
            for name in algorithms
        ]


def values_in(rows: list[Row], column: str = "estimate") -> dict[str, float]:
    return {row["algorithm"]: row[column] for row in rows if not absent(row[column])}


def distinct(rows: list[Row], column: str) -> list[str]:
    return list(dict.fromkeys(row[column] for row in rows))


def of_constructs(results: Results) -> dict[str, Standing]:
    return {
        name: Standing(
            name_of(name),
            values_in(rows_of(results.scores, construct=name)),
            rows_of(results.differences, construct=name),
            directions.LOWER if results.settings.lower_is_better(name) else directions.HIGHER,
        )
        for name in results.summary.constructs
    }


def of_measures(results: Results, kind: str) -> dict[str, Standing]:
    """Those that are scored with the answers' weights."""
    found = {
        name: Standing(
            measure_name(name, kind),
            values_in(rows_of(results.measure_scores, measure=name, kind=kind)),
            rows_of(results.measure_differences, measure=name, kind=kind),
            direction_of(name),
        )
        for name in distinct(rows_of(results.measure_scores, kind=kind), "measure")
    }
    return {name: standing for name, standing in found.items() if standing.values}


def of_outcomes(results: Results) -> dict[str, Standing]:
    given = results.settings.study.better_outcomes
    return {
        name: Standing(
            name,
            values_in(rows_of(results.outcomes, measure=name)),
            rows_of(results.outcome_differences, measure=name),
            given.get(name) or directions.of_outcome(name),
        )
        for name in distinct(rows_of(results.outcomes), "measure")
    }


def pairs_by_interval(rows: list[Row]) -> Iterator[Row]:
    """Whole files are not compared pair by pair, so a pair is clear only where the two intervals do
    not meet.
    """
    for one, other in combinations(rows, 2):
        apart = one["low"] > other["high"] or other["low"] > one["high"]
        yield {
            "a": one["algorithm"],
            "b": other["algorithm"],
            "estimate": one["value"] - other["value"],
            "clear": apart,
        }


def of_whole_files(results: Results) -> dict[str, Standing]:
    measured = {name: rows_of(results.offline, measure=name) for name in OFFLINE}
    return {
        name: Standing(
            of_all_lists(name), values, list(pairs_by_interval(rows)), direction_of(name)
        )
        for name, rows in measured.items()
        if (values := values_in(rows, "value"))
    }


def marks_note() -> str:
    return _("▲ clearly the best; ▼ clearly the best, where lower is better")


def grid_of(
    caption: str, standings: Sequence[Standing], algorithms: Sequence[str], folded: bool = False
) -> list[Grid]:
    cells = [[standing.label, *standing.cells(algorithms)] for standing in standings]
    return [Grid(caption, [_("Measure"), *algorithms], cells, folded=folded)] if cells else []
