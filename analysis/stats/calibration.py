"""Calibrates one group of respondents to the population, in the notation of weighting.py."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import linalg

from analysis.stats.margins import FEWEST_RESPONDENTS, Margin, Stop
from blindtaste.core.i18n.translation import gettext_noop

RAKING_ROUNDS = 5000
RAKING_TOLERANCE = 1e-12
# Where the margins cannot be met, some weights dwindle towards 0. This keeps the division finite.
SMALLEST_TOTAL = 1e-200


class Unrakable(Stop):
    """These respondents cannot meet the margins, though the tables fit each other."""


@dataclass(frozen=True)
class Calibration:
    w: np.ndarray  # per member of the group
    cell: np.ndarray  # per member, numbered from 0
    basis: np.ndarray  # a row per cell


def calibrate(
    margins: Sequence[Margin], members: np.ndarray, design: np.ndarray, raking: bool
) -> Calibration:
    """Take the members' `design` weights, and rake them if asked."""
    if margins and len(members) < FEWEST_RESPONDENTS:
        # Too few to fill the categories, or to get an interval: they share the population equally.
        equal = np.full(len(members), margins[0].totals.sum() / len(members))
        return calibrate([], members, equal, raking=False)

    cell = cells_of(margins, members)
    _cells, first_in_cell = np.unique(cell, return_index=True)
    categories = [margin.codes[members[first_in_cell]] for margin in margins]
    w = design
    if raking:
        factors = raking_factors(margins, categories, np.bincount(cell, design))
        w = design * factors[cell]
    basis = orthonormal_basis(margins, categories, np.bincount(cell, w))
    return Calibration(w, cell, basis)


def cells_of(margins: Sequence[Margin], members: np.ndarray) -> np.ndarray:
    """A number for each combination of categories that occurs."""
    cell = np.zeros(len(members), dtype=np.int64)
    for margin in margins:
        combination = cell * len(margin.labels) + margin.codes[members]
        cell, _combinations = pd.factorize(combination)
    return cell


def raking_factors(
    margins: Sequence[Margin], categories: Sequence[np.ndarray], start: np.ndarray
) -> np.ndarray:
    """What each cell's weight is multiplied by, so that all the margins are met.

    This is iterative proportional fitting (Deming and Stephan, 1940): scale the weights to each
    margin in turn, until none moves them. `categories` holds each cell's category in each margin,
    and `start` each cell's total weight. Every margin is first scaled to the first one's total.
    """
    population = margins[0].totals.sum()
    targets = [margin.totals * population / margin.totals.sum() for margin in margins]
    weights = start.copy()
    for _round in range(RAKING_ROUNDS):
        errors = []
        for category, target in zip(categories, targets, strict=True):
            reached = np.maximum(np.bincount(category, weights), SMALLEST_TOTAL)
            ratio = target / reached
            weights *= ratio[category]
            errors.append(np.abs(ratio - 1).max())
        if max(errors) < RAKING_TOLERANCE:
            return weights / start
    furthest_off = margins[int(np.argmax(errors))]
    text = gettext_noop(
        "Raking does not converge on “%(variable)s”: its counts cannot be met together with the "
        "others."
    )
    raise Unrakable(text, variable=furthest_off.name)


def orthonormal_basis(
    margins: Sequence[Margin], categories: Sequence[np.ndarray], cell_weights: np.ndarray
) -> np.ndarray:
    """Q, which spans the same columns as the dummies X, and has Q'WQ = I.

    Each margin's dummies add up to the constant, so X'WX has no inverse. With Q none is needed:
    X (X'WX)^- X' = Q Q'.
    """
    root = np.sqrt(cell_weights)[:, None]
    dummies = [
        np.eye(len(margin.labels))[category]
        for margin, category in zip(margins, categories, strict=True)
    ]
    x = np.hstack([np.ones_like(root), *dummies])
    return linalg.orth(x * root) / root
