"""Which of a panel's columns may travel with the answers, and in what form.

A column must earn that by its values.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import pandas as pd

from blindtaste.core.errors import some
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.numerals import NUMBER
from blindtaste.core.tables.table import Table
from panels import sampling
from panels.files import ADDRESS
from panels.values import are_amounts

SMALLEST_GROUP = 5
MOST_GROUPS = 30
RARE = "other"
ROWS_INSPECTED = 5000
MOST_COLUMNS_NAMED = 30
BAND_DIGITS = 4
LONG_NUMBER = r"\+?\d[\d ]{5,}"
NEARLY_ALL = 0.9
MOSTLY_DISTINCT = 0.8  # different values, as a share of all the values
# Safety rests on the values. These headers only add what values cannot tell, such as a common
# surname.
PERSONAL_HEADER = re.compile(
    r"(first|last|full|given|family|user|nick|display|sur)?name|.*(phone|address|email|birthday|birthdate).*"
    r"|tel|mobile|mobilenumber|ip|dob|dateofbirth|ssn|prolificpid|latitude|longitude"
    r"|.*(姓名|电话|電話|手机号|手機號|地址|身份证|身分證).*"
)
ID_HEADER = re.compile(r"(?i:(^|[\W_])(id|uuid|pid|number|no)$)|[a-z](Id|ID)$|编号$|編號$")


def is_code(numbers: pd.Series) -> bool:
    """Whether these are phone numbers, student numbers or the like.

    Those have one length, or a leading 0 or +. Amounts vary in length, or have decimals.
    """
    numbers = numbers.str.removesuffix(".0")
    if numbers.str.fullmatch(LONG_NUMBER).mean() < NEARLY_ALL:
        return False
    if numbers.str.match("[0+]").any():
        return True
    share_by_length = numbers.str.len().value_counts(normalize=True)
    return bool(share_by_length.max() > NEARLY_ALL)


def without_placeholder(values: pd.Series) -> pd.Series:
    """A common value among many different ones may stand for no value, as "none" or 0 do."""
    counts = values.value_counts()
    if len(counts) > MOST_GROUPS and counts.iloc[0] >= SMALLEST_GROUP:
        commonest = counts.index[0]
        return values[values != commonest]
    return values


def identifies(table: Table, column: str) -> bool:
    """Whether the column names people.

    It does if it holds addresses, or has nearly a value for each person and is no amount.
    """
    cells = table.frame[column]
    values = cells[cells != ""].iloc[:ROWS_INSPECTED]
    if PERSONAL_HEADER.fullmatch(plain(column)) or values.str.fullmatch(ADDRESS).any():
        return True
    values = without_placeholder(values)
    if values.nunique() <= MOSTLY_DISTINCT * len(values):
        return False
    if ID_HEADER.search(column) or is_code(values):
        return True
    return not table.is_numeric(column)


def in_large_groups(values: pd.Series, most_groups: int) -> pd.Series | None:
    """With the rare values pooled; None unless a few large groups hold at least half the people."""
    sizes = values[values != ""].value_counts()
    large = sizes[sizes >= SMALLEST_GROUP]
    few_groups = 0 < len(large) <= most_groups
    hold_half = large.sum() >= sizes.sum() / 2
    if not (few_groups and hold_half):
        return None
    return values.where(values.isin([*large.index, ""]), RARE)


def in_bands(numbers: pd.Series) -> pd.Series | None:
    """None if there are too few numbers for two bands.

    Cut points are rounded, since each is somebody's value.
    """
    bands = min(sampling.DEFAULT_BANDS, int(numbers.count()) // SMALLEST_GROUP)
    exact_cuts = sampling.quantile_cuts(numbers, max(bands, 1))
    cuts = sorted({sampling.significant(cut, BAND_DIGITS) for cut in exact_cuts})
    if not cuts:
        return None
    return sampling.banded(numbers, cuts)


def safe_form(table: Table, column: str, numeric: bool) -> pd.Series | None:
    """The column in a form that large groups share, or None if it has no such form."""
    values = table.frame[column]
    if identifies(table, column):
        return None
    if not numeric:
        return in_large_groups(values, MOST_GROUPS)
    grouped = in_large_groups(values, sampling.MOST_UNBANDED_VALUES)
    if grouped is not None and grouped.equals(values):
        return values  # a few common numbers, such as a scale of 1 to 5
    if not are_amounts(values) and not values.str.fullmatch(f"({NUMBER})?").all():
        return grouped  # categories such as 1,2 only look like numbers
    return in_bands(table.numbers(column, required=False))


@dataclass
class Attributes:
    """What a study knows of its people, beside their ids and addresses."""

    columns: dict[str, pd.Series] = field(default_factory=dict)
    coarsened: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        notes = []
        if self.coarsened:
            text = _("Exported as bands, or with their rare values as “other”: %(names)s.")
            notes.append(text % {"names": some(self.coarsened, MOST_COLUMNS_NAMED)})
        if self.left_out:
            text = _("Left out of the study, because they could single people out: %(names)s.")
            notes.append(text % {"names": some(self.left_out, MOST_COLUMNS_NAMED)})
        return notes


def attributes_for_study(
    people: Table, numeric: Collection[str], wanted: Collection[str]
) -> Attributes:
    """The `wanted` columns stay as they are. Any other stays only in a safe form."""
    attributes = Attributes()
    for name in people.frame.columns.drop(["user_id", "email"], errors="ignore"):
        original = people.frame[name]
        values = original if name in wanted else safe_form(people, name, numeric=name in numeric)
        if values is None:
            attributes.left_out.append(name)
            continue
        attributes.columns[name] = values
        if not values.equals(original):
            attributes.coarsened.append(name)
    return attributes
