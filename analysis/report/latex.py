"""Tables that compile with pdfLaTeX and fit the page of a plain article.

Only rare characters need a package.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache

from pylatexenc.latexencode import unicode_to_latex

from analysis.report.blocks import Cell, Grid

ROWS_PER_TABLE = 18  # so that a table fits its page even if every name wraps twice
SHORT_LABEL = 24  # characters; with a longer label, the first column wraps
WRAPPING_COLUMN = r"p{0.25\linewidth}"
NEEDS_UNICODE = (
    r"% Some characters here need XeLaTeX and a font that has them; for Chinese, \usepackage{ctex}."
)
NEEDS_PACKAGES = (
    r"% Some characters here may need \usepackage[T1]{fontenc} or \usepackage{amssymb}."
)
NEEDS_NO_PACKAGE = re.compile(r"[ -~−–†“”’α-ωΓΔΘΛΞΠΣΦΨΩ×±²≤≥→]*")
# Up to 14 characters and the separator after them.
UNBREAKABLE_PIECE = re.compile(r"[^_/,=-]{1,14}[_/,=-]?|.")


def has_macro(character: str) -> bool:
    """Other scripts have macros too, but only with a font encoding of their own."""
    if not character.isalpha():
        return True
    return unicodedata.name(character, "").startswith(("LATIN", "GREEK", "MICRO"))


@cache
def encoded(character: str) -> str:
    if has_macro(character):
        return unicode_to_latex(character, unknown_char_warning=False)
    return character


def escaped(cell: Cell) -> str:
    on_one_line = " ".join(str(cell).split()).replace("\N{NON-BREAKING HYPHEN}", "-")
    text = "".join(map(encoded, on_one_line))
    # After the \\ of the row before, a [ or * would be its argument.
    return re.sub(r"^([\[*])", r"{\1}", text)


def breakable(label: Cell) -> str:
    """A name such as item_knn_cosine has no space to wrap at."""
    words = []
    for word in str(label).split():
        pieces = UNBREAKABLE_PIECE.findall(word)
        words.append(r"\allowbreak{}".join(map(escaped, pieces)))
    return r"\raggedright " + " ".join(words)


def table(grid: Grid, rows: Sequence[Sequence[Cell]], caption: str) -> str:
    """These `rows` of a grid that has one column of labels."""
    wraps = any(len(str(row[0])) > SHORT_LABEL for row in grid.rows)
    write_label = breakable if wraps else escaped

    def line(cells: Sequence[Cell]) -> str:
        label, *figures = cells
        return " & ".join([write_label(label), *map(escaped, figures)]) + r" \\"

    label_column = WRAPPING_COLUMN if wraps else "l"
    columns = label_column + "r" * (len(grid.headers) - 1)
    lines = [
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
    return "\n".join(lines)


def pages_of(grid: Grid) -> Iterator[str]:
    starts = range(0, len(grid.rows), ROWS_PER_TABLE)
    for page, start in enumerate(starts, 1):
        caption = grid.caption
        if len(starts) > 1:
            caption += f" ({page}/{len(starts)})"
        yield table(grid, grid.rows[start : start + ROWS_PER_TABLE], caption)


def plain_text(grid: Grid) -> str:
    cells = [cell for row in grid.rows for cell in row]
    return "".join(map(str, [grid.caption, *grid.headers, *cells]))


def tables(grids: Sequence[Grid]) -> str:
    source = "\n\n".join(page for grid in grids for page in pages_of(grid))
    return with_needs(source, "".join(map(plain_text, grids)))


def with_needs(source: str, words: str) -> str:
    """With a comment on top if the words in it need more than a plain article has."""
    if not source.isascii():  # some character has no macro
        return f"{NEEDS_UNICODE}\n{source}"
    if not NEEDS_NO_PACKAGE.fullmatch(words):
        return f"{NEEDS_PACKAGES}\n{source}"
    return source
