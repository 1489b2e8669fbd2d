"""How large a table may be. Readers check before they unpack, so no file takes all the memory."""

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.sources import MEGABYTE, check_size

MAX_ROWS = 10_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 100_000_000
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_JSON_DOCUMENT_BYTES = 100 * MEGABYTE  # it is parsed whole, unlike JSON Lines


def check_shape(name: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        text = _(
            "%(file)s is past the limit of 10 million rows, 1,000 columns or 100 million cells. "
            "Each item of a list counts as a row."
        )
        raise Refusal(text % {"file": name})


def check_unpacked_size(name: str, size: int) -> None:
    check_size(name, size, MAX_UNPACKED_BYTES)
