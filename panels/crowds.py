"""Hides each person in a crowd: rows of attributes that too few people share lose values until
enough do.
"""

import pandas as pd

from panels.attributes import SMALLEST_GROUP, in_bands
from panels.bands import WITHHELD
from panels.sampling import MOST_UNBANDED_VALUES


def as_categories(values: pd.Series) -> pd.Series:
    """Bands in place of many different numbers."""
    numbers = pd.to_numeric(values, errors="coerce")
    all_numbers = (numbers.notna() | (values == "")).all()
    bands = in_bands(numbers) if all_numbers and numbers.nunique() > MOST_UNBANDED_VALUES else None
    return values if bands is None else bands


def withheld_within(crowds: pd.Series, values: pd.Series) -> pd.Series:
    """Withholds values so that, when each crowd is split by them, no part is too small: the
    withheld part included.
    """
    parts = values.groupby([crowds, values]).ngroup()
    sizes = parts.map(parts.value_counts())
    rare = sizes < SMALLEST_GROUP
    too_few_withheld = rare.groupby(crowds).transform("sum").between(1, SMALLEST_GROUP - 1)
    by_size = (sizes * len(values) + parts).mask(rare)
    in_smallest_other_part = by_size == by_size.groupby(crowds).transform("min")
    return values.mask(rare | (too_few_withheld & in_smallest_other_part), WITHHELD)


def hide_in_crowds(attributes: pd.DataFrame, crowds: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    """Splits the given crowds column by column, so earlier columns lose least.

    Gives the values and the final crowds.
    """
    hidden = attributes.copy()
    for name in attributes:
        hidden[name] = withheld_within(crowds, as_categories(attributes[name]))
        crowds = crowds.groupby([crowds, hidden[name]]).ngroup()
    return hidden, crowds
