"""Patterns, which make an item's address or the name of its file from its cells."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import quote, unquote

from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, shortened

MEDIA_PARTS = ["image", "audio", "video"]
PARTS = [*MEDIA_PARTS, "link"]
COLUMN = re.compile(r"\{([^{}]+)\}")
ORIGIN = re.compile(r"https?://[^/?#{}\\\s]+", re.IGNORECASE)  # the scheme and the host
OTHER_ADDRESS = re.compile(r"[a-z][a-z0-9+.-]+:|//", re.IGNORECASE)


class Target(NamedTuple):
    """Where a part of a card comes from. At most one of the two is filled."""

    address: str = ""
    file: str = ""  # its name among the study's media


def columns_in(pattern: str) -> list[str]:
    return COLUMN.findall(pattern)


def origin_of(text: str) -> str:
    origin = ORIGIN.match(text)
    return origin[0] if origin else ""


def names_files(pattern: str) -> bool:
    """A pattern that is only a column leaves it to each cell."""
    return not origin_of(pattern) and not COLUMN.fullmatch(pattern)


def check_pattern(part: str, pattern: str) -> None:
    if cause := fault_of(part, pattern):
        text = _("The pattern “%(pattern)s” for %(part)s cannot be used: %(cause)s")
        raise Refusal(text % {"pattern": shortened(pattern), "part": part, "cause": cause})


def fault_of(part: str, pattern: str) -> str:
    if not columns_in(pattern) or re.search("[{}]", COLUMN.sub("", pattern)):
        return _("it needs a column's name in braces, and no other braces.")
    if COLUMN.fullmatch(pattern):
        return ""
    origin = origin_of(pattern)
    if not origin and (part == "link" or OTHER_ADDRESS.match(pattern)):
        return _("an address must start with http:// or https:// and its host.")
    after_host = pattern.removeprefix(origin)
    if origin and re.match(r"\{[^{}]+\}[^/?#{}]+/", after_host):
        return _("a column cannot be part of the host.")
    return ""


def target_of_cell(cell: str) -> Target:
    return Target(address=cell) if origin_of(cell) else Target(file=cell)


def target_of_pattern(pattern: str, cell_of: Callable[[str], str]) -> Target:
    """Nothing if one of its cells is empty, or would lead to another host."""
    cells = {name: cell_of(name) for name in columns_in(pattern)}
    if not all(cells.values()):
        return Target()
    if only_column := COLUMN.fullmatch(pattern):
        return target_of_cell(cells[only_column[1]])
    origin = origin_of(pattern)
    if not origin:
        return Target(file=COLUMN.sub(lambda column: cells[column[1]], pattern))
    # A cell may be escaped already.
    address = COLUMN.sub(lambda column: quote(unquote(cells[column[1]])), pattern)
    return Target(address=address) if origin_of(address) == origin else Target()
