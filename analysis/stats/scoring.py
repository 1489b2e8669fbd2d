"""From single answers to construct scores: one row per person and list shown, or pair of lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

COMPOSITE = "composite"


@dataclass(frozen=True)
class Ratings:
    """Rows are sorted by person. Side by side, `arm` is the right list's and `left` the other's."""

    algorithms: Sequence[str]
    questions: pd.DataFrame
    people: int
    person: np.ndarray
    position: np.ndarray  # 0 where unknown
    arm: np.ndarray
    left: np.ndarray | None
    values: np.ndarray  # as given, a column per question
    composite: Mapping[str, float]

    @property
    def paired(self) -> bool:
        return self.left is not None

    @cached_property
    def within(self) -> bool:
        """Whether anyone rated more than one algorithm."""
        return bool(((np.diff(self.person) == 0) & (np.diff(self.arm) != 0)).any())

    @cached_property
    def condition(self) -> np.ndarray:
        """A number per algorithm or, side by side, per pair and way round."""
        return self.arm if self.left is None else self.left * len(self.algorithms) + self.arm

    def rows(self, kept: np.ndarray) -> Self:
        parts = {
            name: getattr(self, name)[kept] for name in ("person", "position", "arm", "values")
        }
        return replace(self, left=None if self.left is None else self.left[kept], **parts)

    def of_people(self, kept: np.ndarray) -> Self:
        """Only these people, numbered anew."""
        rows = self.rows(kept[self.person])
        return replace(rows, people=int(kept.sum()), person=(np.cumsum(kept) - 1)[rows.person])

    @cached_property
    def constructs(self) -> list[str]:
        return list(dict.fromkeys(self.questions["construct"]))

    def items(self, construct: str) -> np.ndarray:
        """A construct's answers, keyed so that more is more of it."""
        columns = (self.questions["construct"] == construct).to_numpy()
        questions, values = self.questions[columns], self.values[:, columns]
        return np.where(
            questions["reversed"], (questions["min"] + questions["max"]).to_numpy() - values, values
        )

    def scale(self, construct: str) -> tuple[float, float]:
        """The range of a score. Side by side it is centred: above 0 favours the right list."""
        first = self.questions[self.questions["construct"] == construct]
        low, high = map(float, (first if len(first) else self.questions)[["min", "max"]].iloc[0])
        return ((low - high) / 2, (high - low) / 2) if self.paired else (low, high)

    @cached_property
    def scores(self) -> dict[str, np.ndarray]:
        """The mean of a construct's answered items, if at least half were answered."""
        scores = {}
        for construct in self.constructs:
            items = self.items(construct)
            answered = (~np.isnan(items)).sum(axis=1)
            mean = np.nansum(items, axis=1) / np.maximum(answered, 1)
            lowest = self.questions.loc[self.questions["construct"] == construct, "min"].iloc[0]
            scores[construct] = np.where(
                2 * answered >= items.shape[1],
                mean - lowest + self.scale(construct)[0] if self.paired else mean,
                np.nan,
            )
        return scores | ({COMPOSITE: self.combined(scores)} if self.composite else {})

    def combined(self, scores: Mapping[str, np.ndarray]) -> np.ndarray:
        """A weighted mean on the first construct's scale.

        A negative weight turns its construct round.
        """
        total = np.zeros(len(self.person))
        for construct, weight in self.composite.items():
            low, high = self.scale(construct)
            share = (scores[construct] - low) / (high - low)
            total += abs(weight) * (share if weight > 0 else 1 - share)
        low, high = self.scale(self.constructs[0])
        return low + (high - low) * total / sum(map(abs, self.composite.values()))


def person_means(
    person: np.ndarray, column: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> np.ndarray:
    """Averages repeated ratings first, because the person is the unit. NaN where there is none."""
    there = ~np.isnan(values)
    cell = person[there].astype(np.int64) * shape[1] + column[there]
    counts = np.bincount(cell, minlength=shape[0] * shape[1]).astype(float)
    counts[counts == 0] = np.nan
    return (np.bincount(cell, values[there], shape[0] * shape[1]) / counts).reshape(shape)


def codes(values: pd.Series, categories: Sequence[str] | pd.Series) -> np.ndarray:
    found, distinct = pd.factorize(values)
    return pd.Index(categories).get_indexer(pd.Index(distinct, dtype="str"))[found]


def rate(
    responses: pd.DataFrame,
    questions: pd.DataFrame,
    participants: pd.Series,
    algorithms: Sequence[str],
    composite: Mapping[str, float],
) -> Ratings:
    paired, arms = "left" in responses, max(len(algorithms), 1)
    position = responses["position"].to_numpy(np.int64)
    slots = position.max(initial=0) + 1
    arm = codes(responses["right" if paired else "algorithm"], algorithms)
    left = codes(responses["left"], algorithms) if paired else 0
    key = (
        (codes(responses["participant"], participants) * slots + position) * arms + arm
    ) * arms + left
    row, keys = pd.factorize(key, sort=True)
    values = np.full((len(keys), len(questions)), np.nan, order="F")
    values[row, codes(responses["question"], questions["question"])] = responses["value"].to_numpy(
        float
    )
    return Ratings(
        algorithms=algorithms,
        questions=questions,
        people=len(participants),
        person=keys // (arms * arms * slots),
        position=keys // (arms * arms) % slots,
        arm=keys // arms % arms,
        left=keys % arms if paired else None,
        values=values,
        composite=composite,
    )
