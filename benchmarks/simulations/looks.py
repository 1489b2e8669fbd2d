"""Studies of two algorithms that are looked at after every five people.

Two leave the least slack in any correction.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import optimize

from analysis.stats import boundary, designs
from analysis.stats.comparisons import differences_of
from analysis.stats.margins import Stop
from analysis.stats.power import Plan
from analysis.stats.scored import Scored
from analysis.stats.scoring import Ratings
from analysis.stats.weighting import Population, Weights, weigh
from benchmarks.simulations.answers import (
    BETWEEN,
    DESIGNS,
    LIKING_SD,
    SIDE_BY_SIDE,
    SIZES,
    WITHIN,
    compared,
    graded,
    ratings_of,
    weighting_name,
    weights_of,
)
from panels.sampling import category_counts

PANEL = 200_000
ALGORITHMS = ["a", "b"]
PEOPLE_PER_LOOK = 5
PLANNED_EFFECT = 0.3
STARTS_PER_COMPLETION = 12  # more than enough, however many drop out
AGREEING_CUTS = [-1.5, -0.8, 0, 1.1]  # they skew the answers towards the top

STRATUM_SHARES = [0.55, 0.3, 0.15]
OLD_SHARE = 0.4
NO_AGE_SHARE = 0.38
LIKING_PER_STEP = 0.4  # for each stratum up, and for being old
LEAD_OF_B_WITH_NO_AGE = 0.8

# The chance of completing, and the factors that lower it where the case has weights.
COMPLETION = 0.9
COMPLETION_BY_STRATUM = np.array([0.4, 0.7, 1])
COMPLETION_WITH_NO_AGE = 0.35
# Where arms lose different people, these lower it further in the first arm.
KEPT_OF_FIRST_STRATUM = 0.45
KEPT_OF_YOUNG = 0.6

EVEN = "even drop-out"
UNEVEN_LOSS = "arms lose different people"
NOT_GIVEN = "38% lack an age"


class Case(NamedTuple):
    trouble: str
    design: str
    weighted: bool


CASES = [
    Case(EVEN, WITHIN, weighted=False),
    Case(EVEN, WITHIN, weighted=True),
    Case(EVEN, BETWEEN, weighted=False),
    Case(EVEN, BETWEEN, weighted=True),
    Case(EVEN, SIDE_BY_SIDE, weighted=False),
    Case(EVEN, SIDE_BY_SIDE, weighted=True),
    Case(UNEVEN_LOSS, BETWEEN, weighted=True),
    Case(NOT_GIVEN, WITHIN, weighted=True),
    Case(NOT_GIVEN, BETWEEN, weighted=True),
    Case(NOT_GIVEN, SIDE_BY_SIDE, weighted=True),
]


class Look(NamedTuple):
    people: int
    scored: Scored

    def has_winner(self, watched_alpha: float | None) -> bool:
        (only_pair,) = differences_of(self.scored, ALGORITHMS, watched_alpha)
        return only_pair.clear


@dataclass
class Panel:
    """Everyone has answered in advance.

    Column 0 of `y` is for a, or for a on the left; column 1 is for b.
    """

    case: Case
    people: pd.DataFrame
    y: np.ndarray
    completion: np.ndarray  # each person's chance of completing, by column

    @cached_property
    def counts(self) -> Population:
        return {name: category_counts(self.people[name]) for name in self.people}

    @property
    def effect(self) -> float:
        """b minus a, in standard deviations."""
        first, second = self.y.mean(axis=0)
        gap = (first - second) / 2 if self.case.design == SIDE_BY_SIDE else second - first
        return gap / np.sqrt(self.y.var(axis=0).mean())

    def looks(self, n: int, rng: np.random.Generator) -> Iterator[Look]:
        """The scores after every five completions, unless a guard stops the analysis."""
        drawn, column = self.completers(n, rng)
        people = self.people.iloc[drawn]
        for count in range(PEOPLE_PER_LOOK, n + 1, PEOPLE_PER_LOOK):
            ratings, y = self.answers_of(drawn[:count], column[:count])
            try:
                weights = self.weights_of(people.iloc[:count], ratings)
            except Stop:
                continue
            yield Look(count, designs.score(ratings, y, weights))

    def completers(self, n: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """The first n to complete, and their columns: from permuted blocks, counting starts."""
        starts = STARTS_PER_COMPLETION * n
        started = rng.integers(0, PANEL, starts)
        blocks = np.tile([0, 1], (starts // 2, 1))
        column = rng.permuted(blocks, axis=1).ravel()
        completes = rng.random(starts) < self.completion[started, column]
        first = np.flatnonzero(completes)[:n]
        return started[first], column[first]

    def answers_of(self, drawn: np.ndarray, column: np.ndarray) -> tuple[Ratings, np.ndarray]:
        people = len(drawn)
        person = np.arange(people)
        if self.case.design == WITHIN:
            person = np.repeat(person, 2)
            column = np.tile([0, 1], people)
        position = np.zeros_like(person)
        if self.case.design == SIDE_BY_SIDE:
            ratings = ratings_of(ALGORITHMS, people, person, position, 1 - column, left=column)
        else:
            ratings = ratings_of(ALGORITHMS, people, person, position, column, left=None)
        return ratings, self.y[drawn[person], column]

    def weights_of(self, people: pd.DataFrame, ratings: Ratings) -> Weights:
        if self.case.weighted:
            return weights_of(people, self.counts, ratings, self.case.design)
        return weigh(people, {})


def make_panel(case: Case, effect: float = 0) -> Panel:
    """b is shifted until the whole panel's gap is `effect` standard deviations."""
    rng = np.random.default_rng(0)
    stratum = rng.choice(len(STRATUM_SHARES), PANEL, p=STRATUM_SHARES)
    old = rng.random(PANEL) < OLD_SHARE
    lacks_age = (rng.random(PANEL) < NO_AGE_SHARE) & (case.trouble == NOT_GIVEN)
    age = np.select([lacks_age, old], ["", "old"], "young")
    people = pd.DataFrame({"stratum": stratum.astype(str), "age": age}).astype(object)

    liking = rng.normal(0, LIKING_SD, (PANEL, 1)) + rng.normal(0, LIKING_SD, (PANEL, 2))
    liking += (LIKING_PER_STEP * stratum + LIKING_PER_STEP * old)[:, None]
    liking[lacks_age, 1] += LEAD_OF_B_WITH_NO_AGE

    completion = np.full((PANEL, 2), COMPLETION)
    if case.weighted:
        by_age = np.where(lacks_age, COMPLETION_WITH_NO_AGE, 1)
        completion *= (COMPLETION_BY_STRATUM[stratum] * by_age)[:, None]
    if case.trouble == UNEVEN_LOSS:
        by_stratum = np.where(stratum == 0, KEPT_OF_FIRST_STRATUM, 1)
        completion[:, 0] *= by_stratum * np.where(old, 1, KEPT_OF_YOUNG)

    def with_shift(shift: float) -> Panel:
        shifted = liking + np.array([0, shift])
        if case.design == SIDE_BY_SIDE:
            y = compared(shifted[:, ::-1] - shifted)
        else:
            y = graded(shifted, AGREEING_CUTS)
        return Panel(case, people, y, completion)

    shift = optimize.brentq(lambda shift: with_shift(shift).effect - effect, -2, 2, xtol=1e-4)
    return with_shift(shift)


