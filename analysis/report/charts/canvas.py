"""What every chart is drawn on: a title, then the plot, then perhaps a legend."""

import re
from collections.abc import Callable, Sequence
from xml.etree import ElementTree

from analysis.report.charts import colours
from analysis.report.charts.lettering import fitted, text_width, wrapped

WIDTH = 360
MARGIN = 4
FOOT = 10  # below the last thing drawn
ROW_HEIGHT = 26

FONTS = (
    "Inter, Helvetica, Arial, 'Liberation Sans', "
    "'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', sans-serif"
)
NORMAL_TEXT = 12
SMALL_TEXT = 11
TINY_TEXT = 10
SEMIBOLD = 600
BOLD = 700
LINE_HEIGHT = 16
TO_BASELINE = 4  # from the middle of a line of text

TITLE_WIDTH = WIDTH - 20
BELOW_TITLE = 8

ABOVE_LEGEND = 18
KEY_WIDTH = 22  # for the sample of colour before a label in the legend
BETWEEN_ENTRIES = 10
LEGEND_LABEL_WIDTH = WIDTH - 40

NOT_ALLOWED_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")

Attribute = str | float | None
# Draws the key of the legend's entry with this index, from this x and centred on this y.
DrawKey = Callable[[int, float, float], None]


def coordinates(x: float, y: float) -> str:
    return f"{x:.1f},{y:.1f}"


class Canvas:
    """It grows downwards: `bottom` is how far it is filled, and a chart moves that on."""

    def __init__(self, title: str) -> None:
        attributes = {
            "xmlns": "http://www.w3.org/2000/svg",
            "role": "img",
            "font-family": FONTS,
            "font-size": str(NORMAL_TEXT),
        }
        self.root = ElementTree.Element("svg", attributes)
        self.add("title", title)
        self.add("rect", width="100%", height="100%", fill=colours.PAPER)
        self.bottom = float(MARGIN)
        for line in wrapped(title, TITLE_WIDTH):
            self.bottom += LINE_HEIGHT
            self.text(line, MARGIN, self.bottom, weight=SEMIBOLD)
        self.bottom += BELOW_TITLE

    def add(self, tag: str, text: str = "", /, **attributes: Attribute) -> None:
        """Adds an element. `stroke_width` stands for stroke-width, and None for no attribute."""
        element = ElementTree.SubElement(self.root, tag)
        element.text = NOT_ALLOWED_IN_XML.sub(" ", text)
        for name, value in attributes.items():
            if value is not None:
                written = f"{value:.1f}" if isinstance(value, float) else str(value)
                element.set(name.replace("_", "-"), written)

    def text(
        self,
        text: str,
        x: float,
        y: float,
        anchor: str = "start",
        *,
        fill: str = colours.INK,
        size: int | None = None,
        weight: int | None = None,
    ) -> None:
        """`y` is the baseline, and `anchor` says whether `x` is the start, middle or end."""
        self.add(
            "text",
            text,
            x=x,
            y=y,
            text_anchor=anchor,
            fill=fill,
            font_size=size,
            font_weight=weight,
        )

    def label(self, text: str, x: float, y: float, anchor: str = "start") -> None:
        """Small, soft text, for axes and legends."""
        self.text(text, x, y, anchor, fill=colours.SOFT, size=SMALL_TEXT)

    def line(
        self,
        x1: float,
        y1: float,
        x2: float,
        y2: float,
        stroke: str = colours.LINE,
        **attributes: Attribute,
    ) -> None:
        self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **attributes)

    def legend(self, labels: Sequence[str], draw_key: DrawKey) -> None:
        """Its entries run from left to right, on as many lines as they need."""
        x = float(MARGIN)
        self.bottom += ABOVE_LEGEND
        for index, whole_label in enumerate(labels):
            label = fitted(whole_label, LEGEND_LABEL_WIDTH)
            if x + KEY_WIDTH + text_width(label) > WIDTH:
                x = float(MARGIN)
                self.bottom += LINE_HEIGHT
            draw_key(index, x, self.bottom - TO_BASELINE)
            self.label(label, x + KEY_WIDTH, self.bottom)
            x += KEY_WIDTH + BETWEEN_ENTRIES + text_width(label)

    def svg(self) -> str:
        height = round(self.bottom + FOOT)
        self.root.set("viewBox", f"0 0 {WIDTH} {height}")
        self.root.set("width", str(WIDTH))
        self.root.set("height", str(height))
        return ElementTree.tostring(self.root, encoding="unicode")
