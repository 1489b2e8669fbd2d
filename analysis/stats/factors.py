"""The main effects and interactions that the conditions allow, as contrasts on their scores."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product

import numpy as np
import pandas as pd

ALGORITHM = "algorithm"  # the factor that every study has
BETWEEN_FACTORS = ":"  # in the name of an interaction


@dataclass(frozen=True)
class Term:
    """Both matrices have a column per condition."""

    factors: tuple[str, ...]
    cells: list[tuple[str, ...]]  # every combination of the factors' levels
    averaging: np.ndarray  # a row per cell, which gives its marginal mean
    contrasts: np.ndarray  # rows that are all 0 if the term has no effect

    @property
    def name(self) -> str:
        return BETWEEN_FACTORS.join(self.factors)


def terms_of(levels: pd.DataFrame, used: np.ndarray) -> list[Term]:
    """Main effects first. `levels` has a row per condition and a column per factor.

    Only the `used` conditions count, so a factor that has one level among those has no term.
    """
    levels = levels.reset_index(drop=True)[used]
    terms: dict[tuple[str, ...], Term] = {}
    for crossing in crossings(levels.loc[:, levels.nunique() > 1]):
        for size in range(1, len(crossing) + 1):
            for factors in combinations(crossing, size):
                terms.setdefault(factors, term_in(levels[crossing], factors, len(used)))
    return sorted(terms.values(), key=lambda term: len(term.factors))


def crossings(levels: pd.DataFrame) -> Iterator[list[str]]:
    """Sets of factors of which every combination of levels occurs.

    Factors that lie in the lists are never crossed with the algorithm, so they stand in its place.
    It has terms of its own only where they do not tell all the algorithms apart:

        als, knn by length                                    algorithm, length
        four algorithms with levels of novelty by diversity   novelty, diversity
        four algorithms with two levels of novelty            novelty; and on its own, algorithm
    """
    others = [factor for factor in levels if factor != ALGORITHM]
    stands_in = False
    if is_crossed(levels[others]):
        stands_in = combinations_in(levels[others]) == combinations_in(levels)
    if ALGORITHM not in levels or stands_in:
        yield others if is_crossed(levels[others]) else []
        return
    in_lists = [name for name in others if levels.groupby(ALGORITHM)[name].nunique().max() == 1]
    with_algorithm = [ALGORITHM, *(name for name in others if name not in in_lists)]
    for crossing in [others if in_lists else [], with_algorithm]:
        if is_crossed(levels[crossing]):
            yield crossing


def combinations_in(levels: pd.DataFrame) -> int:
    return len(levels.drop_duplicates())


def is_crossed(levels: pd.DataFrame) -> bool:
    return not levels.empty and combinations_in(levels) == levels.nunique().prod()


def term_in(crossing: pd.DataFrame, factors: tuple[str, ...], conditions: int) -> Term:
    """The cells of the crossing count equally, and so do the conditions that share a cell."""
    names = [list(crossing[factor].unique()) for factor in factors]
    cells = list(product(*names))
    own_cells = list(crossing[list(factors)].itertuples(index=False, name=None))
    sharing = crossing.groupby(list(crossing), sort=False).transform("size")
    averaging = np.zeros((len(cells), conditions))
    averaging[[cells.index(cell) for cell in own_cells], crossing.index] = 1 / sharing
    averaging /= averaging.sum(axis=1, keepdims=True)
    on_cells = reduce(np.kron, [against_the_first(len(own)) for own in names])
    return Term(factors, cells, averaging, on_cells @ averaging)


def against_the_first(levels: int) -> np.ndarray:
    identity = np.eye(levels)
    return identity[1:] - identity[0]


def overall_term(name: str, used: np.ndarray, scale: np.ndarray) -> Term:
    """For the test that all conditions score alike. Only those on one `scale` are compared."""
    identity = np.eye(len(used))
    rows = [np.zeros((0, len(used)))]
    for number in np.unique(scale[used]):
        members = identity[used & (scale == number)]
        rows.append(against_the_first(len(members)) @ members)
    return Term((name,), cells=[], averaging=rows[0], contrasts=np.vstack(rows))
