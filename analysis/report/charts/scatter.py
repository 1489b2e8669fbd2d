"""A numbered dot per series, at the end of a curve where the series has several points."""

import altair as alt

from analysis.report.charts import colours
from analysis.report.charts.marks import PLOT_HEIGHT, chart_of, series_colour
from analysis.report.charts.plots import Scatter

AROUND_DOTS = 10  # pixels


def chart(plot: Scatter) -> alt.LayerChart:
    curves = [
        [{"series": series, "step": step, "x": x, "y": y} for step, (x, y) in enumerate(points)]
        for series, points in enumerate(plot.series.values())
    ]
    ends = chart_of(
        {**curve[-1], "text": number} for number, curve in enumerate(curves, 1) if curve
    )
    scale = alt.Scale(zero=False, padding=AROUND_DOTS)
    x = alt.X("x:Q", scale=scale, axis=alt.Axis(title=plot.x_label, tickCount=5))
    y = alt.Y(
        "y:Q", scale=scale, axis=alt.Axis(title=plot.y_label, tickCount=5, titleLimit=PLOT_HEIGHT)
    )
    numbered = [f"{number} {name}" for number, name in enumerate(plot.series, 1)]
    colour = series_colour(numbered, "circle")
    lines = chart_of(row for curve in curves for row in curve).mark_line(strokeWidth=2)
    dots = ends.mark_circle(size=230, opacity=1).encode(x=x, y=y, color=colour)
    layers = [
        lines.encode(x=x, y=y, color=colour, order="step:Q"),
        dots.properties(name="points"),
        ends.mark_text(color=colours.PAPER, fontSize=10, fontWeight=700).encode(
            x=x, y=y, text="text:N"
        ),
    ]
    return alt.LayerChart(layer=layers, height=PLOT_HEIGHT)
