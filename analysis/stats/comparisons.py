"""Each algorithm's score, the differences between algorithms, and which of them are clear."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from analysis.stats import boundary
from analysis.stats.figures import Figure, Limits
from analysis.stats.scored import Scored
from analysis.stats.significance import holm

ALPHA = 0.05

# A row of a finished table of differences, with at least a, b, estimate and clear.
PairRow = Mapping[str, Any]


@dataclass(frozen=True)
class Score:
    algorithm: str
    n: int
    n_eff: float
    figure: Figure
    sd: float


@dataclass(frozen=True)
class Difference:
    """Algorithm a minus algorithm b."""

    a: str
    b: str
    figure: Figure
    p_holm: float
    d: float
    clear: bool
    # In a study that was looked at, the interval that holds at every look and for all pairs
    # together.
    watched: Limits | None


def is_significant(p: float) -> bool:
    return bool(p < ALPHA)


def scores_of(scored: Scored, algorithms: Sequence[str]) -> list[Score]:
    fit = scored.fit
    return [
        Score(algorithm, int(fit.n[k]), fit.n_eff[k], scored.one(k), scored.spread[k])
        for k, algorithm in enumerate(algorithms)
    ]


def differences_of(
    scored: Scored, algorithms: Sequence[str], watched_alpha: float | None = None
) -> list[Difference]:
    """All pairs, as one family.

    A pair is clear by its Holm p-value or, in a study that was looked at, when the boundary's
    interval leaves out 0. It is never clear against other evidence on the same pair.
    """
    pairs = list(combinations(range(len(algorithms)), 2))
    figures = [scored.difference(k, other) for k, other in pairs]
    adjusted = holm([figure.p for figure in figures])
    family = sum(scored.comparable(k, other) for k, other in pairs)
    differences = []
    for (k, other), figure, p_holm in zip(pairs, figures, adjusted, strict=True):
        if watched_alpha:
            t = boundary.critical_t(figure.df, family, watched_alpha)
            watched = scored.gap_limits(k, other, t)
            passes = leaves_out_zero(watched)
        else:
            watched = None
            passes = is_significant(p_holm)
        difference = Difference(
            a=algorithms[k],
            b=algorithms[other],
            figure=figure,
            p_holm=p_holm,
            d=scored.effect_size(figure.estimate, k, other),
            clear=passes and not scored.contradicts(k, other),
            watched=watched,
        )
        differences.append(difference)
    return differences


def leaves_out_zero(limits: Limits) -> bool:
    low, high = limits
    return bool(low > 0 or high < 0)


def clear_wins(pairs: Iterable[PairRow], lower_is_better: bool = False) -> list[tuple[str, str]]:
    """The better and the worse algorithm of each clear pair."""
    wins = []
    for pair in pairs:
        if not pair["clear"]:
            continue
        a_is_lower = pair["estimate"] < 0
        if a_is_lower == lower_is_better:
            wins.append((pair["a"], pair["b"]))
        else:
            wins.append((pair["b"], pair["a"]))
    return wins


def winner(pairs: Sequence[PairRow], lower_is_better: bool = False) -> str | None:
    """The algorithm that is clearly better than every other, from the rows of all pairs."""
    algorithms = {pair["a"] for pair in pairs} | {pair["b"] for pair in pairs}
    wins = Counter(better for better, _worse in clear_wins(pairs, lower_is_better))
    for algorithm, count in wins.items():
        if count == len(algorithms) - 1:
            return algorithm
    return None
