"""The categories that respondents are weighted to, with those of too few respondents merged."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import Message, gettext_noop
from panels.bands import NOT_GIVEN
from panels.sampling import in_order, numeric_order

FEWEST_RESPONDENTS = 3
LARGE_SHARE = 0.1


class Stop(Refusal):
    """The answers cannot be weighted or compared as asked. Nothing falls back silently."""

    def __init__(self, text: str, **values: object) -> None:
        self.message = Message(text, values)
        super().__init__(str(self.message))


@dataclass
class Margin:
    name: str
    labels: list[str]  # merged categories are joined with " + "
    codes: np.ndarray  # each respondent's category
    totals: np.ndarray
    merged: list[str]
    scarce: dict[
        str, float
    ]  # large categories with too few respondents, and their shares of the population


@dataclass(eq=False)
class Category:
    names: list[str]  # more than one once it is merged
    population: float
    respondents: np.ndarray  # in each group that is weighted on its own

    @property
    def label(self) -> str:
        return " + ".join(self.names)

    @property
    def fewest(self) -> int:
        return int(self.respondents.min())

    @property
    def log_weight(self) -> float:
        """With no respondent, the weight that the first would get."""
        return float(np.log(self.population / max(self.respondents.sum(), 1)))

    def __add__(self, other: "Category") -> "Category":
        return Category(
            self.names + other.names,
            self.population + other.population,
            self.respondents + other.respondents,
        )


def partner_of(small: Category, categories: list[Category], ordered: bool) -> Category:
    """The one of most similar weight, so that nobody comes to stand for many more people than
    before.
    """
    candidates = [category for category in categories if category is not small]
    if ordered and small.names != [NOT_GIVEN]:
        place = categories.index(small)
        neighbours = categories[max(place - 1, 0) : place] + categories[place + 1 : place + 2]
        candidates = [
            category for category in neighbours if category.names != [NOT_GIVEN]
        ] or candidates
    return min(candidates, key=lambda category: abs(category.log_weight - small.log_weight))


def merge_small(categories: list[Category], ordered: bool) -> list[Category]:
    categories = list(categories)
    while len(categories) > 1:
        small = min(categories, key=lambda category: (category.fewest, category.population))
        if small.fewest >= FEWEST_RESPONDENTS:
            break
        partner = partner_of(small, categories, ordered)
        first, second = sorted([small, partner], key=categories.index)
        categories[categories.index(partner)] = first + second
        categories.remove(small)
    return categories


def category_name(value: str) -> str:
    return NOT_GIVEN if value.casefold() in {"", NOT_GIVEN} else value


def by_category_name(population: Mapping[str, float]) -> dict[str, float]:
    counts: dict[str, float] = defaultdict(float)
    for category, count in population.items():
        counts[category_name(category)] += count
    return {name: count for name, count in counts.items() if count > 0}


def with_sample_share(counts: Mapping[str, float], share: float) -> dict[str, float]:
    """For an outside table, which cannot know how many people give no value."""
    given = {name: count * (1 - share) for name, count in counts.items() if share < 1}
    return given | {NOT_GIVEN: sum(counts.values()) * share}


def respondents_by_group(codes: np.ndarray, categories: int, group: np.ndarray) -> np.ndarray:
    """A row per category.

    A group that is too small for any category has no column, or it would merge them all.
    """
    groups = group.max() + 1
    table = np.bincount(codes * groups + group, minlength=categories * groups).reshape(
        categories, groups
    )
    large_enough = table.sum(axis=0) >= FEWEST_RESPONDENTS
    return table[:, large_enough] if large_enough.any() else table


def make_margin(
    name: str,
    values: pd.Series,
    population: Mapping[str, float] | None,
    base: np.ndarray,
    group: np.ndarray,
) -> Margin:
    """`base` holds the weights so far. Every group gets the same merges."""
    if not population:
        raise Stop(
            gettext_noop("The population table has no counts for “%(variable)s”."), variable=name
        )
    counts = by_category_name(population)
    answer, distinct = pd.factorize(values)
    answers = [category_name(value) for value in distinct.tolist()]
    if unknown := [
        category for category in answers if category not in counts and category != NOT_GIVEN
    ]:
        text = gettext_noop(
            "Respondents have “%(category)s” as “%(variable)s”, which is not in the population "
            "table."
        )
        raise Stop(text, category=some(unknown), variable=name)
    if NOT_GIVEN in answers and NOT_GIVEN not in counts:
        lacks_value = (np.array(answers) == NOT_GIVEN)[answer]
        counts = with_sample_share(counts, base[lacks_value].sum() / base.sum())

    given = counts.keys() - {NOT_GIVEN}
    names = in_order(given) + ([NOT_GIVEN] if NOT_GIVEN in counts else [])
    codes = np.array([names.index(category) for category in answers])[answer]
    respondents = respondents_by_group(codes, len(names), group)
    single = [
        Category([category], counts[category], row)
        for category, row in zip(names, respondents, strict=True)
    ]
    merged = merge_small(single, ordered=numeric_order(given) is not None)
    place = {category: index for index, joined in enumerate(merged) for category in joined.names}
    total = sum(counts.values())
    return Margin(
        name=name,
        labels=[category.label for category in merged],
        codes=np.array([place[category] for category in names])[codes],
        totals=np.array([category.population for category in merged], dtype=float),
        merged=[category.label for category in merged if len(category.names) > 1],
        scarce={
            category.label: category.population / total
            for category in single
            if category.fewest < FEWEST_RESPONDENTS and category.population > LARGE_SHARE * total
        },
    )
