"""Breaks a chart's texts into lines, which Vega does not do."""

import re
import unicodedata

MOST_LINES = 6
NOT_ALLOWED_IN_XML = re.compile(r"[\x00-\x1f\ufffe\uffff]")
# A line can end after any East Asian character, a space or a slash. A minus goes with what follows.
WORD = re.compile(r"[\u2e80-\uffef]|(?:− )?[^\s/\u2e80-\uffef]{1,30}[\s/]*|.")


def printable(text: str) -> str:
    return NOT_ALLOWED_IN_XML.sub(" ", text)


def columns_of(text: str) -> int:
    """East Asian characters take two."""
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def wrapped(text: str, columns: int) -> list[str]:
    lines = [""]
    for word in WORD.findall(printable(text)):
        if lines[-1] and columns_of(lines[-1] + word.rstrip()) > columns:
            if len(lines) == MOST_LINES:
                lines[-1] += "…"
                break
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines]
