"""What a user can say of how to read a file. Whatever they leave empty, the reader works out.

The review page, the study file and the commands' flags all make a `FileSettings`.
"""

import io
import re
from collections.abc import Mapping
from enum import StrEnum
from typing import Self

from pydantic import BaseModel

from blindtaste.core.errors import Refusal, shortened, some
from blindtaste.core.i18n.translation import gettext as _

NONE = "none"
FIRST = "first"
SEPARATORS = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "bar": "|",
    "slash": "/",
    "space": " ",
    "colon": ":",
    "colons": "::",
    NONE: "",
}
QUOTES = {"double": '"', "single": "'", NONE: ""}
DECIMAL_MARKS = {"point": ".", "comma": ","}
# The settings whose value is a mark, which may be given by its name or as itself.
MARKS = {
    "separator": SEPARATORS,
    "quote": QUOTES,
    "decimal": DECIMAL_MARKS,
    "inner_separator": SEPARATORS,
}
LAST_HEADER_ROW = 100


class Decimals(StrEnum):
    """What is known of a file's decimal mark, for a number such as 1.234 or 1,234."""

    POINT = "point"  # as the user said
    COMMA = "comma"
    LIKELY_POINT = "likely-point"
    LIKELY_COMMA = "likely-comma"  # Excel separates with semicolons where the mark is a comma
    TYPED = "typed"  # the file holds numbers as numbers, so the points are ours


class FileSettings(BaseModel):
    sheet: str = ""
    encoding: str = ""
    separator: str = ""  # a key of SEPARATORS
    quote: str = ""  # a key of QUOTES
    header: str = ""  # its row's number, or "none"
    decimal: str = ""  # a key of DECIMAL_MARKS
    inner_separator: str = ""  # between the items or categories in one cell; a key of SEPARATORS
    repeats: str = ""  # "first" keeps the first of two rows that must not both be there
    columns: dict[str, str] = {}  # our name: its header or number in the file, or "" for none

    def stated(self) -> dict[str, object]:
        """The settings that are not left to the reader."""
        return self.model_dump(exclude_defaults=True)

    def updated(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


# Those that are one word each.
SINGLE_SETTINGS = [name for name in FileSettings.model_fields if name != "columns"]


class SettingNeeded(Refusal):
    """A file that a setting may make readable. Each interface adds how to write the `example`."""

    def __init__(self, message: str, file: str, example: FileSettings) -> None:
        super().__init__(message)
        self.file = file
        self.example = example


def checked_setting(name: str, value: str) -> str:
    """The value of one of the `SINGLE_SETTINGS`, in the form that is stored."""
    if name in MARKS:
        return name_of_mark(value, MARKS[name])
    if name == "repeats":
        return name_of_mark(value, {FIRST: FIRST})
    if name == "encoding":
        check_encoding(value)
    if name == "header":
        check_header_row(value)
    return value


def name_of_mark(value: str, marks: Mapping[str, str]) -> str:
    for name, mark in marks.items():
        if value in {name, mark}:
            return name
    text = _("“%(value)s” is not one of: %(allowed)s.")
    raise Refusal(text % {"value": shortened(value), "allowed": some(marks)})


def check_encoding(name: str) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), name)
    except (LookupError, ValueError):
        text = _("“%(value)s” is not an encoding, such as utf-8, gb18030 or windows-1250.")
        raise Refusal(text % {"value": shortened(name)}) from None


def check_header_row(value: str) -> None:
    is_row = re.fullmatch("[1-9][0-9]{0,2}", value) and int(value) <= LAST_HEADER_ROW
    if not (is_row or value == NONE):
        raise Refusal(_("the header is a row from 1 to 100, or none."))
