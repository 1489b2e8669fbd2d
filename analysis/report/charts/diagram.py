"""A path diagram: rows of boxes, and arrows that carry their figures."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import altair as alt

from analysis.report.charts import colours
from analysis.report.charts.lettering import wrapped
from analysis.report.charts.marks import Row, chart_of
from analysis.report.charts.plots import Arrow, Diagram

# In pixels.
BOX_WIDTH = 104
BOX_HEIGHT = 34
COLUMN = 114
ROW = 96
HEAD = 5
LETTERS = 16  # in a line of a box
FIGURE_ALONG = 0.5  # of an arrow's last stretch

Place = tuple[float, float]


def rows_of(plot: Diagram) -> list[int]:
    """Each box stands one row below the lowest that leads to it."""
    rows: list[int] = []
    for box in range(len(plot.boxes)):
        above = [rows[arrow.start] for arrow in plot.arrows if arrow.end == box]
        rows.append(max(above, default=-1) + 1)
    return rows


class Layout:
    """An arrow that skips a row gets a place of its own in it, so it passes no box."""

    def __init__(self, plot: Diagram) -> None:
        self.rows = rows_of(plot)
        # In each row: its boxes by number, and then the arrows that pass.
        self.members: list[list[int | Arrow]] = [[] for _row in range(max(self.rows) + 1)]
        for box, row in enumerate(self.rows):
            self.members[row].append(box)
        for arrow in plot.arrows:
            for row in self.skipped_by(arrow):
                self.members[row].append(arrow)
        self.width = max(sum(map(width_of, members)) for members in self.members)
        self.height = ROW * max(self.rows) + BOX_HEIGHT

    def skipped_by(self, arrow: Arrow) -> range:
        return range(self.rows[arrow.start] + 1, self.rows[arrow.end])

    def x_of(self, member: int | Arrow, row: int) -> float:
        widths = list(map(width_of, self.members[row]))
        place = self.members[row].index(member)
        return (self.width - sum(widths)) / 2 + sum(widths[:place]) + widths[place] / 2

    def course(self, arrow: Arrow) -> list[Place]:
        """From the foot of one box to the top of the other, where each arrow has its own spot."""
        first = self.rows[arrow.start]
        last = self.rows[arrow.end]
        places = [(self.x_of(arrow.start, first), first * ROW + BOX_HEIGHT)]
        for row in self.skipped_by(arrow):
            places += [(self.x_of(arrow, row), row * ROW + down) for down in (0, BOX_HEIGHT)]
        end = self.x_of(arrow.end, last)
        lean = (places[-1][0] - end) / self.width
        return [*places, (end + lean * BOX_WIDTH * 0.9, last * ROW - HEAD)]


def width_of(member: int | Arrow) -> float:
    return COLUMN / 3 if isinstance(member, Arrow) else COLUMN


def box_rows(plot: Diagram, layout: Layout) -> Iterator[Row]:
    for box, row in enumerate(layout.rows):
        x = layout.x_of(box, row)
        lines = wrapped(plot.boxes[box], LETTERS)[:2]
        edges = {"left": x - BOX_WIDTH / 2, "right": x + BOX_WIDTH / 2, "top": row * ROW}
        y = row * ROW + BOX_HEIGHT / 2
        yield {**edges, "foot": row * ROW + BOX_HEIGHT, "x": x, "y": y, "lines": lines}


def stretch_rows(arrow: Arrow, course: list[Place]) -> Iterator[Row]:
    for (x, y), (to_x, to_y) in pairwise(course):
        yield {"x": x, "y": y, "to_x": to_x, "to_y": to_y, "solid": arrow.solid}


def end_row(arrow: Arrow, course: list[Place]) -> Row:
    """Its head, and its figure. That of an arrow that skips a row stands in the row."""
    (from_x, from_y), (x, y) = course[-2:]
    along = 0 if len(course) > 2 else FIGURE_ALONG
    return {
        "x": x,
        "y": y,
        "angle": math.degrees(math.atan2(x - from_x, from_y - y)) % 360,
        "text_x": from_x + along * (x - from_x),
        "text_y": from_y + along * (y - from_y) - (BOX_HEIGHT / 2 if len(course) > 2 else 0),
        "text": arrow.text,
    }


def chart(plot: Diagram) -> alt.LayerChart:
    layout = Layout(plot)
    courses = [(arrow, layout.course(arrow)) for arrow in plot.arrows]
    boxes = chart_of(box_rows(plot, layout))
    stretches = chart_of(row for course in courses for row in stretch_rows(*course))
    ends = chart_of(end_row(*course) for course in courses)

    def at(x: str, y: str) -> dict[str, Any]:
        return {
            "x": alt.X(f"{x}:Q", scale=None, axis=None),
            "y": alt.Y(f"{y}:Q", scale=None, axis=None),
        }

    dash = alt.ExprRef("datum.solid ? [1, 0] : [3, 3]")
    raised = alt.ExprRef("(1 - length(datum.lines)) * 6")
    figures = ends.encode(**at("text_x", "text_y"), text="text:N")
    layers = [
        stretches.mark_rule(color=colours.SOFT, strokeDash=dash).encode(
            **at("x", "y"), x2="to_x:Q", y2="to_y:Q"
        ),
        ends.mark_point(
            shape="triangle", filled=True, color=colours.SOFT, opacity=1, size=60
        ).encode(**at("x", "y"), angle=alt.Angle("angle:Q", scale=None)),
        figures.mark_text(stroke=colours.PAPER, strokeWidth=7, strokeJoin="round"),
        figures.mark_text(fontWeight=600).properties(name="figures"),
        boxes.mark_rect(fill=colours.TINT, stroke=colours.SOFT, cornerRadius=6).encode(
            **at("left", "top"), x2="right:Q", y2="foot:Q"
        ),
        boxes.mark_text(dy=raised, lineHeight=12, limit=BOX_WIDTH).encode(
            **at("x", "y"), text="lines:N"
        ),
    ]
    return alt.LayerChart(layer=layers, width=layout.width, height=layout.height, autosize="pad")
