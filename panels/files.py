"""Reads panel files and population tables."""

from dataclasses import replace

import pandas as pd

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import columns, numerals, refusals
from blindtaste.core.tables.columns import Layout
from blindtaste.core.tables.reading import as_text, read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table

PANEL = Layout(
    {"user_id": columns.USER + columns.ID, "email": columns.EMAIL}, required=[["user_id"]]
)
POPULATION = Layout(
    {
        "variable": ("attribute", "dimension", "变量", "變數", "属性", "屬性"),
        "category": ("level", "value", "group", "类别", "類別"),
        "count": (
            "n",
            "population",
            "total",
            "percent",
            "percentage",
            "share",
            "proportion",
            "freq",
            "frequency",
            "人数",
            "人數",
            "比例",
            "百分比",
        ),
    },
    required=[["variable"], ["category"], ["count"]],
)
ADDRESS = r"[^@\s<>,;]+@[^@\s<>,;]+\.[^@\s<>,;]+"
MAX_ADDRESS_LENGTH = 254
WORDS_FOR_TOTAL = ["total", "sum", "合计", "总计", "合計", "總計"]
TOTAL_TOLERANCE = 0.02  # as a share of the total: published tables are rounded


def read_panel(source: Source) -> Table:
    table = read_table(source, PANEL)
    table.ids("user_id")
    table.unique(["user_id"])
    emails = table.optional("email")
    malformed = ~emails.str.fullmatch(ADDRESS)
    too_long = emails.str.len() > MAX_ADDRESS_LENGTH
    wrong = (emails != "") & (malformed | too_long)
    table.refuse(wrong, "email", _("“%(value)s” is not an email address."))
    return table


def make_numeric(table: Table, column: str) -> bool:
    """Whether the column holds numbers. If so, 1,5 and the like become plain numbers, in place."""
    if not table.is_numeric(column):
        return False
    cells = table.frame[column]
    # Beside a decimal comma, even 1.234 does not mean what it seems to.
    has_commas = cells.str.contains(",").any()
    to_rewrite = ~cells.str.fullmatch(numerals.NUMBER) | has_commas
    if to_rewrite.any():
        numbers = table.numbers(column, required=False)
        table.frame.loc[to_rewrite, column] = as_text(numbers[to_rewrite])
    return True


def read_population(source: Source) -> Table:
    return checked_population(read_table(source, POPULATION))


def checked_population(table: Table) -> Table:
    """Counts or percentages: only the shares within each variable matter."""
    table.filled("variable")
    table.unique(["variable", "category"])
    table = without_totals(table)
    variables = table.frame["variable"]
    categories = table.filled("category")
    counts = table.numbers("count", least=0)
    totals = counts.groupby(variables).transform("sum")
    table.refuse(may_be_thousands(table, counts, totals), "count", refusals.two_readings())
    all_zero = variables[totals == 0]
    if not all_zero.empty:
        text = _("%(file)s: every count for “%(variable)s” is 0.")
        raise Refusal(text % {"file": table.name, "variable": all_zero.iloc[0]})
    frame = pd.DataFrame({"variable": variables, "category": categories, "count": counts})
    return replace(table, frame=frame)


def without_totals(table: Table) -> Table:
    """Drops the rows that give a variable's total, once they are seen to add up."""
    is_total = table.frame["category"].str.casefold().isin(WORDS_FOR_TOTAL)
    counts = table.numbers("count", least=0)
    sum_of_categories = counts.mask(is_total, 0).groupby(table.frame["variable"]).transform("sum")
    differs = (counts - sum_of_categories).abs() > TOTAL_TOLERANCE * counts
    cause = _("the total %(value)s is not the sum of its categories.")
    table.refuse(is_total & differs, "count", cause)
    return table.only(~is_total)


def may_be_thousands(table: Table, counts: pd.Series, totals: pd.Series) -> pd.Series:
    """The counts such as 1.234 that were read with a decimal point, but may mean 1234.

    There is no doubt if the variable adds up to 100 or to 1, or has a count such as 1.5 or 1234.
    """
    text = table.frame["count"].astype("str")
    are_shares = totals.between(99, 101) | totals.between(0.99, 1.01)
    read_as_decimal = text.str.fullmatch(numerals.GROUPED_BY_POINTS) & (counts < 1000)
    unclear = read_as_decimal & ~are_shares
    gives_no_clue = unclear | text.str.fullmatch(r"\d{1,3}")
    variable_gives_no_clue = gives_no_clue.groupby(table.frame["variable"]).transform("all")
    return unclear & variable_gives_no_clue
