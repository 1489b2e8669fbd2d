"""A row per estimate: its label, a dot with its interval, and its value."""

import math

import altair as alt

from analysis.report.charts import colours
from analysis.report.charts.marks import chart_of, labelled_rows
from analysis.report.charts.plots import Intervals

TICKS = 5
VALUE_COLUMN = 42  # pixels, to the right of the plot


def chart(plot: Intervals) -> alt.LayerChart:
    rows = [
        {**point.model_dump(), "row": row, "fill": point.colour if point.filled else colours.PAPER}
        for row, point in enumerate(plot.points)
    ]
    figures = [value for point in plot.points for value in (point.estimate, point.low, point.high)]
    values = [value for value in [*figures, *plot.span] if math.isfinite(value)] or [0]
    scale = alt.Scale(domain=[min(values), max(values)], nice=TICKS, zero=False)
    axis = alt.Axis(title=None, tickCount=TICKS, labelFlush=False, format=",~g")
    y, height = labelled_rows([point.label for point in plot.points])
    base = chart_of(rows).encode(y=y)

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", scale=scale, axis=axis)

    colour = alt.Stroke("colour:N", scale=None)
    bars = base.mark_rule(strokeWidth=2.5, strokeCap="round").encode(
        x=x("low"), x2="high:Q", stroke=colour
    )
    dots = base.mark_point(size=60, strokeWidth=1.5, opacity=1).encode(
        x=x("estimate"), stroke=colour, fill=alt.Fill("fill:N", scale=None)
    )
    written = base.mark_text(x="width", dx=VALUE_COLUMN, align="right", fontWeight=600, fontSize=12)
    layers = [
        bars.properties(name="intervals"),
        dots.properties(name="points"),
        written.encode(text="text:N"),
    ]
    if min(values) <= 0 <= max(values):
        layers.insert(0, chart_of([{"at": 0}]).mark_rule(color=colours.SOFT).encode(x=x("at")))
    if plot.threshold is not None:
        dashed = chart_of([{"at": plot.threshold}]).mark_rule(
            color=colours.WARNING, strokeDash=[4, 3]
        )
        layers.insert(0, dashed.encode(x=x("at")).properties(name="threshold"))
    return alt.LayerChart(layer=layers, height=height)
