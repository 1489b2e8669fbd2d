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
from blindtaste.core.tables.table import Table
from panels import sampling
from panels.files import ADDRESS

SMALLEST_GROUP = 5
MOST_GROUPS = 30
RARE = "other"
ROWS_INSPECTED = 5000
# Safety rests on the values. These headers only add what values cannot tell, such as a common
# surname.
PERSONAL_HEADER = re.compile(
    r"(first|last|full|given|family|user|nick|display|sur)?name|.*(phone|address|email|birthday|birthdate).*"
    r"|tel|mobile|mobilenumber|ip|dob|dateofbirth|ssn|prolificpid|latitude|longitude"
    r"|.*(姓名|电话|電話|手机号|手機號|地址|身份证|身分證).*"
)
ID_HEADER = re.compile(r"(?i:(^|[\W_])(id|uuid|pid|number|no)$)|[a-z](Id|ID)$|编号$|編號$")


def is_code(numbers: pd.Series) -> bool:
    """Phone and student numbers have one length, or a leading 0 or +. Amounts vary in length, or
    have decimals.
    """
    numbers = numbers.str.removesuffix(".0")
    if numbers.str.fullmatch(r"\+?\d[\d ]{5,}").mean() < 0.9:
        return False
    return bool(
        numbers.str.match("[0+]").any()
        or numbers.str.len().value_counts(normalize=True).max() > 0.9
    )


def identifies(table: Table, column: str) -> bool:
    """Whether the column names people: it has addresses, or nearly a value for each and is no
    amount.
    """
    values = table.frame[column]
    values = values[values != ""].iloc[:ROWS_INSPECTED]
    if PERSONAL_HEADER.fullmatch(plain(column)) or values.str.fullmatch(ADDRESS).any():
        return True
    counts = values.value_counts()
    if len(counts) > MOST_GROUPS and counts.iloc[0] >= SMALLEST_GROUP:
        values = values[values != counts.index[0]]  # it may stand for no value, as "none" or 0 do
    if values.nunique() <= 0.8 * len(values):
        return False
    return bool(ID_HEADER.search(column)) or is_code(values) or not table.is_numeric(column)


def in_large_groups(values: pd.Series, most_groups: int) -> pd.Series | None:
    """With the rare values pooled; None unless a few large groups hold most people."""
    sizes = values[values != ""].value_counts()
    large = sizes[sizes >= SMALLEST_GROUP]
    if not 0 < len(large) <= most_groups or 2 * large.sum() < sizes.sum():
        return None
    return values.where(values.isin([*large.index, ""]), RARE)


def in_bands(numbers: pd.Series) -> pd.Series | None:
    """None if there are too few numbers for two bands.

    Cut points are rounded, since each is somebody's value.
    """
    count = min(sampling.DEFAULT_BANDS, int(numbers.count()) // SMALLEST_GROUP)
    cuts = sorted({float(f"{cut:.4g}") for cut in sampling.quantile_cuts(numbers, max(count, 1))})
    return sampling.banded(numbers, cuts) if cuts else None


def safe_form(table: Table, column: str, numeric: bool) -> pd.Series | None:
    values = table.frame[column]
    if identifies(table, column):
        return None
    if not numeric:
        return in_large_groups(values, MOST_GROUPS)
    grouped = in_large_groups(values, sampling.MOST_UNBANDED_VALUES)
    if grouped is not None and grouped.equals(values):
        return values
    return in_bands(table.numbers(column, required=False))


@dataclass
class Attributes:
    """What a study knows of its people, beside their ids and addresses."""

    columns: dict[str, pd.Series] = field(default_factory=dict)
    coarsened: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)

    @property
    def notes(self) -> list[str]:
        lists = [
            (
                _("Exported as bands, or with their rare values as “other”: %(names)s."),
                self.coarsened,
            ),
            (
                _("Left out of the study, because they could single people out: %(names)s."),
                self.left_out,
            ),
        ]
        return [text % {"names": some(names, 30)} for text, names in lists if names]


def attributes_for_study(
    people: Table, numeric: Collection[str], wanted: Collection[str]
) -> Attributes:
    """The `wanted` columns stay as they are.

    Any other stays only in a form that large groups share.
    """
    attributes = Attributes()
    for name in people.frame.columns.drop(["user_id", "email"], errors="ignore"):
        values = people.frame[name] if name in wanted else safe_form(people, name, name in numeric)
        if values is None:
            attributes.left_out.append(name)
            continue
        attributes.columns[name] = values
        if not values.equals(people.frame[name]):
            attributes.coarsened.append(name)
    return attributes
