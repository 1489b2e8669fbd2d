"""The refusals that several parts of the reader share."""

from collections.abc import Iterable, Sequence

from blindtaste.core.errors import Refusal, some
from blindtaste.core.file_settings import FileSettings, SettingNeeded
from blindtaste.core.i18n.translation import gettext as _

MOST_COLUMNS_NAMED = 30
ANY_HEADER = "HEADER"  # stands for the user's own, in an example


def unreadable(file: str, cause: object) -> Refusal:
    text = _("%(file)s cannot be read: %(cause)s.")
    return Refusal(text % {"file": file, "cause": str(cause).strip(". \n")})


def empty(file: str) -> Refusal:
    return Refusal(_("%(file)s is empty.") % {"file": file})


def no_rows(file: str) -> Refusal:
    return Refusal(_("%(file)s has a header but no rows.") % {"file": file})


def in_row(file: str, row: int, cause: str, remedy: FileSettings | None = None) -> Refusal:
    """`remedy` is an example of the setting that may help."""
    text = _("%(file)s, row %(row)s: %(cause)s")
    message = text % {"file": file, "row": row, "cause": cause}
    return SettingNeeded(message, file, remedy) if remedy else Refusal(message)


def missing_column(file: str, column: str, present: Iterable[str]) -> Refusal:
    text = _("%(file)s has no column “%(column)s”. It has: %(columns)s.")
    columns = some(present, MOST_COLUMNS_NAMED)
    return Refusal(text % {"file": file, "column": column, "columns": columns})


def unmapped(
    file: str, role: str, present: Iterable[str], alternatives: Sequence[str] = ()
) -> SettingNeeded:
    """For a missing column that one of the file's own could be taken for."""
    message = str(missing_column(file, role, present))
    if alternatives:
        message += " " + _("A column for “%(role)s” would do too.") % {"role": some(alternatives)}
    return SettingNeeded(message, file, mapping_of(role))


def mapping_of(role: str, header: str = ANY_HEADER) -> FileSettings:
    return FileSettings(columns={role: header})
