"""The categories that respondents are weighted to, with those of too few respondents merged."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from blindtaste.core.errors import Refusal, some
from blindtaste.core.i18n.translation import Message, gettext_noop
from panels.bands import NOT_GIVEN
from panels.sampling import in_order, numeric_order

FEWEST_RESPONDENTS = 3
LARGE_SHARE = 0.1  # of the population


class Stop(Refusal):
    """The answers cannot be weighted or compared as asked. Nothing falls back silently."""

    def __init__(self, text: str, **values: object) -> None:
        self.message = Message(text, values)
        super().__init__(str(self.message))


@dataclass
class Margin:
    """One variable that the respondents are weighted to, after merging."""

    name: str
    labels: list[str]  # merged categories are joined with " + "
    codes: np.ndarray  # each respondent's category, as an index into `labels`
    totals: np.ndarray  # each category's count in the population
    merged: list[str]  # the labels that came of a merge
    # Large categories with too few respondents, and their shares of the population.
    scarce: dict[str, float]


@dataclass(eq=False)
class Category:
    names: list[str]  # more than one once it is merged
    population: float
    respondents: np.ndarray  # in each group that is weighted on its own

    @property
    def label(self) -> str:
        return " + ".join(self.names)

    @property
    def fewest_respondents(self) -> int:
        return int(self.respondents.min())

    @property
    def is_small(self) -> bool:
        return self.fewest_respondents < FEWEST_RESPONDENTS

    @property
    def is_not_given(self) -> bool:
        return self.names == [NOT_GIVEN]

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


def make_margin(
    name: str,
    values: pd.Series,
    population: Mapping[str, float] | None,
    weights_so_far: np.ndarray,
    group: np.ndarray,
) -> Margin:
    """Match the respondents' `values` to the population. Every group gets the same merges."""
    if not population:
        text = gettext_noop("The population table has no counts for “%(variable)s”.")
        raise Stop(text, variable=name)
    counts = by_category_name(population)

    value_codes, distinct_values = pd.factorize(values)
    seen = [category_name(value) for value in distinct_values.tolist()]
    require_known(name, seen, counts)
    if NOT_GIVEN in seen and NOT_GIVEN not in counts:
        lacks_value = (np.array(seen) == NOT_GIVEN)[value_codes]
        sample_share = weights_so_far[lacks_value].sum() / weights_so_far.sum()
        counts = with_not_given(counts, sample_share)

    real_names = counts.keys() - {NOT_GIVEN}
    names = in_order(real_names)
    if NOT_GIVEN in counts:
        names = [*names, NOT_GIVEN]
    codes = np.array([names.index(category) for category in seen])[value_codes]
    respondents = respondents_by_group(codes, len(names), group)
    unmerged = [
        Category([category], counts[category], in_groups)
        for category, in_groups in zip(names, respondents, strict=True)
    ]
    categories = merge_small(unmerged, ordered=numeric_order(real_names) is not None)
    return Margin(
        name=name,
        labels=[category.label for category in categories],
        codes=places_after_merging(names, categories)[codes],
        totals=np.array([category.population for category in categories], dtype=float),
        merged=[category.label for category in categories if len(category.names) > 1],
        scarce=scarce_shares(unmerged, sum(counts.values())),
    )


def category_name(value: str) -> str:
    return NOT_GIVEN if value.casefold() in {"", NOT_GIVEN} else value


def by_category_name(population: Mapping[str, float]) -> dict[str, float]:
    """Add up the spellings of "not given", and leave out the categories that hold nobody."""
    counts: dict[str, float] = defaultdict(float)
    for category, count in population.items():
        counts[category_name(category)] += count
    return {name: count for name, count in counts.items() if count > 0}


def require_known(variable: str, seen: Sequence[str], counts: Mapping[str, float]) -> None:
    unknown = [category for category in seen if category not in counts and category != NOT_GIVEN]
    if unknown:
        text = gettext_noop(
            "Respondents have “%(category)s” as “%(variable)s”, which is not in the population "
            "table."
        )
        raise Stop(text, category=some(unknown), variable=variable)


def with_not_given(counts: Mapping[str, float], share: float) -> dict[str, float]:
    """Make room in an outside table, which cannot know how many people give no value."""
    not_given = {NOT_GIVEN: sum(counts.values()) * share}
    if share < 1:
        shrunk = {name: count * (1 - share) for name, count in counts.items()}
        return shrunk | not_given
    return not_given


def respondents_by_group(codes: np.ndarray, categories: int, group: np.ndarray) -> np.ndarray:
    """Count the respondents, in a row per category and a column per group.

    A group that is too small for any category has no column, or it would merge them all.
    """
    groups = group.max() + 1
    counts = np.bincount(codes * groups + group, minlength=categories * groups)
    table = counts.reshape(categories, groups)
    large_enough = table.sum(axis=0) >= FEWEST_RESPONDENTS
    return table[:, large_enough] if large_enough.any() else table


def merge_small(categories: list[Category], ordered: bool) -> list[Category]:
    """Merge the smallest category into another, until none is small or only one is left."""
    categories = list(categories)
    while len(categories) > 1:
        smallest = min(categories, key=lambda each: (each.fewest_respondents, each.population))
        if not smallest.is_small:
            break
        partner = partner_of(smallest, categories, ordered)
        first, second = sorted([smallest, partner], key=categories.index)
        categories[categories.index(partner)] = first + second
        categories.remove(smallest)
    return categories


def partner_of(small: Category, categories: list[Category], ordered: bool) -> Category:
    """The category of most similar weight, among the neighbours if there is an order.

    That way nobody comes to stand for many more people than before.
    """
    candidates = [category for category in categories if category is not small]
    if ordered and not small.is_not_given:
        candidates = neighbours_of(small, categories) or candidates
    return min(candidates, key=lambda category: abs(category.log_weight - small.log_weight))


def neighbours_of(category: Category, categories: list[Category]) -> list[Category]:
    """The category of people with no value stands last, but is nobody's neighbour."""
    place = categories.index(category)
    adjacent = [other for index, other in enumerate(categories) if abs(index - place) == 1]
    return [other for other in adjacent if not other.is_not_given]


def places_after_merging(names: Sequence[str], merged: Sequence[Category]) -> np.ndarray:
    """For each name, the index of the category that holds it."""
    place_of = {name: place for place, category in enumerate(merged) for name in category.names}
    return np.array([place_of[name] for name in names])


def scarce_shares(categories: Sequence[Category], population: float) -> dict[str, float]:
    return {
        category.label: category.population / population
        for category in categories
        if category.is_small and category.population > LARGE_SHARE * population
    }
