"""Tables that compile with pdfLaTeX and fit the page of a plain article.

Only rare characters need a package.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

from pylatexenc.latexencode import unicode_to_latex

from analysis.report.blocks import Grid

ROWS_PER_TABLE = 18  # so that a table fits its page even if every name wraps twice
SHORT_LABEL = 24
WRAPPING_COLUMN = r"p{0.25\linewidth}"
NEEDS_UNICODE = (
    r"% Some characters here need XeLaTeX and a font that has them; for Chinese, \usepackage{ctex}."
)
NEEDS_PACKAGES = (
    r"% Some characters here may need \usepackage[T1]{fontenc} or \usepackage{amssymb}."
)
ALWAYS_THERE = re.compile(r"[ -~−–†α-ωΓΔΘΛΞΠΣΦΨΩ×±²≤≥→]*")


def has_macro(character: str) -> bool:
    """Other scripts have macros too, but only with a font encoding of their own."""
    return not character.isalpha() or unicodedata.name(character, "").startswith(
        ("LATIN", "GREEK", "MICRO")
    )


def escaped(cell: Any) -> str:
    text = " ".join(str(cell).split()).replace("\N{NON-BREAKING HYPHEN}", "-")
    text = "".join(
        unicode_to_latex(letter, unknown_char_warning=False) if has_macro(letter) else letter
        for letter in text
    )
    return re.sub(
        r"^([\[*])", r"{\1}", text
    )  # after the \\ of the row before, these would be its arguments


def breakable(label: Any) -> str:
    """A name such as item_knn_cosine has no space to wrap at."""
    words = (re.findall(r"[^_/,=-]{1,14}[_/,=-]?|.", word) for word in str(label).split())
    return r"\raggedright " + " ".join(
        r"\allowbreak{}".join(map(escaped, parts)) for parts in words
    )


def table(grid: Grid, rows: Sequence[Sequence[Any]], caption: str) -> str:
    """A grid here has one column of labels."""
    wraps = any(len(str(row[0])) > SHORT_LABEL for row in grid.rows)
    label = breakable if wraps else escaped

    def line(cells: Sequence[Any]) -> str:
        return " & ".join([label(cells[0]), *map(escaped, cells[1:])]) + r" \\"

    columns = (WRAPPING_COLUMN if wraps else "l") + "r" * (len(grid.headers) - 1)
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\caption{{{escaped(caption)}}}",
            rf"\begin{{tabular}}{{{columns}}}",
            r"\hline",
            line(grid.headers),
            r"\hline",
            *map(line, rows),
            r"\hline",
            r"\end{tabular}",
            r"\end{table}",
        ]
    )


def pages_of(grid: Grid) -> Iterator[str]:
    starts = range(0, len(grid.rows), ROWS_PER_TABLE)
    for number, start in enumerate(starts, 1):
        part = f" ({number}/{len(starts)})" if len(starts) > 1 else ""
        yield table(grid, grid.rows[start : start + ROWS_PER_TABLE], grid.caption + part)


def tables(grids: Sequence[Grid]) -> str:
    text = "\n\n".join(page for grid in grids for page in pages_of(grid))
    source = "".join(
        str(cell)
        for grid in grids
        for row in [[grid.caption], grid.headers, *grid.rows]
        for cell in row
    )
    if not text.isascii():
        return f"{NEEDS_UNICODE}\n{text}"
    return text if ALWAYS_THERE.fullmatch(source) else f"{NEEDS_PACKAGES}\n{text}"
