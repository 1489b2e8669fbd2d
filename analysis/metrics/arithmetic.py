"""Small sums that many measures need."""

from typing import NamedTuple

import numpy as np


class Figure(NamedTuple):
    value: float
    n: int  # how many ratings, people, items or lists it rests on


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """NaN where there is nothing to divide by."""
    return top / np.where(bottom > 0, bottom, np.nan)


def mean_of(values: np.ndarray) -> Figure:
    """Of flags, this is the share that are set."""
    if not len(values):
        return Figure(np.nan, 0)
    return Figure(float(values.mean()), len(values))


def places_in_runs(starts: np.ndarray) -> np.ndarray:
    """0, 1, 2, … within each run, given a flag on every run's first row."""
    rows = np.arange(len(starts))
    first_row_of_run = np.maximum.accumulate(np.where(starts, rows, 0))
    return rows - first_row_of_run
