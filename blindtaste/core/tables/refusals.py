"""The refusals that several parts of the reader share."""

from collections.abc import Iterable

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import gettext as _

MOST_COLUMNS_NAMED = 20


def unreadable(file: str, cause: object) -> Refusal:
    text = _("%(file)s cannot be read: %(cause)s.")
    return Refusal(text % {"file": file, "cause": str(cause).strip(". \n")})


def in_row(file: str, row: int, cause: str) -> Refusal:
    text = _("%(file)s, row %(row)s: %(cause)s")
    return Refusal(text % {"file": file, "row": row, "cause": cause})


def missing_column(file: str, column: str, present: Iterable[str]) -> Refusal:
    text = _("%(file)s has no column “%(column)s”. It has: %(columns)s.")
    columns = some(present, MOST_COLUMNS_NAMED)
    return Refusal(text % {"file": file, "column": column, "columns": columns})


def too_many_cells() -> str:
    """The cause to give for a row that runs past the header."""
    return _("it has more cells than the header. Put quotes around text that holds the separator.")


def two_readings() -> str:
    """The cause to give for a number such as 1,234."""
    return _(
        "“%(value)s” in “%(column)s” can be read in two ways. Use a decimal point and no other "
        "marks."
    )
