"""Reads a result table as typed rows.

A row's type is a dataclass whose fields are the columns that the report uses. The types here serve
several sections; a section with a table of its own declares the type itself. A figure that could
not be computed is NaN.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from typing import Self, TypeVar

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _


@dataclass(frozen=True, kw_only=True)
class Row:
    pass


SomeRow = TypeVar("SomeRow", bound=Row)


def rows_of(table: pd.DataFrame, row_type: type[SomeRow], **where: str) -> list[SomeRow]:
    """The rows that have the values in `where`. A field with a default needs no column."""
    if table.empty:  # a table that does not apply has no columns either
        return []
    wanted = np.ones(len(table), dtype=bool)
    for column, value in where.items():
        wanted &= table[column].to_numpy() == value
    columns = {}
    for field in fields(row_type):
        if field.name in table:
            cells = table[field.name].to_numpy()[wanted].tolist()
            # Tables hold yes and no as 1 and 0.
            columns[field.name] = list(map(bool, cells)) if field.type is bool else cells
    return [
        row_type(**dict(zip(columns, cells, strict=True)))
        for cells in zip(*columns.values(), strict=True)
    ]


def distinct(names: Iterable[str]) -> list[str]:
    """In the order in which each first comes."""
    return list(dict.fromkeys(names))


@dataclass(frozen=True, kw_only=True)
class Estimate(Row):
    """With the limits of its 95% interval."""

    estimate: float
    low: float
    high: float

    @property
    def leaves_out_zero(self) -> bool:
        return self.low > 0 or self.high < 0

    def negated(self) -> Self:
        return replace(self, estimate=-self.estimate, low=-self.high, high=-self.low)


@dataclass(frozen=True, kw_only=True)
class TermTest(Row):
    """Of a main effect, an interaction, or all the conditions at once."""

    construct: str
    term: str
    F: float
    df1: float
    df2: float
    p: float
    clear: bool


@dataclass(frozen=True, kw_only=True)
class Question(Row):
    question: str  # its code
    construct: str
    text: str
    labels: str  # of the scale's points, with | between them; may be empty
    reversed: bool
    min: float
    max: float
    place: str = ""  # only one about the person has it

    @property
    def title(self) -> str:
        text = self.text or self.question
        return f"{text} {_('(reversed)')}" if self.reversed else text


@dataclass(frozen=True, kw_only=True)
class Effect(Estimate):
    """An estimate that was tested against 0, as one of a family of tests."""

    p_holm: float
    clear: bool


@dataclass(frozen=True, kw_only=True)
class Score(Estimate):
    algorithm: str
    n: int
    n_eff: float
    sd: float = math.nan  # only a construct's scores and an outcome have it


@dataclass(frozen=True, kw_only=True)
class MeasureScore(Score):
    measure: str
    kind: str
    answered: int  # more than n where each person saw only some of the algorithms


@dataclass(frozen=True, kw_only=True)
class Outcome(Score):
    """Of an A/B test, with its spread between users."""

    measure: str
    p10: float
    median: float
    p90: float


@dataclass(frozen=True, kw_only=True)
class OfflineValue(Row):
    """A measure of all of an algorithm's imported lists."""

    algorithm: str
    measure: str
    value: float
    low: float
    high: float


@dataclass(frozen=True, kw_only=True)
class Reliability(Row):
    construct: str
    algorithm: str  # empty where all are pooled
    items: int
    alpha: float
    floor: float  # the share of scores at the bottom of the scale
    ceiling: float
    omega: float
    ave: float


@dataclass(frozen=True, kw_only=True)
class Difference(Effect):
    """Algorithm a minus algorithm b."""

    a: str
    b: str
    se: float
    df: float
    p: float
    d: float  # in standard deviations
    # The interval that allows for looks. Only a study that was looked at while it ran has one.
    watched_low: float | None = None
    watched_high: float | None = None

    @property
    def label(self) -> str:
        return f"{self.a} − {self.b}"

    @property
    def t(self) -> float:
        return self.estimate / self.se

    @property
    def watched(self) -> bool:
        return self.watched_low is not None

    @property
    def deciding_limits(self) -> tuple[float, float]:
        """Those that go with the verdict: after looks, the boundary's."""
        if self.watched_low is None or self.watched_high is None:
            return self.low, self.high
        return self.watched_low, self.watched_high

    @property
    def verdict(self) -> int:
        """1 if a is clearly higher, -1 if b is, and otherwise 0."""
        if not self.clear:
            return 0
        return 1 if self.estimate > 0 else -1

    def higher_first(self) -> Self:
        if self.estimate < 0:
            return self.turned_round()
        return self

    def turned_round(self) -> Self:
        """b minus a."""
        turned = replace(self.negated(), a=self.b, b=self.a, d=-self.d)
        if self.watched:
            low, high = self.deciding_limits
            return replace(turned, watched_low=-high, watched_high=-low)
        return turned


@dataclass(frozen=True, kw_only=True)
class PersonScale(Estimate):
    """The mean of a construct that is about the person, or of its change."""

    construct: str
    place: str
    items: int
    min: float
    max: float
    n: int
    sd: float
    p: float  # only of a change
    alpha: float
    omega: float
    ave: float
