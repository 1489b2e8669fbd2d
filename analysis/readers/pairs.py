"""Side-by-side answers in which one column names both algorithms."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.table import Table

BETWEEN_KNOWN_NAMES = r"[\W_]*(vs\W*)?"  # may be nothing at all
BETWEEN_ANY_NAMES = r"\s+vs\.?\s+|\s*[|/,;]\s*"


def with_sides(table: Table, column: str, algorithms: Sequence[str]) -> Table:
    """Splits a column such as "knn vs als" or "KNNALS" into left and right."""
    table, _renamed = table.respelled([column])
    cells = table.filled(column)
    table.account.use([table.header_of(column)], "left, right")
    lefts = {}
    rights = {}
    for cell in cells.unique():
        if sides := sides_in(cell, algorithms):
            lefts[cell], rights[cell] = sides
    cause = _("“%(value)s” does not name two algorithms. List their names with --algorithms.")
    table.refuse(~cells.isin(list(lefts)), column, cause)
    frame = table.frame.drop(columns=column)
    return replace(
        table, frame=frame.assign(left=cells.map(lefts.get), right=cells.map(rights.get))
    )


def sides_in(cell: str, algorithms: Sequence[str]) -> tuple[str, str] | None:
    """None unless there is exactly one way to read the cell as two algorithms."""
    if not algorithms:
        names = re.split(BETWEEN_ANY_NAMES, cell)
        return (names[0], names[1]) if len(names) == 2 else None
    readings = [
        (left, right)
        for left, right in permutations(algorithms, 2)
        if re.fullmatch(re.escape(left) + BETWEEN_KNOWN_NAMES + re.escape(right), cell)
    ]
    return readings[0] if len(readings) == 1 else None
