"""Cells that hold a list: ids in a row, or in brackets as JSON, Python, R and Spark write it."""

import ast
import json
import re
from typing import Any

import pandas as pd

# A word with a digit in it, and so no title; with no point, and so no score. Only its first digit
# can be the one that is asked for, or a long cell would take for ever to fail.
ID = r"[^\s.,;|0-9]*[0-9][^\s.,;|]*"
BETWEEN_IDS = r"[\s,;|]+"
SEVERAL_IDS = rf"{ID}({BETWEEN_IDS}{ID})+[,;|]?"
BRACKETED = r"((tensor\(|array\()?[\[{](?s:.*)[\]}](, dtype=\w+)?\)?|c\(.*\))"
CALL = re.compile(r"(?s)(?:tensor|array)\((.*?)(?:, dtype=\w+)?\)")
NUMPY_SCALAR = re.compile(r"np\.\w+\(([^()]*)\)")
SPARK_ROW = re.compile(r"Row\(([^()]*)\)")
SPARK_STRUCT = re.compile(r"\{([0-9]+, -?[0-9.]+)\}")
SPARK_FIELD = re.compile(r"(\w+)=")
BETWEEN_ARRAY_TEXTS = re.compile(r"""(?<=['"])\s+(?=['"])""")  # numpy prints no commas
UNSTORABLE = re.compile(r"\\x00|\\ud[89a-f]")  # how `repr` shows a NUL and half a surrogate pair
PARSING_ERRORS = (ValueError, SyntaxError, TypeError, RecursionError, MemoryError)
# Numbers stay text, so that a long id loses no digit.
AS_TEXT: dict[str, Any] = {"parse_int": str, "parse_float": str, "strict": False}
JSON = json.JSONDecoder(**AS_TEXT)

Listed = list[object] | dict[object, object]


def mostly_bracketed(cells: pd.Series) -> bool:
    """One title may be “[REC]”, but a column of them holds lists."""
    filled = cells[cells != ""]
    return 2 * int(filled.str.fullmatch(BRACKETED).sum()) > len(filled)


def listed(cell: str) -> Listed:
    """What a bracketed cell holds. Any other cell is a list of itself, or of nothing."""
    if not re.fullmatch(BRACKETED, cell):
        return [cell] if cell else []
    if call := CALL.fullmatch(cell):
        cell = call[1]
    if cell.startswith("c("):  # R's
        cell = f"[{cell[2:-1]}]"
    cell = SPARK_STRUCT.sub(r"(\1)", cell)
    value = as_json(cell) or as_printed(cell)
    if "\\" in cell and UNSTORABLE.search(repr(value)):
        value = None  # so its escapes stay as they are written
    if isinstance(value, dict):
        return value
    if isinstance(value, list | tuple):
        return list(value)
    inside = cell[1:-1]
    return [part.strip() for part in inside.split("," if "," in inside else None)]


def as_json(cell: str) -> object:
    # With only single quotes it is JSON but for them, and this is ten times quicker than Python's.
    try:
        return JSON.decode(cell if '"' in cell else cell.replace("'", '"'))
    except PARSING_ERRORS:
        return None


def as_printed(cell: str) -> object:
    if not re.search(r"""['"(]""", cell):
        return None  # bare words or numbers, where 007 must stay 007
    literal = NUMPY_SCALAR.sub(r"\1", cell)
    literal = SPARK_ROW.sub(spark_row_as_dict, literal)
    try:
        return ast.literal_eval(BETWEEN_ARRAY_TEXTS.sub(", ", literal))
    except PARSING_ERRORS:
        return None


def spark_row_as_dict(row: re.Match[str]) -> str:
    return "{" + SPARK_FIELD.sub(r"'\1': ", row[1]) + "}"
