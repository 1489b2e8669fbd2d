"""Whether one variable with categories nearly tells another."""

import numpy as np
import pandas as pd
from scipy import special

LARGEST_P = 0.01  # without it, any variable that has a value for each person would count
SMALLEST_V = 0.5  # Cramér's


def go_together(first: pd.Series, second: pd.Series) -> bool:
    counts = pd.crosstab(first, second).to_numpy()
    if min(counts.shape) < 2:
        return False
    people = counts.sum()
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / people
    chi_square = ((counts - expected) ** 2 / expected).sum()
    rows, columns = counts.shape
    p = special.chdtrc((rows - 1) * (columns - 1), chi_square)
    v = np.sqrt(chi_square / people / (min(rows, columns) - 1))
    return bool(p < LARGEST_P and v >= SMALLEST_V)
