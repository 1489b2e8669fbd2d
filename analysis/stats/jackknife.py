"""The delete-one-participant jackknife with recalibration, in closed form, for means and for
regressions.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from analysis.stats.weighting import FEWEST_EFFECTIVE, Weights, kish

ROUNDING = 1e-9  # a standard error or a pivot this small, relative to its scale, is a zero
BLOCK_CELLS = 4_000_000
UNTESTABLE = {"f": np.nan, "df1": np.nan, "df2": np.nan, "p": np.nan}


@dataclass(frozen=True)
class Figure:
    estimate: float
    se: float = np.nan
    df: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan


def usual_t(df: float) -> float:
    return float(special.stdtrit(df, 0.975))


def figure(estimate: float, variance: float, n_eff: float, scale: float = 1) -> Figure:
    """A t interval, or the estimate alone where one cannot be trusted."""
    se = np.sqrt(max(variance, 0))
    if not (n_eff >= FEWEST_EFFECTIVE - ROUNDING and se > ROUNDING * scale):
        return Figure(float(estimate))
    df = n_eff - 1
    half = usual_t(df) * se
    p = 2 * special.stdtr(df, -abs(estimate) / se)
    return Figure(*map(float, (estimate, se, df, estimate - half, estimate + half, p)))


@dataclass(frozen=True)
class Fit:
    theta: np.ndarray
    delta: (
        np.ndarray
    )  # how each estimate changes when a person is deleted; NaN where some deletion leaves none
    n: np.ndarray
    n_eff: np.ndarray

    def variance(self, change: np.ndarray) -> float:
        people = len(self.delta)
        return (people - 1) / people * float(change @ change)

    def __getitem__(self, columns: slice | Sequence[int]) -> "Fit":
        return Fit(
            self.theta[columns], self.delta[:, columns], self.n[columns], self.n_eff[columns]
        )

    @cached_property
    def scale(self) -> float:
        return float(np.nanmax(np.abs(self.theta), initial=0))

    def one(self, k: int) -> Figure:
        return figure(
            self.theta[k], self.variance(self.delta[:, k]), self.n_eff[k], self.scale or 1
        )

    def difference(self, k: int, other: int) -> Figure:
        variance = self.variance(self.delta[:, k] - self.delta[:, other])
        return figure(
            self.theta[k] - self.theta[other],
            variance,
            min(self.n_eff[k], self.n_eff[other]),
            self.scale or 1,
        )


def nothing(people: int, columns: int) -> Fit:
    return Fit(
        np.full(columns, np.nan),
        np.full((people, columns), np.nan),
        np.zeros(columns, int),
        np.zeros(columns),
    )


def means(weights: Weights, y: np.ndarray) -> Fit:
    """Weighted means of the columns of `y`, which has a row per person and NaN where there is no
    score.
    """
    answered = ~np.isnan(y)
    counted = answered * weights.m[:, None]
    filled = np.where(answered, y, 0)
    total = weights.w @ counted
    with np.errstate(divide="ignore", invalid="ignore"):
        theta = weights.w @ (counted * filled) / total
        left = total - weights.drop(counted)
        delta = weights.drop(counted * (filled - theta)) / left
        n_eff = np.nan_to_num(total**2 / (weights.w**2 @ counted**2))
    delta[:, (left <= ROUNDING * total).any(axis=0)] = np.nan
    return Fit(theta, np.asfortranarray(delta), answered.sum(axis=0), n_eff)


def per_person(
    person: np.ndarray, z: np.ndarray, residual: np.ndarray, people: int
) -> Iterator[tuple[slice, np.ndarray]]:
    """Each person's sum of z (z', residual), flattened, a block of people at a time to bound the
    memory.
    """
    columns = z.shape[1] * (z.shape[1] + 1)
    block = max(BLOCK_CELLS // (columns * max(len(person) // people, 1)), 1)
    for start in range(0, people, block):
        stop = min(start + block, people)
        rows = slice(*np.searchsorted(person, [start, stop]))
        products = z[rows, :, None] * np.column_stack([z[rows], residual[rows]])[:, None, :]
        sums = np.zeros((stop - start, columns))
        present, firsts = np.unique(person[rows], return_index=True)
        if len(present):
            sums[present - start] = np.add.reduceat(products.reshape(-1, columns), firsts)
        yield slice(start, stop), sums


def regress(weights: Weights, person: np.ndarray, z: np.ndarray, y: np.ndarray) -> Fit:
    """Weighted least squares on rows that are sorted by person.

    A singular design gives no estimates.
    """
    people, size = len(weights.w), z.shape[1]
    weighted = z * weights.a[person, None]
    information = weighted.T @ z
    if not len(y) or np.linalg.matrix_rank(information, rtol=ROUNDING, hermitian=True) < size:
        return nothing(people, size)
    theta = np.linalg.solve(information, weighted.T @ y)
    residual, inverse = y - z @ theta, np.linalg.inv(information)
    totals = sum(
        weights.totals_by_cell[:, block] @ (sums * weights.m[block, None])
        for block, sums in per_person(person, z, residual, people)
    )
    fitted, delta = weights.fitted(np.asarray(totals)), np.empty((people, size))
    for block, sums in per_person(person, z, residual, people):
        dropped = weights.pull[block, None] * (
            sums * weights.m[block, None] - fitted[weights.cell[block]]
        )
        relative = inverse @ dropped.reshape(-1, size, size + 1)
        lost, score = relative[:, :, :-1], relative[:, :, -1:]
        # Only a large matrix can have an eigenvalue of 1, which is a deletion that takes all the
        # information.
        large = lost[(lost**2).sum(axis=(1, 2)) > 0.9]
        if len(large) and np.linalg.eigvals(large).real.max() > 1 - ROUNDING:
            delta[:] = np.nan
            break
        delta[block] = np.linalg.solve(np.eye(size) - lost, score)[:, :, 0]
    used = np.unique(person)
    return Fit(theta, delta, np.full(size, len(used)), np.full(size, kish(weights.a[used])))


def wald_test(estimate: np.ndarray, delta: np.ndarray, df2: float) -> dict[str, float]:
    """An F test that every estimate is 0; without figures where their covariance is singular."""
    covariance = delta.T @ delta * (len(delta) - 1) / len(delta)
    if not len(estimate) or np.linalg.eigvalsh(covariance).min() <= ROUNDING * max(
        covariance.max(), ROUNDING
    ):
        return dict(UNTESTABLE)
    df1 = len(estimate)
    f = estimate @ np.linalg.solve(covariance, estimate) / df1
    return {"f": f, "df1": df1, "df2": df2, "p": special.fdtrc(df1, df2, f)}


def holm(p: Sequence[float] | np.ndarray) -> np.ndarray:
    """Holm's step-down adjustment over the p-values that exist."""
    values = np.asarray(p, dtype=float)
    order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
    adjusted = np.full(len(values), np.nan)
    adjusted[order] = np.minimum(
        np.maximum.accumulate(values[order] * np.arange(len(order), 0, -1)), 1
    )
    return adjusted
