"""Design weights, raking and importance, in that order.

Between subjects, the first two run in each arm on its own.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from analysis.stats.margins import FEWEST_RESPONDENTS, Margin, Stop, make_margin
from blindtaste.core.i18n.translation import gettext_noop

MOST_LEVERAGE = 0.99
RAKING_ROUNDS = 5000
RAKING_TOLERANCE = 1e-12
FEWEST_EFFECTIVE = 5
# Below either, raking each arm often fails for want of people, not because the margins are wrong.
SMALL_STUDY, SMALL_ARM = 120, 30

Population = Mapping[str, Mapping[str, float]]  # variable -> category -> count


class Unrakable(Stop):
    """These respondents cannot meet the margins, though the tables fit each other."""


def kish(weights: np.ndarray) -> float:
    squares = float(weights @ weights)
    return float(weights.sum()) ** 2 / squares if squares else 0.0


def raking_factors(
    margins: Sequence[Margin], categories: Sequence[np.ndarray], start: np.ndarray
) -> np.ndarray:
    """Iterative proportional fitting on the cells of the margins.

    Every margin is scaled to the first one's total.
    """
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
        "Raking does not converge on “%(variable)s”: its counts cannot be met together with the "
        "others."
    )
    raise Unrakable(text, variable=margins[int(np.argmax(errors))].name)


@dataclass
class Weights:
    """People who share their group and all their categories form a cell.

    The regression on the margins needs only cells.
    """

    w: np.ndarray  # calibrated to the population
    m: np.ndarray  # importance
    group: np.ndarray  # each group is calibrated on its own
    cell: np.ndarray  # numbered group by group
    bases: list[np.ndarray]  # per group, a row per cell: its dummies, made orthonormal under w
    margins: list[Margin]
    raking_dropped: bool = False

    @cached_property
    def a(self) -> np.ndarray:
        return self.w * self.m

    @property
    def n_eff(self) -> float:
        """Summed over the groups: a small arm's weights are larger, which costs the other arms
        nothing.
        """
        return sum(kish(self.a[members]) for members in members_of(self.group))

    @cached_property
    def totals_by_cell(self) -> sparse.csc_array:
        """Times a row per person, gives each cell's weighted total."""
        shape = (self.cell.max() + 1, len(self.w))
        return sparse.csc_array((self.w, self.cell, np.arange(len(self.w) + 1)), shape=shape)

    @cached_property
    def leverage(self) -> np.ndarray:
        per_cell = np.concatenate([(basis**2).sum(axis=1) for basis in self.bases])
        return self.w * per_cell[self.cell]

    @cached_property
    def pull(self) -> np.ndarray:
        return self.w / np.maximum(
            1 - self.leverage, 1 - MOST_LEVERAGE
        )  # the floor only serves a lone respondent

    def fitted(self, cell_totals: np.ndarray) -> np.ndarray:
        starts = np.cumsum([len(basis) for basis in self.bases])[:-1]
        parts = zip(self.bases, np.split(cell_totals, starts), strict=True)
        return np.vstack([basis @ (basis.T @ totals) for basis, totals in parts])

    def drop(self, values: np.ndarray) -> np.ndarray:
        """How far each column's weighted total falls when a person is deleted and the rest are
        recalibrated.
        """
        return self.pull[:, None] * (values - self.fitted(self.totals_by_cell @ values)[self.cell])


def members_of(group: np.ndarray) -> Iterator[np.ndarray]:
    return (np.flatnonzero(group == number) for number in range(group.max() + 1))


def design_weights(strata: Margin, group: np.ndarray) -> np.ndarray:
    """The stratum's size over its respondents in the person's group."""
    cell = group * len(strata.labels) + strata.codes
    return strata.totals[strata.codes] / np.bincount(cell)[cell]


