"""Charts as SVG. Each is a small panel that reads on a phone, and colour is never the only clue."""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

from analysis.report.blocks import absent, number

WIDTH, ROW = 360, 26
INK, SOFT, LINE = "#1c2130", "#565e73", "#e3e5ee"
FONTS = (
    "Inter, Helvetica, Arial, 'Liberation Sans', "
    "'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', sans-serif"
)
# Okabe and Ito's palette without its yellow, then colours from Paul Tol's muted scheme.
COLOURS = [
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#332288",
    "#882255",
    "#999933",
    "#44aa99",
    "#117733",
    "#555555",
]
DASHES = ["none", "6 3", "2 3", "8 3 2 3"]
LOW, MIDDLE, HIGH = (179, 88, 6), (228, 229, 235), (33, 102, 172)


@dataclass(frozen=True)
class Point:
    label: str
    estimate: float
    low: float = math.nan
    high: float = math.nan
    colour: str = INK
    filled: bool = True


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def text_width(text: str) -> float:
    return sum(
        12 if unicodedata.east_asian_width(letter) in "WF" else 7.8 if letter.isupper() else 6.4
        for letter in text
    )


def fitted(text: str, width: float) -> str:
    if text_width(text) <= width:
        return text
    text = text[:120]
    while text and text_width(text) + 8 > width:
        text = text[:-1]
    return text + "…"


def wrapped(text: str, width: float) -> list[str]:
    lines = [""]
    for word in re.findall(r"[\u2e80-\uffef]|[^\s\u2e80-\uffef]+\s*", text[:400]):
        if lines[-1] and text_width(lines[-1] + word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [fitted(line.strip(), width) for line in lines]


def ticks(low: float, high: float, most: int = 5) -> list[float]:
    span = (high - low) or abs(high) or 1
    unit = 10 ** math.floor(math.log10(span / most))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if span / (unit * factor) <= most)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return [step * k for k in range(first, max(last, first + 1) + 1)]


def tick_label(value: float) -> str:
    return f"{value:z,.6g}".replace("-", "−")


