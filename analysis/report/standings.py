"""How the algorithms stand on a measure from any source, and which of them is clearly the best."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Block, Chart, Charts, Grid
from analysis.report.charts.plots import Scatter
from analysis.report.construct_names import name_of
from analysis.report.measure_names import OFFLINE, direction_of, measure_name, of_all_lists
from analysis.report.numbers import absent, digits_for, number
from analysis.report.rows import (
    MeasureScore,
    OfflineValue,
    Outcome,
    Row,
    Score,
    distinct,
    rows_of,
)
from analysis.stats import comparisons
from surveys import directions

HEADLINE_MEASURES = ["ndcg", "rmse", "diversity", "novelty", "serendipity", "catalogue_coverage"]
ACCURACY = "ndcg"
TRADED_FOR_ACCURACY = ["novelty", "diversity", "catalogue_coverage"]
TRADE_OFF_DIGITS = 3


@dataclass(frozen=True, kw_only=True)
class Gap(Row):
    """Algorithm a minus algorithm b: as much of a difference as it takes to tell who wins."""

    a: str
    b: str
    estimate: float
    clear: bool


@dataclass(frozen=True)
class Standing:
    label: str
    values: dict[str, float]  # by algorithm, for those that have one
    gaps: list[Gap]
    better: str | None  # None where neither way is known to be

    @property
    def lower_is_better(self) -> bool:
        return self.better == directions.LOWER

    @property
    def wins(self) -> list[tuple[str, str]]:
        """The better and the worse algorithm of each clear pair."""
        if not self.better:
            return []
        return comparisons.clear_wins([vars(gap) for gap in self.gaps], self.lower_is_better)

    @property
    def winner(self) -> str | None:
        if not self.better:
            return None
        return comparisons.winner([vars(gap) for gap in self.gaps], self.lower_is_better)

    def among(self, algorithms: Sequence[str]) -> "Standing":
        values = {name: value for name, value in self.values.items() if name in algorithms}
        gaps = [gap for gap in self.gaps if gap.a in algorithms and gap.b in algorithms]
        return replace(self, values=values, gaps=gaps)

    def cells(self, algorithms: Sequence[str]) -> list[str]:
        digits = digits_for(self.values.values())
        winner = self.winner
        mark = "▼" if self.lower_is_better else "▲"
        cells = []
        for algorithm in algorithms:
            value = number(self.values.get(algorithm), digits)
            cells.append(f"{mark} {value}" if algorithm == winner else value)
        return cells


def estimates_in(scores: Iterable[Score]) -> dict[str, float]:
    return {score.algorithm: score.estimate for score in scores if not absent(score.estimate)}


def of_construct(results: Results, construct: str) -> Standing:
    lower_is_better = results.settings.lower_is_better(construct)
    return Standing(
        label=name_of(construct),
        values=estimates_in(rows_of(results.scores, Score, construct=construct)),
        gaps=rows_of(results.differences, Gap, construct=construct),
        better=directions.LOWER if lower_is_better else directions.HIGHER,
    )


def of_constructs(results: Results) -> dict[str, Standing]:
    return {construct: of_construct(results, construct) for construct in results.summary.constructs}


def of_measures(results: Results, kind: str) -> dict[str, Standing]:
    """Those that are scored with the answers' weights."""
    scores = rows_of(results.measure_scores, MeasureScore, kind=kind)
    standings = {}
    for measure in distinct(score.measure for score in scores):
        values = estimates_in(score for score in scores if score.measure == measure)
        if values:
            standings[measure] = Standing(
                label=measure_name(measure, kind),
                values=values,
                gaps=rows_of(results.measure_differences, Gap, measure=measure, kind=kind),
                better=direction_of(measure),
            )
    return standings


def of_outcomes(results: Results) -> dict[str, Standing]:
    outcomes = rows_of(results.outcomes, Outcome)
    stated_directions = results.settings.study.better_outcomes
    standings = {}
    for measure in distinct(outcome.measure for outcome in outcomes):
        standings[measure] = Standing(
            label=measure,
            values=estimates_in(outcome for outcome in outcomes if outcome.measure == measure),
            gaps=rows_of(results.outcome_differences, Gap, measure=measure),
            better=stated_directions.get(measure) or directions.of_outcome(measure),
        )
    return standings


def gaps_by_interval(figures: Sequence[OfflineValue]) -> Iterator[Gap]:
    """Whole files are not compared pair by pair, so a gap is clear where the intervals miss."""
    for one, other in combinations(figures, 2):
        apart = one.low > other.high or other.low > one.high
        yield Gap(a=one.algorithm, b=other.algorithm, estimate=one.value - other.value, clear=apart)


def of_whole_files(results: Results) -> dict[str, Standing]:
    """The offline measures of all imported lists, whether or not anyone saw them."""
    all_figures = rows_of(results.offline, OfflineValue)
    standings = {}
    for measure in OFFLINE:
        figures = [figure for figure in all_figures if figure.measure == measure]
        values = {figure.algorithm: figure.value for figure in figures if not absent(figure.value)}
        if values:
            standings[measure] = Standing(
                label=of_all_lists(measure),
                values=values,
                gaps=list(gaps_by_interval(figures)),
                better=direction_of(measure),
            )
    return standings


def headline_measures(offline: Mapping[str, Standing]) -> list[Standing]:
    return [offline[measure] for measure in HEADLINE_MEASURES if measure in offline]


def marks_note() -> str:
    return _("▲ clearly the best; ▼ clearly the best, where lower is better")


def grid_of(
    caption: str, standings: Iterable[Standing], algorithms: Sequence[str], folded: bool = False
) -> list[Block]:
    """No block if there are no standings."""
    rows = [[standing.label, *standing.cells(algorithms)] for standing in standings]
    if not rows:
        return []
    return [Grid(caption, [_("Measure"), *algorithms], rows, folded=folded)]


def trade_offs(offline: Mapping[str, Standing], algorithms: Sequence[str]) -> list[Block]:
    """Charts of accuracy against what is often given up for it, where two algorithms have both."""
    if ACCURACY not in offline:
        return []
    accuracy = offline[ACCURACY]
    charts = []
    for measure in TRADED_FOR_ACCURACY:
        other = offline.get(measure)
        if other and len(other.values.keys() & accuracy.values.keys()) > 1:
            charts.append(trade_off(measure, other, accuracy, algorithms))
    return [Charts(charts)] if charts else []


def trade_off(
    measure: str, other: Standing, accuracy: Standing, algorithms: Sequence[str]
) -> Chart:
    series: dict[str, list[tuple[float, float]]] = {}
    rows = []
    for algorithm in algorithms:
        x, y = other.values.get(algorithm), accuracy.values.get(algorithm)
        # One with no point keeps its place in the legend, so the others keep their colours.
        series[algorithm] = [] if x is None or y is None else [(x, y)]
        rows.append([algorithm, number(x, TRADE_OFF_DIGITS), number(y, TRADE_OFF_DIGITS)])
    title = _("Accuracy against: %(measure)s") % {"measure": OFFLINE[measure]}
    plot = Scatter(title=title, x_label=other.label, y_label=accuracy.label, series=series)
    table = Grid(title, [_("Algorithm"), other.label, accuracy.label], rows)
    return Chart(f"trade-off-{measure}", plot, table)
