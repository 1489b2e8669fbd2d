"""What the weights did, and whether the verdicts rest on them."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report import balance
from analysis.report.blocks import Block, Grid, Lazily, Section, Text
from analysis.report.numbers import number
from analysis.report.rows import Row, rows_of
from analysis.report.variants import variant_grid


@dataclass(frozen=True, kw_only=True)
class EmptyCell(Row):
    stratum: str
    algorithm: str


def section(results: Results) -> Section:
    return Section("weights", _("Weights"), Lazily(blocks(results)))


def blocks(results: Results) -> Iterator[Block]:
    summary = results.summary
    settings = results.settings
    if not settings.weighted:
        return
    text = _("%(n)s people, effective n %(n_eff)s, design effect %(effect)s.")
    sizes = {
        "n": number(summary.n, 0),
        "n_eff": number(summary.n_eff, 1),
        "effect": number(summary.design_effect),
    }
    yield Text(text % sizes)

    balances = balance.balances_in(results.balance, settings.variable_names)
    if balances:
        yield balance.overall_grid(balances, with_importance=bool(settings.importance))
    elif not settings.importance:
        yield Text(_("No weights were used: everyone counts the same."))
    yield from balance.by_arm(balance.balances_in(results.arm_balance, settings.variable_names))

    empty_cells = rows_of(results.empty_cells, EmptyCell)
    if empty_cells:
        caption = _("Strata in which nobody rated an algorithm")
        rows = [[cell.stratum, cell.algorithm] for cell in empty_cells]
        yield Grid(caption, [_("Stratum"), _("Algorithm")], rows, labels=2)

    caption = _("Does the verdict rest on the weights?")
    yield from variant_grid(results, caption, ["unweighted", "population"])
