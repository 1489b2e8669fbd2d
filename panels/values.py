"""The cells of people's attributes. Their text is kept, but for what these functions say."""

import unicodedata

import pandas as pd

from blindtaste.core.errors import some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import numerals
from blindtaste.core.tables.reading import as_text
from blindtaste.core.tables.table import NO_VALUE, Table
from panels.sampling import MOST_UNBANDED_VALUES

MOST_CATEGORIES = 5000


def with_one_spelling(table: Table, column: str) -> Table:
    """`germany` beside `Germany` would be a stratum of its own. The commonest spelling wins."""
    cells = table.frame[column]
    counts = cells.value_counts(sort=False)
    if len(counts) > MOST_CATEGORIES:
        return table
    usual: dict[str, str] = {}
    respelt = {}
    for spelling in counts.sort_values(ascending=False, kind="stable").index:
        commonest = usual.setdefault(unicodedata.normalize("NFKC", spelling).casefold(), spelling)
        if commonest != spelling:
            respelt[spelling] = commonest
    if not respelt:
        return table
    examples = some(f"{old} → {new}" for old, new in respelt.items())
    change = _("one spelling for each value (%(examples)s)") % {"examples": examples}
    return table.changed(column, cells.replace(respelt), change)


def with_no_value_empty(table: Table, column: str) -> Table:
    """Among numbers, NA and its like can mean nothing else."""
    cells = table.frame[column]
    return table.changed(column, cells.mask(cells.isin(NO_VALUE), ""), _("no value made empty"))


def are_amounts(numbers: pd.Series) -> bool:
    """Whether they go in bands. A few different ones are categories, as 10% and 1,2 may be."""
    return numbers.nunique() > MOST_UNBANDED_VALUES


def in_plain_numerals(table: Table, column: str) -> pd.Series:
    """1,5 and the like as plain numbers. A cell that is one already, such as 007, stays."""
    cells = table.frame[column]
    numbers = table.numbers(column, required=False)
    is_plain = cells.str.fullmatch(numerals.NUMBER)
    # Beside a decimal comma, even 1.234 does not mean what it seems to.
    as_it_seems = cells.where(is_plain).astype("float64[pyarrow]").astype(float) == numbers
    return cells.where(as_it_seems, as_text(numbers))
