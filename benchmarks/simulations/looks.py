"""Studies of two algorithms that are looked at after every five people.

Two leave the least slack in any correction.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import optimize

from analysis.stats import boundary, designs
from analysis.stats.comparisons import Scored, difference_rows, winner
from analysis.stats.margins import Stop
from analysis.stats.power import Plan
from analysis.stats.scoring import Ratings
from analysis.stats.weighting import weigh
from benchmarks.simulations.answers import DESIGNS, SIZES, graded, weights_of
from panels.sampling import category_counts

PANEL = 200_000
ALGORITHMS = ["a", "b"]
PEOPLE_PER_LOOK = 5
PLANNED_EFFECT = 0.3
EVEN, UNEVEN_LOSS, NOT_GIVEN = "even drop-out", "arms lose different people", "38% lack an age"
CASES = [
    *((EVEN, design, weighted) for design in DESIGNS for weighted in (False, True)),
    (UNEVEN_LOSS, "between", True),
    *((NOT_GIVEN, design, True) for design in DESIGNS),
]


@dataclass
class Panel:
    """Everyone has answered in advance.

    Column 0 of `y` is for a, or for a on the left; column 1 for b.
    """

    design: str
    weighted: bool
    people: pd.DataFrame
    y: np.ndarray
    completes: np.ndarray  # each person's chance to, by column

    def __post_init__(self) -> None:
        self.counts = {name: category_counts(self.people[name]) for name in self.people}

    @property
    def gap(self) -> float:
        """b minus a."""
        first, second = self.y.mean(axis=0)
        return (first - second) / 2 if self.design == "side-by-side" else second - first

    @property
    def effect(self) -> float:
        return self.gap / np.sqrt(self.y.var(axis=0).mean())

    def looks(self, n: int, rng: np.random.Generator) -> Iterator[tuple[int, Scored]]:
        """The scores after every five completions, unless a guard stops the analysis."""
        started = rng.integers(0, PANEL, 12 * n)
        column = rng.permuted(
            np.tile([0, 1], (6 * n, 1)), axis=1
        ).ravel()  # permuted blocks, counting starts
        completed = np.flatnonzero(rng.random(len(started)) < self.completes[started, column])[:n]
        drawn, column = started[completed], column[completed]
        people = self.people.iloc[drawn]
        for count in range(PEOPLE_PER_LOOK, n + 1, PEOPLE_PER_LOOK):
            ratings, y = self.ratings_of(drawn[:count], column[:count])
            so_far = people.iloc[:count]
            try:
                weights = (
                    weights_of(so_far, self.counts, ratings, self.design)
                    if self.weighted
                    else weigh(so_far, {})
                )
            except Stop:
                continue
            yield count, designs.score(ratings, y, weights)

    def ratings_of(self, drawn: np.ndarray, column: np.ndarray) -> tuple[Ratings, np.ndarray]:
        person = np.arange(len(drawn))
        if self.design == "within":
            person = np.repeat(person, 2)
            column = np.tile([0, 1], len(drawn))
        left, arm = (column, 1 - column) if self.design == "side-by-side" else (None, column)
        ratings = replace(
            NO_RATINGS, people=len(drawn), person=person, position=0 * person, arm=arm, left=left
        )
        return ratings, self.y[drawn[person], column]


NO_RATINGS = Ratings(
    ALGORITHMS, pd.DataFrame(), 0, np.empty(0), np.empty(0), np.empty(0), None, np.empty((0, 0)), {}
)


def make_panel(case: str, design: str, weighted: bool, effect: float = 0) -> Panel:
    """b is shifted until the whole panel's gap is `effect` standard deviations."""
    rng = np.random.default_rng(0)
    stratum = rng.choice(3, PANEL, p=[0.55, 0.3, 0.15])
    old = rng.random(PANEL) < 0.4
    lacks_age = (rng.random(PANEL) < 0.38) & (case == NOT_GIVEN)
    people = pd.DataFrame(
        {"stratum": stratum.astype(str), "age": np.select([lacks_age, old], ["", "old"], "young")}
    )
    latent = rng.normal(0, 0.65, (PANEL, 1)) + rng.normal(0, 0.65, (PANEL, 2))
    latent += (0.4 * stratum + 0.4 * old)[:, None]
    latent[:, 1] += 0.8 * lacks_age
    completes = np.full((PANEL, 2), 0.9)
    if weighted:
        completes *= (np.array([0.4, 0.7, 1])[stratum] * np.where(lacks_age, 0.35, 1))[:, None]
    if case == UNEVEN_LOSS:
        completes[:, 0] *= np.where(stratum == 0, 0.45, 1) * np.where(old, 1, 0.6)

    def shifted(shift: float) -> Panel:
        liking = latent + np.array([0, shift])
        if design == "side-by-side":
            y = graded(liking[:, ::-1] - liking + 0.1, [-1.5, -0.5, 0.5, 1.5]) - 3
        else:
            y = graded(liking, [-1.5, -0.8, 0, 1.1])  # skewed towards agreeing
        return Panel(design, weighted, people.astype(object), y, completes)

    return shifted(optimize.brentq(lambda shift: shifted(shift).effect - effect, -2, 2, xtol=1e-4))