def calibrate(
    margins: list[Margin], members: np.ndarray, start: np.ndarray, raking: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One group's weights, cells and basis."""
    if (
        margins and len(members) < FEWEST_RESPONDENTS
    ):  # too few to fill the categories, or to get an interval
        return calibrate(
            [], members, np.full(len(members), margins[0].totals.sum() / len(members)), raking=False
        )
    cell = np.zeros(len(members), dtype=np.int64)
    for margin in margins:
        cell = pd.factorize(cell * len(margin.labels) + margin.codes[members])[0]
    one_per_cell = members[np.unique(cell, return_index=True)[1]]
    categories = [margin.codes[one_per_cell] for margin in margins]
    w = (
        start * raking_factors(margins, categories, np.bincount(cell, start))[cell]
        if raking
        else start
    )
    dummies = [
        np.eye(len(margin.labels))[category]
        for margin, category in zip(margins, categories, strict=True)
    ]
    root = np.sqrt(np.bincount(cell, w))[:, None]
    basis = linalg.orth(np.hstack([np.ones_like(root), *dummies]) * root) / root
    return w, cell, basis


def refuse_lone_deciders(weights: Weights) -> None:
    has_company = np.bincount(weights.group)[weights.group] > 1
    leverage = np.where(has_company, weights.leverage, 0)
    if leverage.max() <= MOST_LEVERAGE:
        return
    person = int(leverage.argmax())

    def share_of_category(margin: Margin) -> float:
        alike = (margin.codes == margin.codes[person]) & (weights.group == weights.group[person])
        return weights.w[person] / weights.w[alike].sum()

    text = gettext_noop(
        "One respondent alone decides the weights for “%(variable)s”. Use fewer or wider "
        "categories."
    )
    raise Unrakable(text, variable=max(weights.margins, key=share_of_category).name)


def weigh(
    people: pd.DataFrame,
    population: Population,
    strata: str | None = None,
    rake: Sequence[str] = (),
    importance: np.ndarray | None = None,
    groups: np.ndarray | None = None,
) -> Weights:
    """`people` has a row per respondent and text categories, with "" for no value.

    Each of the `groups` is weighted to the whole population.
    """
    group = np.zeros(len(people), dtype=np.int64)
    if groups is not None and (strata or rake):
        group = pd.factorize(groups, sort=True)[0]
    w = np.ones(len(people))
    margins = []
    for name in dict.fromkeys([*([strata] if strata else []), *rake]):
        margins.append(make_margin(name, people[name], population.get(name), w, group))
        if name == strata:
            w = design_weights(margins[0], group)
    cell = np.zeros(len(people), dtype=np.int64)
    bases: list[np.ndarray] = []
    for members in members_of(group):
        w[members], own_cell, basis = calibrate(margins, members, w[members], raking=bool(rake))
        cell[members] = own_cell + sum(map(len, bases))
        bases.append(basis)
    m = np.ones(len(people)) if importance is None else importance
    weights = Weights(w, m, group, cell, bases, margins)
    refuse_lone_deciders(weights)
    return weights


def weigh_each_arm(
    people: pd.DataFrame,
    population: Population,
    strata: str | None,
    rake: Sequence[str],
    importance: np.ndarray | None,
    arm: np.ndarray,
) -> Weights:
    """Arms lose different kinds of people.

    Where a small study's arms cannot all be raked, the strata alone serve.
    """
    sizes = np.unique(arm, return_counts=True)[1]
    is_small = len(people) < SMALL_STUDY or sizes.min() < SMALL_ARM
    if not (rake and is_small and len(sizes) > 1):
        return weigh(people, population, strata, rake, importance, arm)
    strata_alone = replace(
        weigh(people, population, strata, (), importance, arm), raking_dropped=True
    )
    try:
        raked = weigh(people, population, strata, rake, importance, arm)
    except Unrakable:
        weigh(
            people, population, strata, rake
        )  # stops if not even all arms together can meet the margins
        return strata_alone
    return (
        raked
        if arms_with_interval(raked, arm) >= arms_with_interval(strata_alone, arm)
        else strata_alone
    )


def arms_with_interval(weights: Weights, arm: np.ndarray) -> int:
    return sum(kish(weights.a[members]) >= FEWEST_EFFECTIVE - 1e-9 for members in members_of(arm))
