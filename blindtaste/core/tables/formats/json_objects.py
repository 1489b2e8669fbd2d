"""JSON objects, one on each line or all in one array."""

import json
import re

import pandas as pd

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import refusals
from blindtaste.core.tables.grid import Grid, cell_text
from blindtaste.core.tables.limits import check_shape

OPENING = re.compile(r'\s*(\[\s*)?\{\s*"')


def read(name: str, text: str) -> Grid:
    check_shape(name, text.count("\n"), columns=1)
    parse = parse_array if text.lstrip().startswith("[") else parse_lines
    values = parse(name, text)
    row_numbers = list(values)
    # Each value is let go as it is converted, so that a large file is not held twice.
    rows = [row_text(name, number, values.pop(number)) for number in row_numbers]
    headers = list(dict.fromkeys(key for row in rows for key in row))
    check_shape(name, len(rows), len(headers))
    cells = [[row.get(header, "") for header in headers] for row in rows]
    return Grid(headers, pd.DataFrame(cells, index=row_numbers, dtype="str"))


def parse_array(name: str, text: str) -> dict[int, object]:
    """The array's values, by their place in it."""
    try:
        return dict(enumerate(json.loads(text), 1))
    except (ValueError, RecursionError):
        raise not_an_object(name, row=1) from None


def parse_lines(name: str, text: str) -> dict[int, object]:
    """The value on each line that is not blank, by the line's number."""
    values = {}
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            values[number] = json.loads(line)
        except (ValueError, RecursionError):
            raise not_an_object(name, number) from None
    return values


def row_text(name: str, number: int, value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        raise not_an_object(name, number)
    try:
        cells = {key: cell_text(cell) for key, cell in value.items()}
        # Half a surrogate pair is valid JSON but not text, as encoding it shows.
        "".join([*cells, *cells.values()]).encode()
    except (ValueError, RecursionError):
        raise not_an_object(name, number) from None
    return cells


def not_an_object(name: str, row: int) -> Refusal:
    return refusals.in_row(name, row, _("this is not a JSON object."))
