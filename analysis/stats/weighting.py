"""Design weights, raking and importance, in that order.

Between subjects, the first two run in each arm on its own. Importance comes last, because raking
would undo it.

The notation is that of docs/method.md. For person i:

    Symbol     In Weights  Meaning
    ---------  ----------  -------------------------------------------------------------------
    w_i        w           the design weight, raked: how many of the population i stands for
    m_i        m           importance; 1 unless the study names a column
    a_i        a           w_i m_i, the weight that every estimate uses
    x_i                    the dummies of i's categories, crossed with the group; X stacks them
    q_i        bases       x_i in a basis Q with Q'WQ = I, where W = diag(w)
    g_i        leverage    w_i x_i' (X'WX)^- x_i = w_i q_i' q_i: how far i alone sets w_i
    pull_i     pull        w_i / (1 - g_i)
    x_i' B     fitted      the fit at i of the w-weighted regression of some values v on X
    drop(v)_i  drop        pull_i (v_i - x_i' B)

drop(v)_i is how far the total sum(w v) falls when i is deleted and the others are calibrated
again, linearly (Deville and Särndal, 1992). They make up for whatever the categories predict of
v_i, so only the residual is lost; 1 - g_i turns it into the residual of a regression without i.

People who share their group and all their categories form a cell. They share x_i too, so the
regression on X needs only a row per cell.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.stats.calibration import Unrakable, calibrate
from analysis.stats.descriptives import kish
from analysis.stats.margins import Margin, make_margin
from analysis.stats.thresholds import enough_for_interval
from blindtaste.core.i18n.translation import gettext_noop

MOST_LEVERAGE = 0.99
# Below either, raking each arm often fails for want of people, not because the margins are wrong.
SMALL_STUDY = 120
SMALL_ARM = 30

Population = Mapping[str, Mapping[str, float]]  # variable -> category -> count


@dataclass
class Weights:
    """The respondents' weights, and what deleting one respondent does to a weighted total."""

    w: np.ndarray
    m: np.ndarray
    group: np.ndarray  # per person; each group is calibrated on its own
    cell: np.ndarray  # per person, numbered group by group
    bases: list[np.ndarray]  # each group's Q, with a row per cell
    margins: list[Margin]  # the strata come first
    raking_dropped: bool = False

    @cached_property
    def a(self) -> np.ndarray:
        return self.w * self.m

    @property
    def n_eff(self) -> float:
        """Kish's effective n, summed over the groups.

        A small arm's weights are larger, which costs the other arms nothing.
        """
        return sum(kish(self.a[members]) for members in members_of(self.group))

    @property
    def design_effect(self) -> float:
        """Kish's: n / n_eff."""
        return len(self.a) / self.n_eff

    @cached_property
    def leverage(self) -> np.ndarray:
        squared_length = np.concatenate([(basis**2).sum(axis=1) for basis in self.bases])
        return self.w * squared_length[self.cell]

    @cached_property
    def pull(self) -> np.ndarray:
        # The floor only serves someone who is alone in a group: `weigh` refuses anyone else.
        return self.w / np.maximum(1 - self.leverage, 1 - MOST_LEVERAGE)

    @cached_property
    def totals_by_cell(self) -> sparse.csc_array:
        """The matrix that turns a row per person into each cell's w-weighted total."""
        people = len(self.w)
        cells = self.cell.max() + 1
        # Column i has a single entry: w_i, in the row of i's cell.
        column_starts = np.arange(people + 1)
        return sparse.csc_array((self.w, self.cell, column_starts), shape=(cells, people))

    def fitted(self, cell_totals: np.ndarray) -> np.ndarray:
        """x'B for each cell, from the cells' totals of w v: XB = Q Q'Wv, group by group."""
        group_ends = np.cumsum([len(basis) for basis in self.bases])
        totals_by_group = np.split(cell_totals, group_ends[:-1])
        fits = [
            basis @ (basis.T @ totals)
            for basis, totals in zip(self.bases, totals_by_group, strict=True)
        ]
        return np.vstack(fits)

    def drop(self, values: np.ndarray) -> np.ndarray:
        """drop(v) for each column v of `values`, which has a row per person."""
        fitted = self.fitted(self.totals_by_cell @ values)
        return self.pull[:, None] * (values - fitted[self.cell])


