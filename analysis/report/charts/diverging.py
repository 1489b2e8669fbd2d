"""Stacked bars of the shares of each answer, with the scale's midpoint on one vertical line."""

from collections.abc import Iterator, Sequence

import altair as alt

from analysis.report.charts import colours
from analysis.report.charts.lettering import columns_of
from analysis.report.charts.marks import (
    LETTER_WIDTH,
    WIDEST_LABEL,
    WIDTH,
    Row,
    chart_of,
    labelled_rows,
    legend_of,
)
from analysis.report.charts.plots import Diverging

BAR_HEIGHT = 18
BESIDE_LEGEND = 30
NARROWEST_LABELLED = 0.12  # of the plot; a narrower piece has no room for its percentage
DARK_LEAN = 0.75  # further from the scale's middle, a piece is too dark for dark text


def chart(plot: Diverging) -> alt.LayerChart:
    points = len(plot.answers)
    below = [share_below_midpoint(shares) for shares in plot.bars.values()]
    ends = [-max(below), 1 - min(below)]
    rows = [
        {**piece, "row": row}
        for row, shares in enumerate(plot.bars.values())
        for piece in pieces_of(shares, NARROWEST_LABELLED * (ends[1] - ends[0]))
    ]
    y, height = labelled_rows(list(plot.bars))
    base = chart_of(rows).encode(y=y)

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", scale=alt.Scale(domain=ends, nice=False), axis=None)

    shades = [colours.of_lean(lean_of(answer, points)) for answer in range(points)]
    scale = alt.Scale(domain=list(range(points)), range=shades)
    fill = alt.Fill(
        "answer:N", scale=scale, legend=legend_of(plot.answers, "square", legend_width(plot))
    )
    bars = base.mark_bar(height=BAR_HEIGHT, stroke=colours.PAPER).encode(
        x=x("start"), x2="end:Q", fill=fill
    )
    written = base.mark_text(fontSize=10).encode(
        x=x("middle"), text="text:N", color=alt.Color("ink:N", scale=None)
    )
    midline = chart_of([{"at": 0}]).mark_rule(color=colours.SOFT).encode(x=x("at"))
    layers = [midline.properties(name="midline"), bars.properties(name="bars"), written]
    return alt.LayerChart(layer=layers, height=height).resolve_scale(fill="independent")


def legend_width(plot: Diverging) -> int:
    """It starts where the bars do."""
    labels = min(max(map(columns_of, plot.bars)) * LETTER_WIDTH, WIDEST_LABEL)
    return WIDTH - labels - BESIDE_LEGEND


def pieces_of(shares: Sequence[float], narrowest_labelled: float) -> Iterator[Row]:
    start = -share_below_midpoint(shares)
    for answer, share in enumerate(shares):
        is_dark = abs(lean_of(answer, len(shares))) > DARK_LEAN
        yield {
            "answer": answer,
            "start": start,
            "middle": start + share / 2,
            "end": start + share,
            "text": f"{share:.0%}" if share > narrowest_labelled else "",
            "ink": colours.PAPER if is_dark else colours.INK,
        }
        start += share


def share_below_midpoint(shares: Sequence[float]) -> float:
    """A scale with an odd number of points has a neutral answer, of which half counts."""
    half, has_neutral = divmod(len(shares), 2)
    below = sum(shares[:half])
    return below + shares[half] / 2 if has_neutral else below


def lean_of(answer: int, points: int) -> float:
    """From -1 for the scale's first answer to 1 for its last."""
    return 2 * answer / (points - 1) - 1
