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
    """The arrays have a row per person and list, or pair of lists, and are sorted by person."""

    algorithms: Sequence[str]
    questions: pd.DataFrame
    people: int  # with those who have no row
    person: np.ndarray
    position: np.ndarray  # 0 where unknown
    arm: np.ndarray  # an index into `algorithms`; side by side, that of the right list
    left: np.ndarray | None  # side by side, that of the left list
    values: np.ndarray  # as given, a column per question
    composite: Mapping[str, float]  # each construct's weight in the composite, if there is one
    groups: Sequence[Sequence[str]] = ()  # of algorithms; a person sees those of only one

    @property
    def paired(self) -> bool:
        """Whether the lists were shown side by side."""
        return self.left is not None

    @cached_property
    def within(self) -> bool:
        """Whether anyone rated more than one algorithm."""
        same_person = np.diff(self.person) == 0
        other_arm = np.diff(self.arm) != 0
        return bool((same_person & other_arm).any())

    @cached_property
    def group(self) -> np.ndarray:
        """The number of each algorithm's group."""
        numbers = {name: number for number, names in enumerate(self.groups) for name in names}
        return np.array([numbers.get(name, 0) for name in self.algorithms], dtype=int)

    @cached_property
    def condition(self) -> np.ndarray:
        """A number per algorithm or, side by side, per pair and way round."""
        if self.left is None:
            return self.arm
        return self.left * len(self.algorithms) + self.arm

    @cached_property
    def later_positions(self) -> np.ndarray:
        """The positions that occur, without the first."""
        return np.unique(self.position)[1:]

    @cached_property
    def constructs(self) -> list[str]:
        return list(dict.fromkeys(self.questions["construct"]))

    def of_rows(self, kept: np.ndarray) -> Self:
        """Only these rows. People keep their numbers."""
        return replace(
            self,
            person=self.person[kept],
            position=self.position[kept],
            arm=self.arm[kept],
            left=None if self.left is None else self.left[kept],
            values=self.values.T.compress(kept, axis=1).T,  # still a column at a time
        )

    def of_people(self, kept: np.ndarray) -> Self:
        """Only these people, numbered anew."""
        if kept.all():
            return self
        theirs = self.of_rows(kept[self.person])
        new_number = np.cumsum(kept) - 1
        return replace(theirs, people=int(kept.sum()), person=new_number[theirs.person])

    def by_person_and_algorithm(self, y: np.ndarray) -> np.ndarray:
        """Turn a value per row into a table with a row per person and a column per algorithm."""
        return person_means(self.person, self.arm, y, (self.people, len(self.algorithms)))

    def questions_of(self, construct: str) -> pd.DataFrame:
        return self.questions[self.questions["construct"] == construct]

    def items(self, construct: str) -> np.ndarray:
        """A construct's answers, keyed so that more is more of it: reversed, min + max - value."""
        return self.keyed_items[construct]

    @cached_property
    def keyed_items(self) -> dict[str, np.ndarray]:
        by_construct = {}
        for construct in self.constructs:
            is_item = (self.questions["construct"] == construct).to_numpy()
            questions = self.questions[is_item]
            values = np.asfortranarray(self.values[:, is_item])
            min_plus_max = (questions["min"] + questions["max"]).to_numpy()
            for column in np.flatnonzero(questions["reversed"]):
                values[:, column] = min_plus_max[column] - values[:, column]
            by_construct[construct] = values
        return by_construct

    def scale(self, construct: str) -> tuple[float, float]:
        """The range of a score. Side by side it is centred: above 0 favours the right list."""
        questions = self.questions_of(construct)
        if not len(questions):  # the composite, which takes the first construct's scale
            questions = self.questions
        low = float(questions["min"].iloc[0])
        high = float(questions["max"].iloc[0])
        if self.paired:
            return (low - high) / 2, (high - low) / 2
        return low, high

    @cached_property
    def scores(self) -> dict[str, np.ndarray]:
        """A score per row for each construct, and then for the composite if there is one."""
        scores = {construct: self.construct_score(construct) for construct in self.constructs}
        if self.composite:
            scores[COMPOSITE] = self.composite_score(scores)
        return scores

    def construct_score(self, construct: str) -> np.ndarray:
        """The mean of the answered items, if at least half were answered."""
        items = self.items(construct)
        answered = (~np.isnan(items)).sum(axis=1)
        mean = np.nansum(items, axis=1) / np.maximum(answered, 1)
        if self.paired:
            lowest_answer = self.questions_of(construct)["min"].iloc[0]
            lowest_score, _highest_score = self.scale(construct)
            mean = mean - lowest_answer + lowest_score
        at_least_half = 2 * answered >= items.shape[1]
        return np.where(at_least_half, mean, np.nan)

    def composite_score(self, scores: Mapping[str, np.ndarray]) -> np.ndarray:
        """A weighted mean of how far up its own scale each score is, on the first one's scale.

        A negative weight turns its construct round.
        """
        total = np.zeros(len(self.person))
        for construct, weight in self.composite.items():
            low, high = self.scale(construct)
            share = (scores[construct] - low) / (high - low)
            keyed = share if weight > 0 else 1 - share
            total += abs(weight) * keyed
        total_weight = sum(abs(weight) for weight in self.composite.values())
        low, high = self.scale(self.constructs[0])
        return low + (high - low) * total / total_weight