def members_of(group: np.ndarray) -> Iterator[np.ndarray]:
    """The indices of each group's people."""
    for number in range(group.max() + 1):
        yield np.flatnonzero(group == number)


def weigh(
    people: pd.DataFrame,
    population: Population,
    strata: str | None = None,
    rake: Sequence[str] = (),
    importance: np.ndarray | None = None,
    groups: np.ndarray | None = None,
) -> Weights:
    """Weight the respondents, or each of their `groups`, to the whole population.

    `people` has a row per respondent and text categories, with "" for no value.
    """
    group = np.zeros(len(people), dtype=np.int64)
    if groups is not None and (strata or rake):
        group, _labels = pd.factorize(groups, sort=True)

    w = np.ones(len(people))
    margins = []
    variables = [strata, *rake] if strata else rake
    for name in dict.fromkeys(variables):
        margin = make_margin(name, people[name], population.get(name), w, group)
        margins.append(margin)
        if name == strata:
            w = design_weights(margin, group)

    cell = np.zeros(len(people), dtype=np.int64)
    bases = []
    cells_so_far = 0
    for members in members_of(group):
        calibration = calibrate(margins, members, w[members], raking=bool(rake))
        w[members] = calibration.w
        cell[members] = cells_so_far + calibration.cell
        bases.append(calibration.basis)
        cells_so_far += len(calibration.basis)

    m = np.ones(len(people)) if importance is None else importance
    weights = Weights(w, m, group, cell, bases, margins)
    refuse_lone_deciders(weights)
    return weights


def design_weights(strata: Margin, group: np.ndarray) -> np.ndarray:
    """N_h / n_h: the size of the person's stratum over its respondents in the person's group."""
    stratum_in_group = group * len(strata.labels) + strata.codes
    respondents = np.bincount(stratum_in_group)
    return strata.totals[strata.codes] / respondents[stratum_in_group]


def refuse_lone_deciders(weights: Weights) -> None:
    """Stop if, without one person, the rest of the group could not meet the margins."""
    has_company = np.bincount(weights.group)[weights.group] > 1
    leverage = np.where(has_company, weights.leverage, 0)
    if leverage.max() <= MOST_LEVERAGE:
        return
    decider = int(leverage.argmax())
    same_group = weights.group == weights.group[decider]

    def share_of_category(margin: Margin) -> float:
        same_category = margin.codes == margin.codes[decider]
        return weights.w[decider] / weights.w[same_category & same_group].sum()

    most_decided = max(weights.margins, key=share_of_category)
    text = gettext_noop(
        "One respondent alone decides the weights for “%(variable)s”. Use fewer or wider "
        "categories."
    )
    raise Unrakable(text, variable=most_decided.name)


def weigh_each_arm(
    people: pd.DataFrame,
    population: Population,
    strata: str | None,
    rake: Sequence[str],
    importance: np.ndarray | None,
    arm: np.ndarray,
) -> Weights:
    """Weight each arm on its own, because arms lose different kinds of people.

    In a small study the strata alone serve, if raking fails or would cost an arm its interval.
    """
    _arms, sizes = np.unique(arm, return_counts=True)
    is_small = len(people) < SMALL_STUDY or sizes.min() < SMALL_ARM
    may_drop_raking = bool(rake) and is_small and len(sizes) > 1
    if not may_drop_raking:
        return weigh(people, population, strata, rake, importance, arm)

    unraked = weigh(people, population, strata, (), importance, arm)
    strata_alone = replace(unraked, raking_dropped=True)
    try:
        raked = weigh(people, population, strata, rake, importance, arm)
    except Unrakable:
        # This stops the analysis if not even all arms together can meet the margins.
        weigh(people, population, strata, rake)
        return strata_alone
    if arms_with_interval(raked, arm) < arms_with_interval(strata_alone, arm):
        return strata_alone
    return raked


def arms_with_interval(weights: Weights, arm: np.ndarray) -> int:
    return sum(enough_for_interval(kish(weights.a[members])) for members in members_of(arm))
