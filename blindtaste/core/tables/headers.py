"""Finds the header among a file's first rows, since a title may stand above it."""

from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import Layout

HEADER_WITHIN_ROWS = 30
# A sheet's first rows or, in text, the first line as split at each separator but the space.
FALLBACK_CANDIDATES = 4


class Candidate(Protocol):
    """A row that may be the header. Each format adds what it needs to find the row again."""

    @property
    def cells(self) -> Sequence[str]: ...


Row = TypeVar("Row", bound=Candidate)


def find_header(name: str, candidates: Iterable[Row], layout: Layout) -> Row:
    """The row that lacks the fewest required columns and, of those, names the most known ones.

    If that row names none, it is the widest of the first few.
    """
    filled = [row for row in candidates if any(cell.strip() for cell in row.cells)]
    if not filled:
        raise Refusal(_("%(file)s is empty.") % {"file": name})

    def fit(row: Row) -> tuple[int, int]:
        known_columns = layout.match(row.cells)
        return -len(layout.missing(known_columns)), len(known_columns)

    best = max(filled, key=fit)
    if layout.match(best.cells):
        return best
    return max(filled[:FALLBACK_CANDIDATES], key=lambda row: len(row.cells))
