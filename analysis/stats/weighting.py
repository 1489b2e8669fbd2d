"""Design weights, raking and importance, in that order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from blindtaste.core.errors import Refusal, some
from blindtaste.core.translation import Message, gettext_noop
from panels.bands import NOT_GIVEN
from panels.sampling import in_order, numeric_order

FEWEST_RESPONDENTS = 3
MOST_LEVERAGE = 0.99
RAKING_ROUNDS = 5000
RAKING_TOLERANCE = 1e-12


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


def kish(weights: np.ndarray) -> float:
    squares = float(weights @ weights)
    return float(weights.sum()) ** 2 / squares if squares else 0.0


def merged_groups(counts: Mapping[str, float], respondents: Mapping[str, int]) -> list[list[str]]:
    """Joins each category of fewer than three respondents with the smallest other, or its smaller neighbour."""
    given = [category for category in counts if category != NOT_GIVEN]
    ordered = numeric_order(given) is not None
    groups = [[category] for category in [*in_order(given), *([NOT_GIVEN] if NOT_GIVEN in counts else [])]]

    def size(index: int) -> tuple[int, float]:
        return sum(respondents.get(c, 0) for c in groups[index]), sum(counts[c] for c in groups[index])

    while len(groups) > 1 and size(small := min(range(len(groups)), key=size))[0] < FEWEST_RESPONDENTS:
        others = [index for index in range(len(groups)) if index != small]
        if ordered and groups[small] != [NOT_GIVEN]:
            others = [i for i in others if abs(i - small) == 1 and groups[i] != [NOT_GIVEN]] or others
        other = min(others, key=size)
        groups[other] = groups[other] + groups[small] if other < small else groups[small] + groups[other]
        del groups[small]
    return groups


def make_margin(name: str, values: pd.Series, population: Mapping[str, float] | None, base: np.ndarray) -> Margin:
    if not population:
        raise Stop(gettext_noop("The population table has no counts for “%(variable)s”."), variable=name)
    codes, found = pd.factorize(values)
    categories = [category or NOT_GIVEN for category in found.tolist()]
    counts = {category: count for category, count in population.items() if count > 0}
    if unknown := [category for category in categories if category not in counts and category != NOT_GIVEN]:
        text = gettext_noop("Respondents have “%(category)s” as “%(variable)s”, which is not in the population table.")
        raise Stop(text, category=some(unknown), variable=name)
    if NOT_GIVEN in categories and NOT_GIVEN not in counts:
        share = base[np.array(categories)[codes] == NOT_GIVEN].sum() / base.sum()
        total = sum(counts.values())
        counts = {category: count * (1 - share) for category, count in counts.items()} | {NOT_GIVEN: total * share}
    respondents = pd.Series(np.bincount(codes)).groupby(np.array(categories)).sum().to_dict()
    groups = merged_groups(counts, respondents)
    group_of = {category: index for index, group in enumerate(groups) for category in group}
    return Margin(
        name=name,
        labels=[" + ".join(group) for group in groups],
        codes=np.array([group_of[category] for category in categories])[codes],
        totals=np.array([sum(counts[category] for category in group) for group in groups], dtype=float),
        merged=[" + ".join(group) for group in groups if len(group) > 1],
    )


def raking_factors(margins: Sequence[Margin], categories: Sequence[np.ndarray], start: np.ndarray) -> np.ndarray:
    """Iterative proportional fitting on the cells of the margins. Every margin is scaled to the first one's total."""
    targets = [margin.totals * margins[0].totals.sum() / margin.totals.sum() for margin in margins]
    weights = start.copy()
    for _round in range(RAKING_ROUNDS):
        errors = []
        for category, target in zip(categories, targets, strict=True):
            ratio = target / np.maximum(np.bincount(category, weights), 1e-200)
            weights *= ratio[category]
            errors.append(np.abs(ratio - 1).max())
        if max(errors) < RAKING_TOLERANCE:
            return weights / start
    text = gettext_noop(
        "Raking does not converge on “%(variable)s”: its counts cannot be met together with the others."
    )
    raise Stop(text, variable=margins[int(np.argmax(errors))].name)


@dataclass
class Weights:
    """People who share all their categories form a cell. The regression on the margins needs only the cells."""

    w: np.ndarray
    m: np.ndarray  # importance
    cell: np.ndarray
    dummies: np.ndarray  # a row per cell
    margins: list[Margin] = field(default_factory=list)

    @cached_property
    def a(self) -> np.ndarray:
        return self.w * self.m

    @cached_property
    def totals_by_cell(self) -> sparse.csc_array:
        """Times a row per person, gives each cell's weighted total."""
        return sparse.csc_array((self.w, self.cell, np.arange(len(self.w) + 1)), shape=(len(self.dummies), len(self.w)))

    @cached_property
    def basis(self) -> np.ndarray:
        root = np.sqrt(np.bincount(self.cell, self.w))[:, None]
        return linalg.orth(root * self.dummies) / root

    @cached_property
    def leverage(self) -> np.ndarray:
        return self.w * (self.basis**2).sum(axis=1)[self.cell]

    @cached_property
    def pull(self) -> np.ndarray:
        return self.w / np.maximum(1 - self.leverage, 1 - MOST_LEVERAGE)  # the floor only serves a lone respondent

    def fitted(self, cell_totals: np.ndarray) -> np.ndarray:
        return self.basis @ (self.basis.T @ cell_totals)

    def drop(self, values: np.ndarray) -> np.ndarray:
        """How far each column's weighted total falls when a person is deleted and the rest are recalibrated."""
        return self.pull[:, None] * (values - self.fitted(self.totals_by_cell @ values)[self.cell])


def weigh(
    people: pd.DataFrame,
    population: Mapping[str, Mapping[str, float]],
    strata: str | None = None,
    rake: Sequence[str] = (),
    importance: np.ndarray | None = None,
) -> Weights:
    """`people` has a row per respondent and text categories, with "" for no value."""
    w, margins = np.ones(len(people)), []
    m = np.ones(len(people)) if importance is None else importance
    for name in dict.fromkeys([*([strata] if strata else []), *rake]):
        margins.append(make_margin(name, people[name], population.get(name), w))
        if name == strata:
            w = (margins[0].totals / np.bincount(margins[0].codes))[margins[0].codes]
    cell = np.zeros(len(people), dtype=np.int64)
    for margin in margins:
        cell = pd.factorize(cell * len(margin.labels) + margin.codes)[0]
    first = np.unique(cell, return_index=True)[1]
    categories = [margin.codes[first] for margin in margins]
    if rake:
        w = w * raking_factors(margins, categories, np.bincount(cell, w))[cell]
    dummies = [np.eye(len(margin.labels))[category] for margin, category in zip(margins, categories, strict=True)]
    weights = Weights(w, m, cell, np.hstack([np.ones((len(first), 1)), *dummies]), margins)
    if len(people) > 1 and weights.leverage.max() > MOST_LEVERAGE:
        person = int(weights.leverage.argmax())
        margin = max(margins, key=lambda margin: w[person] / w[margin.codes == margin.codes[person]].sum())
        text = gettext_noop(
            "One respondent alone decides the weights for “%(variable)s”. Use fewer or wider categories."
        )
        raise Stop(text, variable=margin.name)
    return weights
