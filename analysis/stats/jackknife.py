"""The delete-one-participant jackknife with recalibration, for means and for regressions.

It is in closed form: nothing is fitted again, and the cost is linear in the number of people.
weighting.py has the table of notation for w, m, a, pull and drop. To those, this module adds:

    theta    the estimates
    delta_i  theta less what it would be without person i, with the others calibrated again
    V        (n - 1) / n * delta' delta, the covariance of theta

Each estimate is a function of weighted totals, and `drop` says how far a deletion lowers any
such total. That gives delta.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy import sparse

from analysis.stats.descriptives import kish
from analysis.stats.figures import Figure, t_interval
from analysis.stats.thresholds import ROUNDING
from analysis.stats.weighting import Weights

BLOCK_CELLS = 200_000  # about the most numbers in one array, so that it fits the processor's cache
# An eigenvalue's square is at most the sum of the matrix's squares. Below this, none is near 1.
SAFE_SUM_OF_SQUARES = 0.9


@dataclass(frozen=True)
class Fit:
    """Several estimates, with all that is needed for the variance of any combination of them."""

    theta: np.ndarray
    # A row per person and a column per estimate. A column is NaN if some deletion leaves nothing
    # to estimate it from.
    delta: np.ndarray
    n: np.ndarray  # the people behind each estimate
    n_eff: np.ndarray

    @classmethod
    def empty(cls, people: int, estimates: int) -> "Fit":
        return cls(
            theta=np.full(estimates, np.nan),
            delta=np.full((people, estimates), np.nan),
            n=np.zeros(estimates, int),
            n_eff=np.zeros(estimates),
        )

    def __getitem__(self, columns: slice | Sequence[int]) -> "Fit":
        return Fit(
            theta=self.theta[columns],
            delta=self.delta[:, columns],
            n=self.n[columns],
            n_eff=self.n_eff[columns],
        )

    @cached_property
    def scale(self) -> float:
        """The size of the estimates, and so of their rounding errors."""
        largest = float(np.nanmax(np.abs(self.theta), initial=0))
        return largest or 1

    @cached_property
    def covariance(self) -> np.ndarray:
        """V. An estimate that has no variance has NaN in its row and its column."""
        people = len(self.delta)
        return (people - 1) / people * (self.delta.T @ self.delta)

    def variance(self, delta: np.ndarray) -> float:
        """(n - 1) / n * sum(delta_i^2), for one column of delta or a combination of columns."""
        people = len(self.delta)
        return (people - 1) / people * float(delta @ delta)

    def one(self, k: int) -> Figure:
        """theta_k, with the variance V_kk."""
        variance = self.variance(self.delta[:, k])
        return t_interval(self.theta[k], variance, self.n_eff[k], self.scale)

    def difference(self, k: int, other: int) -> Figure:
        """theta_k - theta_l, with the variance V_kk + V_ll - 2 V_kl and the smaller n_eff."""
        estimate = self.theta[k] - self.theta[other]
        variance = self.variance(self.delta[:, k] - self.delta[:, other])
        n_eff = min(self.n_eff[k], self.n_eff[other])
        return t_interval(estimate, variance, n_eff, self.scale)


def means(weights: Weights, y: np.ndarray) -> Fit:
    """The weighted mean of each column of `y`, which has a row per person and NaN for no score.

    With r = 1 where there is a score, and 0 elsewhere:

        T       = sum(w m r)
        theta   = sum(w m r y) / T
        delta_i = drop(m r (y - theta))_i / (T - drop(m r)_i)
        n_eff   = T^2 / sum((w m r)^2)

    The total of m r (y - theta) is 0. So after a deletion, what it has lost, over the weight that
    is left, is how far the mean has moved.
    """
    r = ~np.isnan(y)
    m_r = r * weights.m[:, None]
    y = np.where(r, y, 0)
    total = weights.w @ m_r
    with np.errstate(divide="ignore", invalid="ignore"):  # a column may have no scores
        theta = weights.w @ (m_r * y) / total
        total_left = total - weights.drop(m_r)
        delta = weights.drop(m_r * (y - theta)) / total_left
        n_eff = np.nan_to_num(total**2 / (weights.w**2 @ m_r**2))
    rests_on_one_person = (total_left <= ROUNDING * total).any(axis=0)
    delta[:, rests_on_one_person] = np.nan
    # delta is read a column at a time, so it is stored that way.
    return Fit(theta, np.asfortranarray(delta), n=r.sum(axis=0), n_eff=n_eff)


def regress(weights: Weights, person: np.ndarray, z: np.ndarray, y: np.ndarray) -> Fit:
    """Weighted least squares of `y` on `z`, whose rows are sorted by `person`.

        A     = sum(a z z'), the information
        theta = A^-1 sum(a z y)

    A singular design gives no estimates.
    """
    people = len(weights.w)
    terms = z.shape[1]
    weighted_z = z * weights.a[person, None]
    information = weighted_z.T @ z
    if not len(y) or np.linalg.matrix_rank(information, rtol=ROUNDING, hermitian=True) < terms:
        return Fit.empty(people, terms)
    theta = np.linalg.solve(information, weighted_z.T @ y)
    residual = y - z @ theta
    delta = regression_delta(weights, person, z, residual, information)
    with_rows = np.flatnonzero(np.bincount(person))
    n = np.full(terms, len(with_rows))
    n_eff = np.full(terms, kish(weights.a[with_rows]))
    return Fit(theta, delta, n, n_eff)


def regression_delta(
    weights: Weights,
    person: np.ndarray,
    z: np.ndarray,
    residual: np.ndarray,
    information: np.ndarray,
) -> np.ndarray:
    """How far each deletion moves a regression's coefficients. With sums over person i's rows:

        A_i     = m_i sum(z z'),        so that sum(w A_i) = A
        u_i     = m_i sum(z residual),  so that sum(w u_i) = 0
        delta_i = (A - drop(A)_i)^-1 drop(u)_i
                = (I - A^-1 drop(A)_i)^-1 A^-1 drop(u)_i

    In the second form, A^-1 drop(A)_i is the share of the information that goes with i, whatever
    the units of z.

    Everyone's A_i at once could fill the memory, so `Weights.drop` is done here in two passes:
    one over the cells for its regression on the margins, and one over blocks of people.
    """
    people = len(weights.w)
    terms = z.shape[1]
    cell_totals = totals_of_contributions(weights, person, z, residual)
    fitted = weights.fitted(cell_totals)

    inverse = np.linalg.inv(information)
    delta = np.empty((people, terms))
    for block, own in contributions(weights, person, z, residual):
        dropped = weights.pull[block, None] * (own - fitted[weights.cell[block]])
        relative = inverse @ dropped.reshape(-1, terms, terms + 1)
        share_lost = relative[:, :, :-1]  # A^-1 drop(A)_i
        first_order = relative[:, :, -1:]  # A^-1 drop(u)_i
        if any_takes_all(share_lost):
            return np.full((people, terms), np.nan)
        delta[block] = np.linalg.solve(np.eye(terms) - share_lost, first_order)[:, :, 0]
    return delta


def totals_of_contributions(
    weights: Weights, person: np.ndarray, z: np.ndarray, residual: np.ndarray
) -> np.ndarray:
    """A row for each cell: its people's sum of w [A_i | u_i], flattened."""
    terms = z.shape[1]
    cell = weights.cell[person]
    order = np.argsort(cell, kind="stable")
    z_and_residual = np.column_stack([z, residual])[order]
    weighted_z = z_and_residual[:, :-1] * weights.a[person[order], None]
    totals = np.zeros((weights.cell.max() + 1, terms * (terms + 1)))
    ends = np.cumsum(np.bincount(cell))
    for number, (start, end) in enumerate(pairwise([0, *ends])):
        totals[number] = (weighted_z[start:end].T @ z_and_residual[start:end]).ravel()
    return totals


def contributions(
    weights: Weights, person: np.ndarray, z: np.ndarray, residual: np.ndarray
) -> Iterator[tuple[slice, np.ndarray]]:
    """Blocks of people, with a row for each person: the matrix [A_i | u_i], flattened."""
    people = len(weights.w)
    terms = z.shape[1]
    width = terms * (terms + 1)
    rows_per_person = max(len(person) // people, 1)
    block_size = max(BLOCK_CELLS // (width * rows_per_person), 1)
    for start in range(0, people, block_size):
        stop = min(start + block_size, people)
        rows = slice(*np.searchsorted(person, [start, stop]))
        z_and_residual = np.column_stack([z[rows], residual[rows]])
        outer_products = z[rows, :, None] * z_and_residual[:, None, :]
        owners = person[rows] - start
        entries = (weights.m[person[rows]], owners, np.arange(len(owners) + 1))
        by_person = sparse.csc_array(entries, shape=(stop - start, len(owners)))
        sums = by_person @ outer_products.reshape(-1, width)
        yield slice(start, stop), sums


def any_takes_all(share_lost: np.ndarray) -> bool:
    """Whether some deletion takes all the information on something: an eigenvalue of 1."""
    # Eigenvalues are slow to find, and few of the matrices are large enough to need them.
    sum_of_squares = (share_lost**2).sum(axis=(1, 2))
    large = share_lost[sum_of_squares > SAFE_SUM_OF_SQUARES]
    if not len(large):
        return False
    return np.linalg.eigvals(large).real.max() > 1 - ROUNDING
