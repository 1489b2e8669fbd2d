"""Reads panel files and population tables."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from blindtaste.core.errors import Refusal
from blindtaste.core.file_settings import Decimals
from blindtaste.core.i18n.translation import gettext as _
from blindtaste.core.tables import columns, guesses, nesting, refusals
from blindtaste.core.tables.guesses import Guess
from blindtaste.core.tables.layout import Layout, Rows, all_rows_fit
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import ROWS_SAMPLED, Table


def headerless_panel(rows: Rows) -> Sequence[str] | None:
    """MovieLens's two files of users, or nothing but ids."""
    if all_rows_fit(rows, ["[0-9]+", "[FM]", "[0-9]+", "[0-9]+", ".*"]):
        return ["user_id", "gender", "age", "occupation", "zip"]
    if all_rows_fit(rows, ["[0-9]+", "[0-9]+", "[FM]", "[a-z]+", ".*"]):
        return ["user_id", "age", "gender", "occupation", "zip"]
    return ["user_id"] if all_rows_fit(rows, [r"\S*[0-9]\S*"]) else None


PANEL = Layout(
    "panel",
    {"user_id": columns.USER + columns.ID, "email": columns.EMAIL},
    required=[["user_id"]],
    guesses=[*guesses.USER, Guess("user_id", nesting.KEYS), *guesses.ONLY_ID_IS_USER],
    headerless=headerless_panel,
)
POPULATION = Layout(
    "population",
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
WORDS_FOR_TOTAL = [*columns.WORDS_FOR_TOTAL, "sum"]  # here a total is checked, so it is no name
TOTAL_TOLERANCE = 0.02  # as a share of the total: published tables are rounded


def read_panel(source: Source) -> Table:
    table = read_table(source, PANEL)
    table.ids("user_id")
    table = table.once_each(["user_id"])
    doubt_last_person(table)
    emails = table.optional("email")
    malformed = ~emails.str.fullmatch(ADDRESS)
    too_long = emails.str.len() > MAX_ADDRESS_LENGTH
    wrong = (emails != "") & (malformed | too_long)
    table.refuse(wrong, "email", _("“%(value)s” is not an email address."))
    return table


def doubt_last_person(table: Table) -> None:
    """A footer in words that we do not know would be invited, and no sample shows the last row."""
    has_digit = table.frame["user_id"].tail(ROWS_SAMPLED).str.contains("[0-9]")
    if len(has_digit) > 2 and has_digit.iloc[:-1].all() and not has_digit.iloc[-1]:
        cause = _("this id is unlike the others. If the row is no person, remove it.")
        table.account.doubt(str(refusals.in_row(table.name, table.frame.index[-1], cause)))


def read_population(source: Source) -> Table:
    return checked_population(read_table(source, POPULATION))


def checked_population(table: Table) -> Table:
    """Counts or percentages: only the shares within each variable matter."""
    table.filled("variable")
    table.unique(["variable", "category"])
    table = without_totals(with_shares_settled(table))
    variables = table.frame["variable"]
    categories = table.filled("category")
    counts = table.numbers("count", least=0)
    totals = counts.groupby(variables).transform("sum")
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
    return table.without(is_total, _("a total"))


def with_shares_settled(table: Table) -> Table:
    """33.333 beside 50 is in no doubt where each variable adds up to 100, or to 1."""
    if table.decimals in {Decimals.POINT, Decimals.COMMA}:
        return table
    frame = table.frame[~table.frame["category"].str.casefold().isin(WORDS_FOR_TOTAL)]
    for decimals, mark in [(Decimals.POINT, "."), (Decimals.COMMA, ",")]:
        cells = frame["count"].str.removesuffix("%").str.replace(mark, ".")
        totals = pd.to_numeric(cells, errors="coerce").groupby(frame["variable"]).sum(skipna=False)
        if (totals.between(99, 101) | totals.between(0.99, 1.01)).all():
            return replace(table, decimals=decimals)
    return table
