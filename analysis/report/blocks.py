"""The pieces that a report is made of. A block's `kind` tells the templates how to show it."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from html import escape
from itertools import islice
from multiprocessing import get_context
from typing import Any, Literal

from django.utils.safestring import SafeString

from analysis.report import markdown
from analysis.report.charts import drawing
from analysis.report.charts.plots import Plot
from blindtaste.core.texts import Label

CHART_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}

Cell = Label | int
# Classes in report.css. "made" is small print, on how something was made.
Style = Literal["", "headline", "subhead", "answer", "pair", "caution", "methods", "made"]


@dataclass
class Text:
    text: str
    style: Style = ""
    kind = "text"


@dataclass
class Quote:
    """A participant's own words."""

    text: str
    about: str  # an algorithm, or empty
    kind = "quote"


@dataclass
class Code:
    """Text to copy, folded away under its label."""

    label: str
    text: str
    kind = "code"


@dataclass
class Grid:
    """A table, as a reader sees it."""

    caption: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    labels: int = 1  # how many columns at the left hold words, not figures
    strong: Sequence[bool] = ()  # for each row, whether it stands out
    folded: bool = False
    kind = "grid"

    def body(self) -> SafeString:
        """Its rows as HTML. A template would take most of a wide report's time over them."""
        tags = ["<td>"] * self.labels + ['<td class="n">'] * len(self.headers)
        strong = self.strong or [False] * len(self.rows)
        lines = []
        for cells, stands_out in zip(self.rows, strong, strict=True):
            start = '<tr class="strong">' if stands_out else "<tr>"
            written = [
                f"{tag}{escape(str(cell))}</td>" for tag, cell in zip(tags, cells, strict=False)
            ]
            lines.append(f"{start}{''.join(written)}</tr>")
        return SafeString("\n".join(lines))

    def markdown(self) -> str:
        return markdown.table(self.caption, self.headers, self.rows, self.labels)


@dataclass
class Chart:
    name: str  # of its file, with no suffix
    plot: Plot
    table: Grid | None = None  # none where the table stands beside it anyway
    svg: str = ""  # empty until it is drawn

    def draw(self) -> None:
        self.svg = self.svg or drawing.svg_of(self.plot)

    @property
    def data_url(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()

    def file(self, suffix: str) -> bytes:
        """For one of `CHART_TYPES`, once it is drawn."""
        if suffix == "png":
            return drawing.png_of(self.svg)
        return drawing.pdf_of(self.svg) if suffix == "pdf" else self.svg.encode()


@dataclass
class Charts:
    """Charts that stand side by side where there is room."""

    charts: Sequence[Chart]
    kind = "charts"


@dataclass
class Fold:
    label: str
    blocks: Sequence["Block"]
    kind = "fold"


Block = Text | Quote | Code | Grid | Charts | Fold


class Lazily(Sequence[Block]):
    """Blocks that are made when they are read. Only the first is needed to know there are any."""

    def __init__(self, blocks: Iterator[Block]) -> None:
        self.first = list(islice(blocks, 1))
        self.rest = blocks

    @cached_property
    def blocks(self) -> list[Block]:
        return [*self.first, *self.rest]

    def __bool__(self) -> bool:
        return bool(self.first)

    def __len__(self) -> int:
        return len(self.blocks)

    def __getitem__(self, index: Any) -> Any:
        return self.blocks[index]


@dataclass
class Section:
    """One that has no blocks has nothing to say, and is left out."""

    name: str  # its anchor in the page
    title: str
    blocks: Sequence[Block] = ()
    badge: str = ""
    unfolded: bool = False
    headline: str = ""  # its answer in plain words


def with_content(sections: Iterable[Section]) -> list[Section]:
    return [section for section in sections if section.blocks]


def charts_in(parts: Iterable[Section | Block]) -> list[Chart]:
    charts: list[Chart] = []
    for part in parts:
        if isinstance(part, Charts):
            charts += part.charts
        elif isinstance(part, Section | Fold):
            charts += charts_in(part.blocks)
    return charts


@contextmanager
def drawn_meanwhile(charts: Iterable[Chart]) -> Iterator[None]:
    """Draws them in a process of their own: the renderer lets no other thread run."""
    undrawn = [chart for chart in charts if not chart.svg]
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        drawings = pool.map(drawing.svg_of, [chart.plot for chart in undrawn])
        yield
        for chart, svg in zip(undrawn, drawings, strict=True):
            chart.svg = svg
