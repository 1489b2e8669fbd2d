"""A numbered dot per series, at the end of a curve where the series has several points."""

from collections.abc import Mapping, Sequence

from analysis.report.charts import colours
from analysis.report.charts.axes import Axis, tick_label, ticks
from analysis.report.charts.canvas import (
    BOLD,
    MARGIN,
    TINY_TEXT,
    TO_BASELINE,
    WIDTH,
    Canvas,
    coordinates,
)
from analysis.report.charts.lettering import fitted

PLOT_LEFT = 48
PLOT_RIGHT = WIDTH - 18
PLOT_HEIGHT = 166
Y_TICK_LABELS_END = PLOT_LEFT - 7

# Down from the title.
Y_LABEL_BASELINE = 8
PLOT_TOP = 24

# Down from the plot.
X_TICK_LABELS_BASELINE = 15
X_LABEL_BASELINE = 31
BELOW_PLOT = 34

CURVE_THICKNESS = 2
DOT_RADIUS = 7.5
DOT_TO_BASELINE = 3.5
KEY_CENTRE = 10

Points = Sequence[tuple[float, float]]


def draw(title: str, x_label: str, y_label: str, series: Mapping[str, Points]) -> str:
    canvas = Canvas(title)
    canvas.label(fitted(y_label, WIDTH), MARGIN, canvas.bottom + Y_LABEL_BASELINE)
    top = canvas.bottom + PLOT_TOP
    bottom = top + PLOT_HEIGHT
    xs = [x for points in series.values() for x, _y in points]
    ys = [y for points in series.values() for _x, y in points]
    x_axis = Axis(ticks(min(xs), max(xs)), PLOT_LEFT, PLOT_RIGHT)
    y_axis = Axis(ticks(min(ys), max(ys)), bottom, top)

    for tick in x_axis.ticks:
        x = x_axis.at(tick)
        canvas.line(x, top, x, bottom)
        canvas.label(tick_label(tick), x, bottom + X_TICK_LABELS_BASELINE, "middle")
    for tick in y_axis.ticks:
        y = y_axis.at(tick)
        canvas.line(PLOT_LEFT, y, PLOT_RIGHT, y)
        canvas.label(tick_label(tick), Y_TICK_LABELS_END, y + TO_BASELINE, "end")
    canvas.label(fitted(x_label, WIDTH), PLOT_RIGHT, bottom + X_LABEL_BASELINE, "end")

    for index, points in enumerate(series.values()):
        places = [(x_axis.at(x), y_axis.at(y)) for x, y in points]
        if len(places) > 1:
            draw_curve(canvas, index, places)
        if places:
            draw_dot(canvas, index, *places[-1])
    canvas.bottom = bottom + BELOW_PLOT

    def draw_key(index: int, x: float, y: float) -> None:
        draw_dot(canvas, index, x + KEY_CENTRE, y)

    canvas.legend(list(series), draw_key)
    return canvas.svg()


def draw_curve(canvas: Canvas, index: int, places: Points) -> None:
    points = " ".join(coordinates(x, y) for x, y in places)
    colour = colours.of_series(index)
    canvas.add("polyline", points=points, fill="none", stroke=colour, stroke_width=CURVE_THICKNESS)


def draw_dot(canvas: Canvas, index: int, x: float, y: float) -> None:
    colour = colours.of_series(index)
    canvas.add("circle", cx=x, cy=y, r=DOT_RADIUS, fill=colour, stroke=colours.PAPER)
    baseline = y + DOT_TO_BASELINE
    canvas.text(
        str(index + 1), x, baseline, "middle", fill=colours.PAPER, size=TINY_TEXT, weight=BOLD
    )
