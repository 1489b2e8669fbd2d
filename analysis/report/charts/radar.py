"""A spoke per scale, and an outline per series through its values on them."""

import math
from collections.abc import Iterator, Sequence

import altair as alt

from analysis.report.charts import colours
from analysis.report.charts.marks import WIDTH, Row, chart_of, series_colour, series_dash
from analysis.report.charts.plots import Radar

# Vega-Lite has no polar lines, so these are on a plane whose unit is the radius.
RADIUS = 88  # pixels
REACH_UP = 1.25
REACH_ACROSS = WIDTH / 2 / RADIUS
RINGS = (0.25, 0.5, 0.75, 1)
LABEL_RING = 1.1
WIDEST_LABEL = 84


def place_of(spoke: int, spokes: int, share: float) -> dict[str, float]:
    """The first spoke points up, and the others follow clockwise."""
    angle = 2 * math.pi * spoke / spokes
    return {"x": share * math.sin(angle), "y": share * math.cos(angle)}


def corners(outlines: Sequence[Sequence[float]]) -> Iterator[Row]:
    """An outline skips a spoke that has no value."""
    for series, shares in enumerate(outlines):
        for spoke, share in enumerate(shares):
            if math.isfinite(share):
                yield {"series": series, "spoke": spoke, **place_of(spoke, len(shares), share)}


def chart(plot: Radar) -> alt.LayerChart:
    spokes = len(plot.spokes)
    names = list(plot.series)
    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[-REACH_ACROSS, REACH_ACROSS], nice=False))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[-REACH_UP, REACH_UP], nice=False))

    rings = chart_of(corners([[ring] * spokes for ring in RINGS]))
    web = rings.mark_line(interpolate="linear-closed", color=colours.LINE, strokeWidth=1)
    rays = chart_of(corners([[1] * spokes])).mark_rule(color=colours.LINE)
    outlines = chart_of(corners(list(plot.series.values()))).mark_line(
        interpolate="linear-closed", strokeWidth=2, strokeJoin="round"
    )
    labels = chart_of(
        {"text": label, **place_of(spoke, spokes, LABEL_RING)}
        for spoke, label in enumerate(plot.spokes)
    )
    away_from_the_web = alt.ExprRef(
        "abs(datum.x) < 0.05 ? 'center' : datum.x > 0 ? 'left' : 'right'"
    )
    layers = [
        web.encode(x=x, y=y, order="spoke:Q", detail="series:N"),
        rays.encode(x=x, y=y, x2=alt.datum(0), y2=alt.datum(0)),
        outlines.encode(
            x=x, y=y, order="spoke:Q", color=series_colour(names), strokeDash=series_dash(names)
        ),
        labels.mark_text(align=away_from_the_web, limit=WIDEST_LABEL).encode(
            x=x, y=y, text="text:N"
        ),
    ]
    return alt.LayerChart(layer=layers, height=2 * REACH_UP * RADIUS)
