"""The types of value that a field's class does not tell.

`importing.studyfile.notations` says how each is spelt in the study file and in the admin's boxes.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

from typing_extensions import TypedDict  # pydantic takes typing's own only from Python 3.12

Value = TypeVar("Value", covariant=True)


@dataclass(frozen=True, eq=False)
class ValueType(Generic[Value]):
    """Two types can have one shape, and differ in what they allow or in how they are spelt."""

    shape: type[Value]  # what the model's attribute holds


class Quota(TypedDict):
    when: dict[str, str]  # a profile question's code: the id of one of its answers
    limit: int  # the most completions by people who gave all those answers


class LevelSettings(TypedDict, total=False):
    """The study's settings that a level can override."""

    list_length: int
    layout: str
    explanations: bool
    show: list[str]
    choose: list[int]
    instructions: dict[str, str]


class Level(TypedDict):
    name: str
    settings: LevelSettings


class Factor(TypedDict):
    name: str
    levels: list[Level]  # lists, since PostgreSQL does not keep the order of a mapping's keys


BandRule = int | list[float]  # a number of equal bands, or the cut points between bands

LANGUAGE = ValueType(str)
COLOUR = ValueType(str)  # as #0f766e
CLOSING_TIME = ValueType(datetime)  # a date with no time takes in that whole day

# Texts, by language, that hold an entry per line.
LINES = ValueType(dict[str, str])
LINES_WITH_GAPS = ValueType(dict[str, str])  # an empty line counts as an entry

NAMES = ValueType(list[str])  # of columns, studies or answers, each once
LANGUAGES = ValueType(list[str])
ORIGINS = ValueType(list[str])  # such as https://shop.example.org
QUALITY_FLAGS = ValueType(list[str])
QUOTAS = ValueType(list[Quota])
FACTORS = ValueType(list[Factor])
LIMITS = ValueType(list[int])  # the least and the most, or empty

ACCEPTED_VALUES = ValueType(dict[str, list[str]])  # by column or question; 18..65 is a range
BANDS = ValueType(dict[str, BandRule])  # by numeric attribute
DIRECTIONS = ValueType(dict[str, str])  # by outcome: "higher" or "lower" is better
EXITS = ValueType(dict[str, str])  # by how a participation ended: a code or an address
LABELS = ValueType(dict[str, dict[str, str]])  # by name of a button or standard text, by language
LEVELS = ValueType(dict[str, str])  # by factor
MODEL = ValueType(dict[str, list[str]])  # by outcome: the constructs that lead to it
PATTERNS = ValueType(dict[str, str])  # by part of a card: an address with {columns} in it
RATES = ValueType(dict[str, float])  # by stratum, each above 0 and at most 1
SHARES = ValueType(dict[str, float])  # by algorithm, each above 0
WEIGHTS = ValueType(dict[str, float])  # by construct, none of them 0
