"""Precision against recall, and the ROC curve, as the lists get longer."""

from collections.abc import Callable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Chart, Charts, Grid, Section
from analysis.report.charts.plots import Scatter
from analysis.report.numbers import number
from analysis.report.rows import Row, rows_of

DIGITS = 4


@dataclass(frozen=True, kw_only=True)
class Cutoff(Row):
    """An algorithm's lists, cut off after k items."""

    algorithm: str
    k: int
    precision: float
    recall: float
    false_positive_rate: float


@dataclass(frozen=True)
class Rate:
    """What one axis shows."""

    label: str
    of: Callable[[Cutoff], float]


def section(results: Results) -> Section:
    title = _("At each list length")
    cutoffs = rows_of(results.curves, Cutoff)
    if not cutoffs:
        return Section("curves", title)
    recall = Rate(_("Recall"), lambda cutoff: cutoff.recall)
    precision = Rate(_("Precision"), lambda cutoff: cutoff.precision)
    false_positives = Rate(_("False positive rate"), lambda cutoff: cutoff.false_positive_rate)
    charts = [
        chart("precision-recall", _("Precision against recall"), cutoffs, x=recall, y=precision),
        chart("roc", "ROC", cutoffs, x=false_positives, y=recall),
    ]
    return Section("curves", title, [Charts(charts)])


def chart(name: str, title: str, cutoffs: list[Cutoff], x: Rate, y: Rate) -> Chart:
    algorithms = sorted({cutoff.algorithm for cutoff in cutoffs})
    series: dict[str, list[tuple[float, float]]] = {algorithm: [] for algorithm in algorithms}
    rows = []
    for cutoff in cutoffs:
        point = (x.of(cutoff), y.of(cutoff))
        series[cutoff.algorithm].append(point)
        rates = [number(rate, DIGITS) for rate in point]
        rows.append([cutoff.algorithm, number(cutoff.k, 0), *rates])
    table = Grid(title, [_("Algorithm"), "k", x.label, y.label], rows)
    return Chart(name, Scatter(title=title, x_label=x.label, y_label=y.label, series=series), table)