def false_winners_in_one_run(panel: Panel, rng: np.random.Generator) -> dict[tuple[str, int], bool]:
    """By rule and by the study's size. The researcher stops at the first verdict."""
    winners = {}
    # Whether any look so far has had a winner, by each rule.
    by_holm = False
    with_no_end = False
    before_fixed_end = False
    for look in panel.looks(SIZES[-1], rng):
        ordinary = look.has_winner(None)
        if ordinary:  # the boundary is always the stricter
            by_holm = True
            with_no_end |= look.has_winner(boundary.WITH_NO_END)
            before_fixed_end |= look.has_winner(boundary.WITH_FIXED_END)
        if look.people in SIZES:
            winners["no looks", look.people] = ordinary
            winners["no end", look.people] = with_no_end
            winners["fixed end", look.people] = before_fixed_end or ordinary
            winners["Holm at every look", look.people] = by_holm
    return winners


def false_winners(trouble: str, design: str, weighted: bool, runs: int) -> pd.Series:
    case = Case(trouble, design, weighted)
    panel = make_panel(case)
    rng = np.random.default_rng(CASES.index(case))
    winners = [false_winners_in_one_run(panel, rng) for _run in range(runs)]
    shares = pd.DataFrame(winners, dtype=float).mean().sort_index()
    return shares.rename((trouble, design, weighting_name(weighted)))


def planned_size(panel: Panel) -> int:
    """What the planning page gives for 80% power at the planned effect, rounded up to a look."""
    design = panel.case.design
    chance = panel.completion[:, 0]
    plan = Plan(
        arms=2,
        shown=2 if design == WITHIN else 1,
        paired=design == SIDE_BY_SIDE,
        correlation=np.corrcoef(panel.y.T)[0, 1],
        design_effect=chance.mean() * (1 / chance).mean(),  # Kish's, for weights of 1 / chance
    )
    looks = math.ceil(plan.completes_for(PLANNED_EFFECT) / PEOPLE_PER_LOOK)
    return looks * PEOPLE_PER_LOOK


def closing_in_one_run(panel: Panel, planned: int, rng: np.random.Generator) -> dict[str, float]:
    looks = list(panel.looks(planned, rng))
    deciding_looks = (look for look in looks if look.has_winner(boundary.WITH_FIXED_END))
    decided = next(deciding_looks, None)
    people_used = decided.people if decided else planned
    at_the_end = looks[-1].has_winner(None)
    return {
        "people used": people_used / planned,
        "power": decided is not None or at_the_end,
        "power with no looks": at_the_end,
    }


def closing_when_decided(design: str, weighted: bool, multiple: float, runs: int) -> pd.Series:
    """`close_after` is the planned size, and the true effect is a multiple of the planned one."""
    panel = make_panel(Case(EVEN, design, weighted), multiple * PLANNED_EFFECT)
    rng = np.random.default_rng([DESIGNS.index(design), weighted])
    planned = planned_size(panel)
    results = [closing_in_one_run(panel, planned, rng) for _run in range(runs)]
    name = (design, weighting_name(weighted), planned, multiple)
    return pd.DataFrame(results).mean().rename(name)
