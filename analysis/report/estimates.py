"""Tables and charts of scores and differences, which several sections show."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Chart, Grid
from analysis.report.charts import colours
from analysis.report.charts.plots import Intervals, Point
from analysis.report.construct_names import arm_header
from analysis.report.numbers import (
    Format,
    absent,
    digits_for,
    interval,
    number,
    p_value,
    percent,
    with_interval,
)
from analysis.report.rows import Difference, Effect, Estimate, Score, rows_of
from analysis.stats.thresholds import ROUNDING

SMALL_EFFECTIVE_N = 30
MOST_PAIRS_SHOWN = 66  # all those of twelve arms

SomePair = TypeVar("SomePair", bound=Difference)


def rests_on_few(score: Score) -> bool:
    return 0 < score.n_eff < SMALL_EFFECTIVE_N - ROUNDING


def effective_n(score: Score) -> str:
    n_eff = number(score.n_eff, 0)
    return f"{n_eff} †" if rests_on_few(score) else n_eff


def size_headers(results: Results) -> list[str]:
    return ["n", _("Effective n")] if results.settings.weighted else ["n"]


def size_cells(score: Score, results: Results) -> list[str]:
    """Without weights, the effective n is n."""
    if results.settings.weighted:
        return [number(score.n, 0), effective_n(score)]
    return [effective_n(score)]


def worth_showing(pairs: list[SomePair], results: Results) -> list[SomePair]:
    """With factors, many pairs may lack an estimate by design, and are left out."""
    if not results.summary.has_factors:
        return pairs
    return [pair for pair in pairs if not absent(pair.estimate)]


def effect_headers() -> list[str]:
    return [_("Estimate"), _("Interval (95%)"), _("Holm p")]


def effect_cells(effect: Effect) -> list[str]:
    return [number(effect.estimate), interval(effect.low, effect.high), p_value(effect.p_holm)]


def score_grid(caption: str, results: Results, construct: str) -> Grid:
    figure = _("Strength") if results.summary.side_by_side else _("Score")
    headers = [arm_header(results), figure, _("Interval (95%)"), *size_headers(results)]
    rows = [
        [
            score.algorithm,
            number(score.estimate),
            interval(score.low, score.high),
            *size_cells(score, results),
        ]
        for score in rows_of(results.scores, Score, construct=construct)
    ]
    return Grid(caption, headers, rows)


def difference_grid(caption: str, pairs: Sequence[Difference], folded: bool = False) -> Grid:
    """With the ordinary figures, and after looks also the interval that the verdict rests on."""
    watched = any(pair.watched for pair in pairs)
    headers = [_("Pair"), _("Difference")]
    if watched:
        headers.append(_("Allowing for looks"))  # early, so that a phone shows it
    headers += [_("Interval (95%)"), _("Holm p"), "d"]
    rows = []
    for pair in pairs:
        cells = [pair.label, number(pair.estimate)]
        if watched:
            cells.append(interval(*pair.deciding_limits))
        cells += [interval(pair.low, pair.high), p_value(pair.p_holm), number(pair.d)]
        rows.append(cells)
    return Grid(caption, headers, rows, strong=[pair.clear for pair in pairs], folded=folded)


def point_of(
    label: str, figure: Estimate, show: Format = number, colour: str = colours.INK
) -> Point:
    return Point(
        label=label,
        estimate=figure.estimate,
        low=figure.low,
        high=figure.high,
        text=show(figure.estimate),
        colour=colour,
    )


def points_of(scores: Sequence[Score], show: Format = number) -> list[Point]:
    """Scores come in the algorithms' order, so each algorithm has one colour in every chart."""
    return [
        point_of(score.algorithm, score, show, colours.of_series(index))
        for index, score in enumerate(scores)
    ]


def estimate_chart(
    name: str,
    title: str,
    scores: Sequence[Score],
    pairs: Sequence[Difference],
    *,
    size_header: str,
    sizes: Sequence[str],
    are_shares: bool = False,
) -> Chart:
    """Each algorithm's estimate. The table behind adds its sample's size, and the differences."""
    show: Format = percent
    if not are_shares:
        show = partial(number, digits=digits_for(score.estimate for score in scores))
    score_rows = [
        [score.algorithm, with_interval(score, show), size, ""]
        for score, size in zip(scores, sizes, strict=True)
    ]
    pair_rows = [
        [pair.label, with_interval(pair, show), "", p_value(pair.p_holm)] for pair in pairs
    ]
    headers = ["", _("Estimate"), size_header, _("Holm p")]
    strong = [False] * len(scores) + [pair.clear for pair in pairs]
    table = Grid(title, headers, score_rows + pair_rows, strong=strong)
    span = [0.0, 1.0] if are_shares else []
    return Chart(name, Intervals(title=title, points=points_of(scores, show), span=span), table)
