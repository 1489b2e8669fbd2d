"""The few ways in which the text of any file's cells is changed. The account names each."""

import unicodedata
from functools import partial

import pandas as pd

from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.frugal import mapped
from blindtaste.core.tables.table import ROWS_SAMPLED, Table

ID_COLUMNS = ("user_id", "item_id", "participant")
LOOSE_ACCENT = "[\u0300-\u036f\u1160-\u11ff\u3099\u309a]"  # Latin, Korean and Japanese


def tidied(table: Table) -> Table:
    for column in table.frame:
        cells = table.frame[column]
        has_nul = cells.str.contains("\0", regex=False)
        table.refuse(has_nul, column, _("a cell holds a NUL character."))
        table = table.changed(column, cells.str.strip(), _("spaces around the text removed"))
        table = with_composed_accents(table, column)
    return table


def with_composed_accents(table: Table, column: str) -> Table:
    """An accented letter has two spellings, and macOS likes the one that others do not."""
    cells = table.frame[column]
    if cells.str.isascii().all() or not cells.str.contains(LOOSE_ACCENT).any():
        return table
    composed = mapped(cells, partial(unicodedata.normalize, "NFC"))
    return table.changed(column, composed, _("accents joined to their letters"))


def with_whole_ids(table: Table) -> Table:
    """Mends ids such as 7.0, which pandas saves once a column has had a gap.

    Only a column that is like that throughout is mended.
    """
    for column in ID_COLUMNS:
        if column in table and has_only_whole_floats(table.frame[column]):
            ids = table.frame[column].str.removesuffix(".0")
            table = table.changed(column, ids, _("“.0” removed"))
    return table


def has_only_whole_floats(cells: pd.Series) -> bool:
    starts_so = cells.head(ROWS_SAMPLED).str.endswith(".0").all()
    return bool(starts_so and cells.str.fullmatch(r"[0-9]+\.0").all())
