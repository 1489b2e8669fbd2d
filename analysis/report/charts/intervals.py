"""A row per estimate: its label, a dot with its interval, and its value."""

from collections.abc import Sequence
from dataclasses import dataclass

from analysis.report.charts import colours
from analysis.report.charts.axes import Axis, tick_label, ticks
from analysis.report.charts.canvas import MARGIN, ROW_HEIGHT, SEMIBOLD, TO_BASELINE, WIDTH, Canvas
from analysis.report.charts.lettering import broken_at_slashes, fitted, text_width
from analysis.report.numbers import Format, absent, number

WIDEST_LABEL = 150
WIDEST_UNBROKEN_PAIR = 130
LABEL_LINE_HEIGHT = 13
AROUND_LINES = 10
BESIDE_LABELS = 18
PLOT_RIGHT = WIDTH - 54  # the values stand to the right of it
TICK_LABELS_BELOW = 14

DOT_RADIUS = 4
DOT_OUTLINE = 1.5
INTERVAL_THICKNESS = 2.5

# An answer scale this short is shown whole, with enough ticks for each of seven points to get one.
LONGEST_WHOLE_SCALE = 10
STEPS_OF_WHOLE_SCALE = 6


@dataclass(frozen=True)
class Point:
    label: str
    estimate: float
    low: float
    high: float
    colour: str = colours.INK
    filled: bool = True


def draw(
    title: str, points: Sequence[Point], span: Sequence[float] = (), show: Format = number
) -> str:
    """The axis takes in the values in `span`, such as 0 or a scale's two ends."""
    canvas = Canvas(title)
    labels = [lines_of(point.label) for point in points]
    widest = max((text_width(line) for lines in labels for line in lines), default=0)
    plot_left = min(widest, WIDEST_LABEL) + BESIDE_LABELS
    axis = Axis(ticks_for(points, span), plot_left, PLOT_RIGHT)
    most_lines = max(map(len, labels), default=1)
    row_height = max(ROW_HEIGHT, LABEL_LINE_HEIGHT * most_lines + AROUND_LINES)
    top = canvas.bottom
    bottom = top + row_height * len(points)

    for tick in axis.ticks:
        x = axis.at(tick)
        canvas.line(x, top, x, bottom, colours.SOFT if tick == 0 else colours.LINE)
        canvas.label(tick_label(tick), x, bottom + TICK_LABELS_BELOW, "middle")
    for row, point in enumerate(points):
        middle = top + row_height * (row + 0.5)
        baseline = middle + TO_BASELINE
        draw_label(canvas, labels[row], baseline)
        canvas.text(show(point.estimate), WIDTH - MARGIN, baseline, "end", weight=SEMIBOLD)
        draw_point(canvas, axis, point, middle)
    canvas.bottom = bottom + TICK_LABELS_BELOW
    return canvas.svg()


def ticks_for(points: Sequence[Point], span: Sequence[float]) -> list[float]:
    figures = [figure for point in points for figure in (point.estimate, point.low, point.high)]
    values = [figure for figure in figures if not absent(figure)] + list(span)
    low, high = min(values, default=0), max(values, default=1)
    fits_the_scale = tuple(span) == (low, high)
    if fits_the_scale and high - low <= LONGEST_WHOLE_SCALE:
        return ticks(low, high, STEPS_OF_WHOLE_SCALE)
    return ticks(low, high)


def lines_of(label: str) -> list[str]:
    """A long pair goes on two lines, broken before its minus sign."""
    if text_width(label) > WIDEST_UNBROKEN_PAIR:
        label = label.replace(" − ", "\n− ", 1)
    names = label.split("\n")[:2]
    return [line for name in names for line in broken_at_slashes(name, WIDEST_LABEL)]


def draw_label(canvas: Canvas, lines: Sequence[str], baseline: float) -> None:
    middle_line = (len(lines) - 1) / 2
    for index, line in enumerate(lines):
        y = baseline + LABEL_LINE_HEIGHT * (index - middle_line)
        canvas.text(fitted(line, WIDEST_LABEL), MARGIN, y)


def draw_point(canvas: Canvas, axis: Axis, point: Point, y: float) -> None:
    if not absent(point.low):
        left, right = axis.at(point.low), axis.at(point.high)
        canvas.line(
            left, y, right, y, point.colour, stroke_width=INTERVAL_THICKNESS, stroke_linecap="round"
        )
    if not absent(point.estimate):
        canvas.add(
            "circle",
            cx=axis.at(point.estimate),
            cy=y,
            r=DOT_RADIUS,
            fill=point.colour if point.filled else colours.PAPER,
            stroke=point.colour,
            stroke_width=DOT_OUTLINE,
        )