def person_means(
    person: np.ndarray, column: np.ndarray, values: np.ndarray, shape: tuple[int, int]
) -> np.ndarray:
    """A table of each person's mean value in each column; NaN where there is none.

    Repeated ratings are averaged before anything else, because the person is the unit.
    """
    people, columns = shape
    present = ~np.isnan(values)
    cell = person[present].astype(np.int64) * columns + column[present]
    totals = np.bincount(cell, values[present], minlength=people * columns)
    counts = np.bincount(cell, minlength=people * columns).astype(float)
    counts[counts == 0] = np.nan
    return (totals / counts).reshape(shape)


def codes(values: pd.Series, categories: Sequence[str] | pd.Series) -> np.ndarray:
    """Each value's index among the categories, or -1 if it is not one of them."""
    # There can be millions of values, so each distinct one is looked up only once.
    coded = values.astype("category").cat
    indices = pd.Index(categories).get_indexer(pd.Index(coded.categories, dtype="str"))
    return indices.astype(np.int32)[coded.codes.to_numpy()]


def starts_of_runs(table: pd.DataFrame) -> np.ndarray:
    """A flag on each row that differs from the one before."""
    starts = np.zeros(len(table), bool)
    starts[:1] = True
    for _name, column in table.items():
        starts[1:] |= np.asarray(column.array[1:] != column.array[:-1], dtype=bool)
    return starts


def ratings_from(
    responses: pd.DataFrame,
    questions: pd.DataFrame,
    participants: pd.Series,
    algorithms: Sequence[str],
    composite: Mapping[str, float],
    groups: Sequence[Sequence[str]] = (),
) -> Ratings:
    """Turn a row per answer into a row per person and list, with a column per question."""
    paired = "left" in responses
    # A list's answers mostly stand together, so only the first of each run of them is looked up.
    starts_run = starts_of_runs(responses.drop(columns=["question", "value"]))
    runs = responses[starts_run]
    position = runs["position"].to_numpy(np.int64)
    arm = codes(runs["right" if paired else "algorithm"], algorithms)
    left = codes(runs["left"], algorithms) if paired else 0

    # Person, position, arm and left become the digits of one number, which is quick to sort.
    arms = max(len(algorithms), 1)
    positions = position.max(initial=0) + 1
    key = codes(runs["participant"], participants).astype(np.int64) * positions + position
    key = (key * arms + arm) * arms + left
    keys, row_of_run = np.unique(key, return_inverse=True)
    row = np.repeat(row_of_run, np.diff(np.flatnonzero(starts_run), append=len(responses)))

    column = codes(responses["question"], questions["question"])
    values = np.full((len(keys), len(questions)), np.nan, order="F")
    values[row, column] = responses["value"].to_numpy()
    return Ratings(
        algorithms=algorithms,
        questions=questions,
        people=len(participants),
        person=keys // (arms * arms * positions),
        position=keys // (arms * arms) % positions,
        arm=keys // arms % arms,
        left=keys % arms if paired else None,
        values=values,
        composite=composite,
        groups=groups,
    )
