"""Hides each person in a crowd: attributes that too few people share are withheld until enough do.

A crowd is the people whose rows are alike. Each ends with at least SMALLEST_GROUP of them, which is
k-anonymity (Sweeney 2002), reached by banding numbers and withholding values.
"""

import pandas as pd

from panels.attributes import SMALLEST_GROUP, in_bands
from panels.bands import WITHHELD
from panels.sampling import MOST_UNBANDED_VALUES


def hide_in_crowds(attributes: pd.DataFrame, crowds: pd.Series) -> tuple[pd.DataFrame, pd.Series]:
    """Splits the given crowds column by column, so earlier columns lose least.

    Gives the values that may be shown, and each person's final crowd.
    """
    hidden = attributes.copy()
    for name in attributes:
        hidden[name] = withheld_within(crowds, as_categories(attributes[name]))
        crowds = split(crowds, hidden[name])
    return hidden, crowds


def split(crowds: pd.Series, values: pd.Series) -> pd.Series:
    """A number for each person, the same for those who share a crowd and a value."""
    return values.groupby([crowds, values]).ngroup()


def as_categories(values: pd.Series) -> pd.Series:
    """Bands in place of many different numbers."""
    numbers = pd.to_numeric(values, errors="coerce")
    all_numbers = (numbers.notna() | (values == "")).all()
    if not all_numbers or numbers.nunique() <= MOST_UNBANDED_VALUES:
        return values
    bands = in_bands(numbers)
    return values if bands is None else bands


def withheld_within(crowds: pd.Series, values: pd.Series) -> pd.Series:
    """Withholds values so that no part is too small when each crowd is split by them.

    Those whose value is withheld are a part too. Where they are too few, the crowd's smallest other
    part joins them.
    """
    parts = split(crowds, values)
    part_sizes = parts.map(parts.value_counts())
    rare = part_sizes < SMALLEST_GROUP
    rare_in_crowd = rare.groupby(crowds).transform("sum")
    needs_company = rare_in_crowd.between(1, SMALLEST_GROUP - 1)

    # Orders the parts by size, and then by number, which is always below len(values).
    order = part_sizes * len(values) + parts
    order_of_others = order.mask(rare)
    in_smallest_other = order_of_others == order_of_others.groupby(crowds).transform("min")
    return values.mask(rare | (needs_company & in_smallest_other), WITHHELD)
