"""The pieces that a report is made of, and how its numbers are written."""

import base64
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

MISSING = "–"
Row = dict[Any, Any]


def absent(value: Any) -> bool:
    return value is None or not math.isfinite(value)


def number(value: Any, digits: int = 2) -> str:
    return MISSING if absent(value) else f"{value:z,.{digits}f}".replace("-", "−")


def percent(value: Any, digits: int = 0) -> str:
    return MISSING if absent(value) else number(100 * value, digits) + "%"


def p_value(value: Any) -> str:
    if absent(value):
        return MISSING
    # Just under 0.05 must not be printed as 0.050 beside a verdict of "clear".
    return "<0.001" if value < 0.001 else "<0.05" if 0.0495 <= value < 0.05 else f"{value:.3f}"


def interval(row: Row, show: Any = number, prefix: str = "") -> str:
    low, high = row[prefix + "low"], row[prefix + "high"]
    return MISSING if absent(low) else f"[{show(low)}, {show(high)}]"


def with_interval(row: Row, show: Any = number) -> str:
    return f"{show(row['estimate'])} {interval(row, show)}".removesuffix(f" {MISSING}")


def digits_for(values: pd.Series) -> int:
    """Enough decimals for three significant digits of the largest value."""
    largest = values.abs().max()
    return (
        2 if absent(largest) or not largest else min(max(2 - math.floor(math.log10(largest)), 0), 6)
    )


def clear(row: Row) -> bool:
    return bool(row["clear"])


def rows_of(frame: pd.DataFrame, **where: Any) -> list[Row]:
    for column, value in where.items():
        frame = frame[frame[column] == value] if column in frame else frame.iloc[:0]
    return frame.to_dict("records")


@dataclass
class Text:
    text: str
    style: str = ""
    kind = "text"


@dataclass
class Code:
    label: str
    text: str
    kind = "code"


@dataclass
class Grid:
    caption: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Any]]
    labels: int = 1  # how many columns at the left hold words, not figures
    strong: Sequence[bool] = ()
    folded: bool = False
    kind = "grid"

    @property
    def lines(self) -> list[tuple[Sequence[Any], bool]]:
        return list(zip(self.rows, self.strong or [False] * len(self.rows), strict=True))

    def markdown(self) -> str:
        def escaped(cell: Any) -> str:
            return re.sub(r"([\\|*_`<\[])", r"\\\1", " ".join(str(cell).split()))

        def line(cells: Sequence[Any]) -> str:
            return "| " + " | ".join(map(escaped, cells)) + " |"

        rule = (
            "|"
            + "|".join(" --- " if k < self.labels else " ---: " for k in range(len(self.headers)))
            + "|"
        )
        return "\n".join(
            [f"**{escaped(self.caption)}**", "", line(self.headers), rule, *map(line, self.rows)]
        )


@dataclass
class Chart:
    name: str
    svg: str
    table: Grid | None = None  # none where the table stands beside it anyway

    @property
    def data_url(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()

    def png(self) -> bytes:
        import vl_convert

        return vl_convert.svg_to_png(self.svg, scale=3)


@dataclass
class Charts:
    charts: Sequence[Chart]
    kind = "charts"


@dataclass
class Section:
    name: str
    title: str
    blocks: list[Any] = field(default_factory=list)
    badge: str = ""
    unfolded: bool = False


def charts_in(sections: Sequence[Section]) -> list[Chart]:
    return [
        chart
        for section in sections
        for block in section.blocks
        if isinstance(block, Charts)
        for chart in block.charts
    ]