def has_winner(scored: Scored, alpha: float | None) -> bool:
    return winner(difference_rows(scored, ALGORITHMS, alpha)) is not None


def false_winners_in_one_run(panel: Panel, rng: np.random.Generator) -> dict[tuple[str, int], bool]:
    """By rule and by the study's size. The researcher stops at the first verdict."""
    found = {}
    no_end = before_the_end = uncorrected = False
    for count, scored in panel.looks(SIZES[-1], rng):
        ordinary = has_winner(scored, None)
        uncorrected |= ordinary
        if ordinary:  # the boundary is always the stricter
            no_end |= has_winner(scored, boundary.WITH_NO_END)
            before_the_end |= has_winner(scored, boundary.WITH_FIXED_END)
        if count in SIZES:
            rules = {
                "no looks": ordinary,
                "no end": no_end,
                "fixed end": before_the_end or ordinary,
            }
            found |= {
                (rule, count): won
                for rule, won in (rules | {"Holm at every look": uncorrected}).items()
            }
    return found


def false_winners(case: str, design: str, weighted: bool, runs: int) -> pd.Series:
    panel = make_panel(case, design, weighted)
    rng = np.random.default_rng(CASES.index((case, design, weighted)))
    results = pd.DataFrame(
        [false_winners_in_one_run(panel, rng) for _run in range(runs)], dtype=float
    )
    return (
        results.mean().sort_index().rename((case, design, "weighted" if weighted else "unweighted"))
    )


def closing_when_decided(design: str, weighted: bool, multiple: float, runs: int) -> pd.Series:
    """With `close_after` at the size that the planning page gives for 80% power at the planned
    effect.
    """
    panel = make_panel(EVEN, design, weighted, multiple * PLANNED_EFFECT)
    rng = np.random.default_rng([DESIGNS.index(design), weighted])
    chance = panel.completes[:, 0]
    plan = Plan(
        arms=2,
        shown=2 if design == "within" else 1,
        paired=design == "side-by-side",
        correlation=np.corrcoef(panel.y.T)[0, 1],
        design_effect=chance.mean() * (1 / chance).mean(),
    )
    planned = PEOPLE_PER_LOOK * -(-plan.completes_for(PLANNED_EFFECT) // PEOPLE_PER_LOOK)
    results = []
    for _run in range(runs):
        looks = list(panel.looks(planned, rng))
        decided = next(
            (count for count, scored in looks if has_winner(scored, boundary.WITH_FIXED_END)), None
        )
        at_the_end = has_winner(looks[-1][1], None)
        results.append(
            {
                "people used": (decided or planned) / planned,
                "power": bool(decided) or at_the_end,
                "power with no looks": at_the_end,
            }
        )
    name = (design, "weighted" if weighted else "unweighted", planned, multiple)
    return pd.DataFrame(results).mean().rename(name)
