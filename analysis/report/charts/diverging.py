"""Stacked bars of the shares of each answer, with the scale's midpoint on one vertical line."""

from collections.abc import Mapping, Sequence

from analysis.report.charts import colours
from analysis.report.charts.canvas import MARGIN, ROW_HEIGHT, TINY_TEXT, WIDTH, Canvas
from analysis.report.charts.lettering import broken_at_slashes, fitted, text_width

WIDEST_LABEL = 130
BESIDE_LABELS = 12
PLOT_RIGHT = WIDTH - 6
MIDLINE_OVERHANG = 2

# From the top of a row.
BAR_TOP = 2
BASELINE = 15

LABEL_LINE_HEIGHT = 13
BAR_HEIGHT = 18
NARROWEST_LABELLED = 26  # a narrower piece of a bar has no room for its percentage
DARK_LEAN = 0.75  # further from the scale's middle, a piece is too dark for dark text

KEY_SIZE = 12
KEY_INDENT = 6


def draw(title: str, bars: Mapping[str, Sequence[float]], answers: Sequence[str]) -> str:
    """`bars` has, by label, a share for each of the scale's `answers`."""
    canvas = Canvas(title)
    points = len(answers)
    below = {label: share_below_midpoint(shares, points) for label, shares in bars.items()}
    plot_left = min(max(map(text_width, bars)), WIDEST_LABEL) + BESIDE_LABELS
    # The plot holds the bar that reaches furthest left and the one that reaches furthest right.
    most_below = max(below.values())
    bar_width = (PLOT_RIGHT - plot_left) / (most_below + 1 - min(below.values()))
    midline = plot_left + most_below * bar_width
    top = canvas.bottom
    labels = {label: broken_at_slashes(label, WIDEST_LABEL) for label in bars}
    row_height = ROW_HEIGHT + LABEL_LINE_HEIGHT * (max(map(len, labels.values())) - 1)
    bottom = top + row_height * len(bars)

    canvas.line(midline, top - MIDLINE_OVERHANG, midline, bottom, colours.SOFT)
    for row, (label, shares) in enumerate(bars.items()):
        row_top = top + row_height * row
        for index, line in enumerate(labels[label]):
            baseline = row_top + BASELINE + LABEL_LINE_HEIGHT * index
            canvas.text(fitted(line, WIDEST_LABEL), MARGIN, baseline)
        x = midline - below[label] * bar_width
        for answer, share in enumerate(shares):
            width = share * bar_width
            draw_piece(canvas, x, row_top, width, share, lean_of(answer, points))
            x += width
    canvas.bottom = bottom

    def draw_key(answer: int, x: float, y: float) -> None:
        fill = colours.of_lean(lean_of(answer, points))
        key_top = y - KEY_SIZE / 2
        canvas.add("rect", x=x + KEY_INDENT, y=key_top, width=KEY_SIZE, height=KEY_SIZE, fill=fill)

    canvas.legend(answers, draw_key)
    return canvas.svg()


def share_below_midpoint(shares: Sequence[float], points: int) -> float:
    """A scale with an odd number of points has a neutral answer, of which half counts."""
    half = points // 2
    below = sum(shares[:half])
    if points % 2:
        below += shares[half] / 2
    return below


def lean_of(answer: int, points: int) -> float:
    """From -1 for the scale's first answer to 1 for its last."""
    return 2 * answer / (points - 1) - 1


def draw_piece(
    canvas: Canvas, x: float, row_top: float, width: float, share: float, lean: float
) -> None:
    canvas.add(
        "rect",
        x=x,
        y=row_top + BAR_TOP,
        width=width,
        height=BAR_HEIGHT,
        fill=colours.of_lean(lean),
        stroke=colours.PAPER,
    )
    if width > NARROWEST_LABELLED:
        fill = colours.PAPER if abs(lean) > DARK_LEAN else colours.INK
        centre = x + width / 2
        canvas.text(f"{share:.0%}", centre, row_top + BASELINE, "middle", fill=fill, size=TINY_TEXT)
