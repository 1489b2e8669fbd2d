"""For the paper: the methods paragraph, the participant flow, and tables to paste."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report import latex, methods
from analysis.report.blocks import Block, Code, Grid, Section, Text
from analysis.report.construct_names import name_of
from analysis.report.estimates import difference_grid, score_grid, worth_showing
from analysis.report.rows import Difference, rows_of
from analysis.report.sections import flow


def section(results: Results) -> Section:
    participant_flow = flow.grid(results)
    grids = [*construct_grids(results), participant_flow]
    blocks: list[Block] = [
        Text(methods.paragraph(results), "methods"),
        participant_flow,
        Code("LaTeX", latex.tables(grids)),
        Code("Markdown", "\n\n".join(grid.markdown() for grid in grids)),
    ]
    return Section("paper", _("For the paper"), blocks)


def construct_grids(results: Results) -> Iterator[Grid]:
    """Every pair is subtracted the same way round in every table, as in differences.csv."""
    for construct in results.summary.constructs:
        named = {"name": name_of(construct)}
        pairs = rows_of(results.differences, Difference, construct=construct)
        yield score_grid(_("%(name)s: scores") % named, results, construct)
        yield difference_grid(_("%(name)s: differences") % named, worth_showing(pairs, results))
