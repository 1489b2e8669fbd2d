"""A line per series through its estimates, with the intervals set a little apart."""

import altair as alt

from analysis.report.charts.lettering import wrapped
from analysis.report.charts.marks import (
    PLOT_HEIGHT,
    chart_of,
    label_of_value,
    series_colour,
    series_dash,
)
from analysis.report.charts.plots import Lines

AXIS_COLUMNS = 48  # letters that the labels share
FEWEST_COLUMNS = 4
MOST_LABELS = 16  # of more, some are left out
APART = 0.05  # of the distance between two places
MOST_SPREAD = 0.5


def chart(plot: Lines) -> alt.LayerChart:
    prefix = f"{plot.series_label}: " if plot.series_label else ""
    names = [prefix + name for name in plot.series]
    labelled = [point.label for points in plot.series.values() for point in points]
    places = list(dict.fromkeys([*plot.places, *labelled]))
    apart = min(APART, MOST_SPREAD / len(names))
    rows = []
    for series, points in enumerate(plot.series.values()):
        shift = (series - (len(names) - 1) / 2) * apart
        for point in points:
            place = places.index(point.label)
            stretch = sum(earlier in plot.breaks for earlier in places[: place + 1])
            rows.append(
                {**point.model_dump(), "series": series, "x": place + shift, "stretch": stretch}
            )
    labels = [wrapped(place, max(AXIS_COLUMNS // len(places), FEWEST_COLUMNS)) for place in places]
    axis = alt.Axis(
        title=wrapped(plot.x_label, AXIS_COLUMNS),
        values=list(range(len(places))),
        labelExpr=label_of_value(labels),
        grid=False,
        labelOverlap=len(places) > MOST_LABELS,
    )
    x = alt.X("x:Q", axis=axis, scale=alt.Scale(domain=[-0.5, len(places) - 0.5], nice=False))
    base = chart_of(rows).encode(x=x, color=series_colour(names))

    def y(field: str) -> alt.Y:
        return alt.Y(
            f"{field}:Q", scale=alt.Scale(zero=False), axis=alt.Axis(title=None, tickCount=5)
        )

    layers = [
        base.mark_line(strokeWidth=2).encode(
            y=y("estimate"), strokeDash=series_dash(names), detail="stretch:N"
        ),
        base.mark_rule(strokeWidth=1.5)
        .encode(y=y("low"), y2="high:Q")
        .properties(name="intervals"),
        base.mark_circle(size=45, opacity=1).encode(y=y("estimate")).properties(name="points"),
    ]
    return alt.LayerChart(layer=layers, height=PLOT_HEIGHT)
