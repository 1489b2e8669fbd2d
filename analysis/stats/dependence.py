"""Whether one variable with categories nearly tells another."""

import pandas as pd
from scipy.stats import contingency

LARGEST_P = 0.01  # without it, any variable that has a value for each person would count
SMALLEST_V = 0.5  # Cramér's


def go_together(first: pd.Series, second: pd.Series) -> bool:
    counts = pd.crosstab(first, second).to_numpy()
    if min(counts.shape) < 2:
        return False
    p = contingency.chi2_contingency(counts, correction=False).pvalue
    return bool(p < LARGEST_P and contingency.association(counts) >= SMALLEST_V)
