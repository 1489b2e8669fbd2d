"""The pieces that a report is made of. A block's `kind` tells the templates how to show it."""

import base64
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from analysis.report import markdown
from blindtaste.core.texts import Label

PNG_SCALE = 3  # pixels per unit of the SVG, for print

Cell = Label | int
# Classes in report.css. "made" is small print, on how something was made.
Style = Literal["", "headline", "pair", "caution", "methods", "made"]


@dataclass
class Text:
    text: str
    style: Style = ""
    kind = "text"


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

    @property
    def lines(self) -> list[tuple[Sequence[Cell], bool]]:
        """Each row, with whether it stands out."""
        strong = self.strong or [False] * len(self.rows)
        return list(zip(self.rows, strong, strict=True))

    def markdown(self) -> str:
        return markdown.table(self.caption, self.headers, self.rows, self.labels)


@dataclass
class Chart:
    name: str  # of its file, with no suffix
    svg: str
    table: Grid | None = None  # none where the table stands beside it anyway

    @property
    def data_url(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.svg.encode()).decode()

    def png(self) -> bytes:
        import vl_convert  # it is large, and only downloads need it

        return vl_convert.svg_to_png(self.svg, scale=PNG_SCALE)


@dataclass
class Charts:
    """Charts that stand side by side where there is room."""

    charts: Sequence[Chart]
    kind = "charts"


Block = Text | Code | Grid | Charts


@dataclass
class Section:
    """One that has no blocks has nothing to say, and is left out."""

    name: str  # its anchor in the page
    title: str
    blocks: list[Block] = field(default_factory=list)
    badge: str = ""
    unfolded: bool = False

    @property
    def headline(self) -> str:
        texts = [block for block in self.blocks if isinstance(block, Text)]
        return next((text.text for text in texts if text.style == "headline"), "")


def with_content(sections: Iterable[Section]) -> list[Section]:
    return [section for section in sections if section.blocks]


def charts_in(sections: Iterable[Section]) -> list[Chart]:
    charts: list[Chart] = []
    for section in sections:
        for block in section.blocks:
            if isinstance(block, Charts):
                charts += block.charts
    return charts
