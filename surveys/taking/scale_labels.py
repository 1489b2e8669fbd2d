"""The row of labels over a scale's radio buttons, arranged so that no word has to break.

Widths are in ems. questions.css sizes the labels with their row, so they hold on any phone.
"""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from surveys.design.questions.fields import Options

NARROW_ROW = 28.5
WIDE_ROW = 43
GAP = 0.3  # between two labels
FEWEST_POINTS = 3  # two have room for their own labels
MOST_POINTS = 12
MOST_LEVEL_POINTS = 6  # with more, the labels on a phone run into each other
MOST_LINES = 3
TURNED_HEIGHT = 10
TURNED_LINES = 2
LONGEST_CJK_WORD = 6  # characters. A longer run is a phrase, which may wrap.
THIN_LETTERS = "fijlrtI.,:;!'’()- "
BROAD_LETTERS = "mwMWмжшщюыф"
MOST_KEPT = 500


class Arrangement(StrEnum):
    """Each is a class in questions.css."""

    LEVEL = "level"  # each label within its own column
    ENDS = "ends"  # only the two ends have words, and half of the row each
    THIRDS = "thirds"  # the middle has some too
    STAGGERED = "staggered"  # on two levels in turn, each label over its neighbours too
    TURNED = "turned"  # on their sides, for many points that all have words


CROWDED = (Arrangement.STAGGERED, Arrangement.TURNED)


class Point(NamedTuple):
    number: str  # either may be empty
    words: str


@dataclass(frozen=True)
class ScaleLabels:
    points: tuple[Point, ...]
    arrangement: Arrangement
    level_when_wide: bool

    @cached_property
    def classes(self) -> str:
        levels_out = self.level_when_wide and self.arrangement in CROWDED
        return f"{self.arrangement} levels-out" if levels_out else self.arrangement

    @cached_property
    def html(self) -> SafeString:
        return render_to_string("crispy/points.html", {"points": self.points})


def scale_labels(options: Options) -> ScaleLabels | None:
    """None if the options do not fit in a row, or need no row of labels."""
    if not FEWEST_POINTS <= len(options) <= MOST_POINTS:
        return None
    return arranged(tuple(options))


@lru_cache(MOST_KEPT)
def arranged(options: tuple[tuple[object, str], ...]) -> ScaleLabels | None:
    points = points_of(options)
    labels = [point.words for point in points]
    for arrangement in possible_arrangements(labels):
        if all_fit(labels, arrangement, NARROW_ROW):
            return ScaleLabels(points, arrangement, all_fit(labels, Arrangement.LEVEL, WIDE_ROW))
    return None


def points_of(options: Sequence[tuple[object, str]]) -> tuple[Point, ...]:
    """If every label begins with its point's number, the numbers get a line of their own."""
    points = []
    for value, label in options:
        number, _space, words = label.partition(" ")
        if number.removeprefix("+") != str(value):
            return tuple(Point("", whole) for _value, whole in options)
        points.append(Point(number, words))
    return tuple(points)


def possible_arrangements(labels: Sequence[str]) -> list[Arrangement]:
    """The plainest first."""
    last = len(labels) - 1
    worded = {index for index, label in enumerate(labels) if label}
    if worded == {0, last}:
        return [Arrangement.ENDS]
    if worded == {0, last / 2, last}:
        return [Arrangement.LEVEL, Arrangement.THIRDS, *CROWDED]
    if worded and len(labels) > MOST_LEVEL_POINTS:
        return [*CROWDED]
    return [Arrangement.LEVEL, *CROWDED]


def shares_of_row(arrangement: Arrangement, count: int) -> list[float]:
    """How much of the row each point's label may take."""
    if arrangement == Arrangement.ENDS:
        return [0.48] * count
    if arrangement == Arrangement.THIRDS:
        return [0.32] * count
    if arrangement == Arrangement.STAGGERED:
        between = [1.9 / count] * (count - 2)
        return [1.5 / count, *between, 1.5 / count]
    return [1 / count] * count


def all_fit(labels: Sequence[str], arrangement: Arrangement, row: float) -> bool:
    if arrangement == Arrangement.TURNED:
        return all(fits(label, TURNED_HEIGHT, TURNED_LINES) for label in labels)
    shares = shares_of_row(arrangement, len(labels))
    return all(fits(label, share * row - GAP) for label, share in zip(labels, shares, strict=True))


def fits(label: str, room: float, lines: int = MOST_LINES) -> bool:
    words = re.split(r"[ \t]+", label)  # a no-break space joins its words
    return max(map(unbroken_width, words)) <= room and width(label) <= room * lines


def unbroken_width(word: str) -> float:
    if any(map(is_cjk, word)):
        return min(width(word), LONGEST_CJK_WORD)
    return width(word)


def width(text: str) -> float:
    """In a broad typeface, since we cannot know the reader's."""
    return sum(map(letter_width, text))


def letter_width(letter: str) -> float:
    if is_cjk(letter) or letter in BROAD_LETTERS:
        return 1
    if letter in THIN_LETTERS:
        return 0.36
    return 0.75 if letter.isupper() else 0.63


def is_cjk(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) in {"W", "F"}
