"""Fits text into a chart. The reader's font is not known, so widths are estimates."""

import re
import unicodedata

WIDE_LETTER = 12  # Chinese, Japanese and Korean
CAPITAL = 7.8
SMALL_LETTER = 6.4
ELLIPSIS = 8

# In characters. No more would fit, and measuring a very long text takes time.
LONGEST_LINE = 120
LONGEST_TITLE = 400

# A line can end after any East Asian character, and otherwise only after a space.
WORD = re.compile(r"[\u2e80-\uffef]|[^\s\u2e80-\uffef]+\s*")


def letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in {"W", "F"}:
        return WIDE_LETTER
    return CAPITAL if letter.isupper() else SMALL_LETTER


def text_width(text: str) -> float:
    return sum(map(letter_width, text))


def fitted(text: str, width: float) -> str:
    """Cut short with an ellipsis, if it is too wide."""
    if text_width(text) <= width:
        return text
    start = text[:LONGEST_LINE]
    while start and text_width(start) + ELLIPSIS > width:
        start = start[:-1]
    return start + "…"


def wrapped(text: str, width: float) -> list[str]:
    lines = [""]
    for word in WORD.findall(text[:LONGEST_TITLE]):
        if lines[-1] and text_width(lines[-1] + word.rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [fitted(line.strip(), width) for line in lines]


def broken_at_slashes(name: str, width: float) -> list[str]:
    """A condition's name on as many lines as it needs, since its last level matters as much."""
    lines = [""]
    for part in re.split(r"(?<=/)", name):
        if lines[-1] and text_width(lines[-1] + part) > width:
            lines.append("")
        lines[-1] += part
    return lines
