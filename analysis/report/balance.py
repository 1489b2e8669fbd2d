"""The sample against the population, for participants and for an A/B test's users."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import pandas as pd
from django.utils.translation import gettext as _

from analysis.report.blocks import Block, Cell, Grid, Text
from analysis.report.numbers import percent
from analysis.report.rows import Row, distinct, rows_of


@dataclass(frozen=True, kw_only=True)
class Balance(Row):
    """One category's people, and their shares."""

    variable: str
    category: str
    algorithm: str = ""  # only in a table by arm
    respondents: int
    sample: float
    population: float
    weighted: float
    with_importance: float


def balances_in(table: pd.DataFrame, variable_names: Mapping[str, str]) -> list[Balance]:
    """With the variables under the names that readers know."""
    return [
        replace(balance, variable=variable_names.get(balance.variable, balance.variable))
        for balance in rows_of(table, Balance)
    ]


def overall_grid(balances: list[Balance], with_importance: bool) -> Grid:
    headers = [_("Variable"), _("Category"), "n", _("Sample"), _("Population"), _("Weighted")]
    if with_importance:
        headers.append(_("With importance"))
    rows: list[list[Cell]] = []
    for balance in balances:
        shares = [balance.sample, balance.population, balance.weighted]
        if with_importance:
            shares.append(balance.with_importance)
        figures = [percent(share, 1) for share in shares]
        rows.append([balance.variable, balance.category, balance.respondents, *figures])
    return Grid(_("Sample against population"), headers, rows, labels=2)


def by_arm(balances: list[Balance]) -> list[Block]:
    """No blocks unless the arms were weighted one by one."""
    if not balances:
        return []
    rows: dict[tuple[str, str], list[str]] = {}
    for balance in balances:
        key = (balance.variable, balance.category)
        cells = rows.setdefault(key, [*key, percent(balance.population, 1)])
        cells.append(f"{percent(balance.sample, 1)} ({balance.respondents})")
    algorithms = distinct(balance.algorithm for balance in balances)
    explanation = _(
        "Each arm is weighted to the population on its own, because arms can lose "
        "different kinds of people."
    )
    caption = _("Balance by arm, before weighting, with the number of people in brackets")
    headers = [_("Variable"), _("Category"), _("Population"), *algorithms]
    return [Text(explanation), Grid(caption, headers, list(rows.values()), labels=2)]
