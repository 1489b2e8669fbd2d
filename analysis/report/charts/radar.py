"""A spoke per scale, and an outline per series through its values on them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from analysis.report.charts import colours
from analysis.report.charts.canvas import (
    SMALL_TEXT,
    TO_BASELINE,
    WIDTH,
    Attribute,
    Canvas,
    coordinates,
)
from analysis.report.charts.lettering import fitted
from analysis.report.numbers import absent

CENTRE_X = WIDTH / 2
RADIUS = 92
ABOVE_RIM = 18
BELOW_RIM = 16

# As shares of the radius.
RINGS = (0.25, 0.5, 0.75, 1)
LABEL_RING = 1.1

CENTRED_WITHIN = 5  # of the vertical spoke: a label there has room on both sides
WIDEST_CENTRED_LABEL = 160
LABEL_MARGIN = 2
SMALL_TEXT_GAIN = 1.1  # widths are estimated for normal text, so this much more fits

OUTLINE_THICKNESS = 2
DASHES = ["none", "6 3", "2 3", "8 3 2 3"]
KEY_LENGTH = 18


@dataclass(frozen=True)
class Web:
    spokes: int
    centre_y: float

    def at(self, spoke: int, share: float) -> tuple[float, float]:
        """The first spoke points up, and the others follow clockwise."""
        angle = 2 * math.pi * spoke / self.spokes
        distance = RADIUS * share
        return CENTRE_X + distance * math.sin(angle), self.centre_y - distance * math.cos(angle)

    def outline(self, shares: Sequence[float]) -> str:
        """A polygon's points. It skips a spoke that has no value."""
        corners = [self.at(spoke, share) for spoke, share in enumerate(shares) if not absent(share)]
        return " ".join(coordinates(x, y) for x, y in corners)


def draw(title: str, labels: Sequence[str], series: Mapping[str, Sequence[float]]) -> str:
    """Each value is a share of its scale, from the centre (lowest) to the rim (highest)."""
    canvas = Canvas(title)
    web = Web(spokes=len(labels), centre_y=canvas.bottom + RADIUS + ABOVE_RIM)
    for ring in RINGS:
        points = web.outline([ring] * web.spokes)
        canvas.add("polygon", points=points, fill="none", stroke=colours.LINE)
    for spoke, label in enumerate(labels):
        canvas.line(*web.at(spoke, 0), *web.at(spoke, 1))
        draw_label(canvas, label, *web.at(spoke, LABEL_RING))
    for index, shares in enumerate(series.values()):
        points = web.outline(shares)
        canvas.add("polygon", points=points, fill="none", stroke_linejoin="round", **pen(index))
    canvas.bottom = web.centre_y + RADIUS + BELOW_RIM

    def draw_key(index: int, x: float, y: float) -> None:
        canvas.add("line", x1=x, y1=y, x2=x + KEY_LENGTH, y2=y, **pen(index))

    canvas.legend(list(series), draw_key)
    return canvas.svg()


def pen(index: int) -> dict[str, Attribute]:
    return {
        "stroke": colours.of_series(index),
        "stroke_width": OUTLINE_THICKNESS,
        "stroke_dasharray": DASHES[index % len(DASHES)],
    }


def draw_label(canvas: Canvas, label: str, x: float, y: float) -> None:
    """It runs away from the web, as far as the canvas's edge."""
    if abs(x - CENTRE_X) < CENTRED_WITHIN:
        anchor = "middle"
        room: float = WIDEST_CENTRED_LABEL
    else:
        anchor = "start" if x > CENTRE_X else "end"
        to_edge = min(x, WIDTH - x)
        room = (to_edge - LABEL_MARGIN) * SMALL_TEXT_GAIN
    canvas.text(fitted(label, room), x, y + TO_BASELINE, anchor, size=SMALL_TEXT)
