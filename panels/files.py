"""Reads panel files and population tables."""

from dataclasses import replace

import pandas as pd

from blindtaste.core.errors import Refusal
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import columns
from blindtaste.core.tables.columns import Layout
from blindtaste.core.tables.reading import as_text, read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import GROUPED_BY_POINTS, NUMBER, Table

PANEL = Layout({"user_id": columns.USER + columns.ID, "email": columns.EMAIL}, [["user_id"]])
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
    [["variable"], ["category"], ["count"]],
)
ADDRESS = r"[^@\s<>,;]+@[^@\s<>,;]+\.[^@\s<>,;]+"


def read_panel(source: Source) -> Table:
    table = read_table(source, PANEL)
    table.ids("user_id")
    table.unique(["user_id"])
    emails = table.optional("email")
    wrong = (emails != "") & (~emails.str.fullmatch(ADDRESS) | (emails.str.len() > 254))
    table.refuse(wrong, "email", _("“%(value)s” is not an email address."))
    return table


def make_numeric(table: Table, column: str) -> bool:
    """If the column holds numbers, rewrites those with decimal commas and the like in the plain
    way.
    """
    if not table.is_numeric(column):
        return False
    odd = ~table.frame[column].str.fullmatch(NUMBER) | table.frame[column].str.contains(",").any()
    if odd.any():
        table.frame.loc[odd, column] = as_text(table.numbers(column, required=False)[odd])
    return True


def read_population(source: Source) -> Table:
    return checked_population(read_table(source, POPULATION))


def without_totals(table: Table) -> Table:
    total = (
        table.frame["category"]
        .str.casefold()
        .isin(["total", "sum", "合计", "总计", "合計", "總計"])
    )
    counts = table.numbers("count", least=0)
    parts = counts.mask(total, 0).groupby(table.frame["variable"]).transform("sum")
    table.refuse(
        total & ((counts - parts).abs() > 0.02 * counts),
        "count",
        _("the total %(value)s is not the sum of its categories."),
    )
    return table.only(~total)


def checked_population(table: Table) -> Table:
    """Counts or percentages: only the shares within each variable matter."""
    table.filled("variable")
    table.unique(["variable", "category"])
    table = without_totals(table)
    variables, categories = table.frame["variable"], table.filled("category")
    counts = table.numbers("count", least=0)
    totals = counts.groupby(variables).transform("sum")
    shares = totals.between(99, 101) | totals.between(0.99, 1.01)
    text = table.frame["count"].astype("str")
    whole = text.str.fullmatch(r"\d{1,3}")
    unclear = text.str.fullmatch(GROUPED_BY_POINTS) & (counts < 1000) & ~shares
    cause = _(
        "“%(value)s” in “%(column)s” can be read in two ways. Use a decimal point and no other "
        "marks."
    )
    table.refuse(unclear & (unclear | whole).groupby(variables).transform("all"), "count", cause)
    for variable in variables[totals == 0]:
        raise Refusal(
            _("%(file)s: every count for “%(variable)s” is 0.")
            % {"file": table.name, "variable": variable}
        )
    return replace(
        table, frame=pd.DataFrame({"variable": variables, "category": categories, "count": counts})
    )
