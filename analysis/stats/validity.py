"""Whether a construct's questions measure one thing, and not what another construct measures.

Everything starts from the covariance matrix that alpha is made from.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize

from analysis.stats.significance import is_singular
from analysis.stats.thresholds import ROUNDING

LEAST_UNIQUENESS = 0.005  # keeps a loading below 1, as R's factanal does


@dataclass(frozen=True)
class OneFactor:
    loadings: np.ndarray  # standardised
    omega: float
    ave: float


def correlations_of(covariance: np.ndarray) -> np.ndarray:
    """NaN for a question whose answers do not vary."""
    variances = np.diag(covariance)
    sd = np.sqrt(np.where(variances > ROUNDING, variances, np.nan))
    return covariance / np.outer(sd, sd)


def one_factor(covariance: np.ndarray) -> OneFactor:
    """With loadings l and standard deviations s:

    omega = sum(l s)^2 / (sum(l s)^2 + sum((1 - l^2) s^2))      (McDonald, 1999)
    AVE   = mean(l^2)                                           (Fornell and Larcker, 1981)
    """
    loadings = loadings_of(correlations_of(covariance))
    variances = np.diag(covariance)
    common = (loadings @ np.sqrt(variances)) ** 2
    unique = (1 - loadings**2) @ variances
    omega = common / (common + unique) if common + unique > ROUNDING else np.nan
    return OneFactor(loadings, omega, ave=float(np.mean(loadings**2)))


def loadings_of(correlations: np.ndarray) -> np.ndarray:
    """One question has none, and two can only be taken to load equally."""
    size = len(correlations)
    if size == 1 or np.isnan(correlations).any():
        return np.full(size, np.nan)
    if size == 2:
        r = correlations[0, 1]
        return np.sqrt(abs(r)) * np.array([1, np.sign(r)])
    if is_singular(correlations):
        return np.full(size, np.nan)
    loadings = by_maximum_likelihood(correlations)
    return -loadings if loadings.sum() < 0 else loadings


def by_maximum_likelihood(correlations: np.ndarray) -> np.ndarray:
    """After Jöreskog (1967): only the uniquenesses u are searched for.

    Given them, the first eigenvalue e and eigenvector v of R / sqrt(u u') give the loadings
    sqrt(u (e - 1)) v, and the misfit is sum(e - log e - 1) over the other eigenvalues.
    """

    def solution(uniqueness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        root = np.sqrt(uniqueness)
        values, vectors = np.linalg.eigh(correlations / np.outer(root, root))
        return root * vectors[:, -1] * np.sqrt(max(values[-1] - 1, 0)), values[:-1]

    def misfit_and_gradient(uniqueness: np.ndarray) -> tuple[float, np.ndarray]:
        loadings, others = solution(uniqueness)
        return np.sum(others - np.log(others) - 1), (loadings**2 + uniqueness - 1) / uniqueness**2

    unexplained = 1 / np.diag(np.linalg.inv(correlations))
    best = optimize.minimize(
        misfit_and_gradient,
        unexplained.clip(min=LEAST_UNIQUENESS),
        jac=True,
        method="L-BFGS-B",
        bounds=[(LEAST_UNIQUENESS, 1)] * len(correlations),
        options={"ftol": 0, "gtol": ROUNDING},
    )
    loadings, _others = solution(best.x)
    return loadings


def htmt(covariance: np.ndarray, first: int) -> float:
    """Henseler, Ringle and Sarstedt's (2015) ratio, for the `first` questions and the others.

    It is the mean |r| across the two constructs, over the geometric mean of the mean |r| in each.
    """
    sizes = np.abs(correlations_of(covariance))
    if min(first, len(sizes) - first) < 2:
        return np.nan
    within = mean_off_diagonal(sizes[:first, :first]) * mean_off_diagonal(sizes[first:, first:])
    return sizes[:first, first:].mean() / np.sqrt(within) if within > ROUNDING else np.nan


def mean_off_diagonal(matrix: np.ndarray) -> float:
    return float(matrix[np.triu_indices(len(matrix), 1)].mean())