class Canvas:
    def __init__(self, title: str) -> None:
        self.root = ElementTree.Element(
            "svg",
            {
                "xmlns": "http://www.w3.org/2000/svg",
                "role": "img",
                "font-family": FONTS,
                "font-size": "12",
            },
        )
        self.add("title", title)
        self.add("rect", width="100%", height="100%", fill="#fff")
        self.y = 4.0
        for line in wrapped(title, WIDTH - 20):
            self.y += 16
            self.text(line, 4, self.y, font_weight=600)
        self.y += 8

    def add(self, tag: str, text: str | None = None, **attributes: Any) -> None:
        values = {
            name.replace("_", "-"): f"{v:.1f}" if isinstance(v, float) else str(v)
            for name, v in attributes.items()
        }
        ElementTree.SubElement(self.root, tag, values).text = text and re.sub(
            r"[\x00-\x1f\ufffe\uffff]", " ", text
        )

    def text(
        self,
        text: str,
        x: float,
        y: float,
        anchor: str = "start",
        fill: str = INK,
        **attributes: Any,
    ) -> None:
        self.add("text", text, x=x, y=y, text_anchor=anchor, fill=fill, **attributes)

    def line(
        self, x1: float, y1: float, x2: float, y2: float, stroke: str = LINE, **attributes: Any
    ) -> None:
        self.add("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **attributes)

    def legend(self, labels: Sequence[str], mark: Callable[[int, float, float], None]) -> None:
        x = 4.0
        self.y += 18
        for index, label in enumerate(fitted(label, WIDTH - 40) for label in labels):
            if x + 22 + text_width(label) > WIDTH:
                x, self.y = 4.0, self.y + 16
            mark(index, x, self.y - 4)
            self.text(label, x + 22, self.y, fill=SOFT, font_size=11)
            x += 32 + text_width(label)

    def svg(self) -> str:
        height = round(self.y + 10)
        self.root.attrib |= {
            "viewBox": f"0 0 {WIDTH} {height}",
            "width": str(WIDTH),
            "height": str(height),
        }
        return ElementTree.tostring(self.root, encoding="unicode")


def scale(marks: Sequence[float], start: float, end: float) -> Callable[[float], float]:
    return lambda value: (
        start
        + (min(max(value, marks[0]), marks[-1]) - marks[0]) / (marks[-1] - marks[0]) * (end - start)
    )


def intervals(
    title: str,
    points: Sequence[Point],
    span: Sequence[float] = (),
    show: Callable[[float], str] = number,
) -> str:
    """A dot with its interval per row.

    The axis takes in `span`, and marks 0 if that is within it.
    """
    canvas = Canvas(title)
    values = [
        v for point in points for v in (point.estimate, point.low, point.high) if not absent(v)
    ] + list(span)
    whole_scale = (
        len(span) == 2
        and span[1] - span[0] <= 10
        and span[0] <= min(values)
        and max(values) <= span[1]
    )
    marks = ticks(min(values, default=0), max(values, default=1), 6 if whole_scale else 4)
    # A long pair goes on two lines, broken before its minus sign.
    labels = [
        p.label.replace(" − ", "\n− ", text_width(p.label) > 130).split("\n")[:2] for p in points
    ]
    left = min(max((text_width(line) for lines in labels for line in lines), default=0), 150) + 18
    height = ROW + 10 * any(len(lines) > 1 for lines in labels)
    x, top, bottom = scale(marks, left, WIDTH - 54), canvas.y, canvas.y + height * len(points)
    for mark in marks:
        canvas.line(x(mark), top, x(mark), bottom, SOFT if mark == 0 else LINE)
        canvas.text(tick_label(mark), x(mark), bottom + 14, "middle", SOFT, font_size=11)
    for row, point in enumerate(points):
        y = top + height * (row + 0.5)
        for index, line in enumerate(labels[row]):
            canvas.text(fitted(line, 150), 4, y + 4 + 13 * (index - (len(labels[row]) - 1) / 2))
        canvas.text(show(point.estimate), WIDTH - 4, y + 4, "end", font_weight=600)
        if not absent(point.low):
            canvas.line(
                x(point.low),
                y,
                x(point.high),
                y,
                point.colour,
                stroke_width=2.5,
                stroke_linecap="round",
            )
        if not absent(point.estimate):
            fill = point.colour if point.filled else "#fff"
            canvas.add(
                "circle",
                cx=x(point.estimate),
                cy=y,
                r=4,
                fill=fill,
                stroke=point.colour,
                stroke_width=1.5,
            )
    canvas.y = bottom + 14
    return canvas.svg()


def shade(index: int, count: int) -> str:
    lean = 2 * index / (count - 1) - 1
    end, strength = HIGH if lean > 0 else LOW, abs(lean)
    return "#" + "".join(
        f"{round(middle + (far - middle) * strength):02x}"
        for middle, far in zip(MIDDLE, end, strict=True)
    )


def diverging(
    title: str, bars: Sequence[tuple[str, Sequence[float]]], labels: Sequence[str]
) -> str:
    """Shares of each answer, with the scale's midpoint on one vertical line."""
    canvas, count = Canvas(title), len(labels)
    below = [
        sum(shares[: count // 2]) + count % 2 * shares[count // 2] / 2 for _label, shares in bars
    ]
    left = min(max(text_width(label) for label, _shares in bars), 130) + 12
    unit = (WIDTH - 6 - left) / (max(below) + 1 - min(below))
    middle, top = left + max(below) * unit, canvas.y
    canvas.line(middle, top - 2, middle, top + ROW * len(bars), SOFT)
    for row, ((label, shares), under) in enumerate(zip(bars, below, strict=True)):
        x, y = middle - under * unit, top + ROW * row
        canvas.text(fitted(label, 130), 4, y + 15)
        for index, share in enumerate(shares):
            canvas.add(
                "rect",
                x=x,
                y=y + 2,
                width=share * unit,
                height=18,
                fill=shade(index, count),
                stroke="#fff",
            )
            if share * unit > 26:
                dark = abs(2 * index / (count - 1) - 1) > 0.75
                canvas.text(
                    f"{share:.0%}",
                    x + share * unit / 2,
                    y + 15,
                    "middle",
                    "#fff" if dark else INK,
                    font_size=10,
                )
            x += share * unit
    canvas.y = top + ROW * len(bars)
    canvas.legend(
        labels,
        lambda index, x, y: canvas.add(
            "rect", x=x + 6, y=y - 6, width=12, height=12, fill=shade(index, count)
        ),
    )
    return canvas.svg()


def radar(title: str, axes: Sequence[str], shapes: Sequence[tuple[str, Sequence[float]]]) -> str:
    """Each value is a share of its scale, from the centre (lowest) to the rim (highest)."""
    canvas, radius = Canvas(title), 92
    centre = canvas.y + radius + 18

    def at(axis: int, share: float) -> tuple[float, float]:
        angle = 2 * math.pi * axis / len(axes)
        return WIDTH / 2 + radius * share * math.sin(angle), centre - radius * share * math.cos(
            angle
        )

    def outline(shares: Sequence[float]) -> str:
        return " ".join(
            "{:.1f},{:.1f}".format(*at(axis, share))
            for axis, share in enumerate(shares)
            if not absent(share)
        )

    for ring in (0.25, 0.5, 0.75, 1):
        canvas.add("polygon", points=outline([ring] * len(axes)), fill="none", stroke=LINE)
    for axis, label in enumerate(axes):
        canvas.line(*at(axis, 0), *at(axis, 1))
        x, y = at(axis, 1.1)
        anchor = "middle" if abs(x - WIDTH / 2) < 5 else "start" if x > WIDTH / 2 else "end"
        canvas.text(
            fitted(label, 160 if anchor == "middle" else (min(x, WIDTH - x) - 2) * 1.1),
            x,
            y + 4,
            anchor,
            font_size=11,
        )
    styles: list[dict[str, Any]] = [
        {"stroke": colour(k), "stroke_width": 2, "stroke_dasharray": DASHES[k % len(DASHES)]}
        for k in range(len(shapes))
    ]
    for (_name, shares), style in zip(shapes, styles, strict=True):
        canvas.add("polygon", points=outline(shares), fill="none", stroke_linejoin="round", **style)
    canvas.y = centre + radius + 16
    canvas.legend(
        [name for name, _shares in shapes],
        lambda k, x, y: canvas.add("line", x1=x, y1=y, x2=x + 18, y2=y, **styles[k]),
    )
    return canvas.svg()


def scatter(
    title: str,
    x_label: str,
    y_label: str,
    series: Sequence[tuple[str, Sequence[tuple[float, float]]]],
) -> str:
    """A labelled dot per series, or a curve where it has several points."""
    canvas = Canvas(title)
    xs, ys = ([point[axis] for _name, points in series for point in points] for axis in (0, 1))
    x_marks, y_marks = ticks(min(xs), max(xs), 4), ticks(min(ys), max(ys), 4)
    canvas.text(fitted(y_label, WIDTH), 4, canvas.y + 8, fill=SOFT, font_size=11)
    top, bottom = canvas.y + 24, canvas.y + 190
    x, y = scale(x_marks, 48, WIDTH - 18), scale(y_marks, bottom, top)
    for mark in x_marks:
        canvas.line(x(mark), top, x(mark), bottom)
        canvas.text(tick_label(mark), x(mark), bottom + 15, "middle", SOFT, font_size=11)
    for mark in y_marks:
        canvas.line(48, y(mark), WIDTH - 18, y(mark))
        canvas.text(tick_label(mark), 41, y(mark) + 4, "end", SOFT, font_size=11)
    canvas.text(fitted(x_label, WIDTH), WIDTH - 18, bottom + 31, "end", SOFT, font_size=11)

    def dot(index: int, at_x: float, at_y: float) -> None:
        canvas.add("circle", cx=at_x, cy=at_y, r=7.5, fill=colour(index), stroke="#fff")
        canvas.text(
            str(index + 1), at_x, at_y + 3.5, "middle", "#fff", font_size=10, font_weight=700
        )

    for index, (_name, points) in enumerate(series):
        if len(points) > 1:
            path = " ".join(f"{x(a):.1f},{y(b):.1f}" for a, b in points)
            canvas.add("polyline", points=path, fill="none", stroke=colour(index), stroke_width=2)
        if points:
            dot(index, x(points[-1][0]), y(points[-1][1]))
    canvas.y = bottom + 34
    canvas.legend(
        [name for name, _points in series], lambda index, at_x, at_y: dot(index, at_x + 10, at_y)
    )
    return canvas.svg()
