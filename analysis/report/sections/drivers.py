"""Which of the other constructs account for the gaps in the overall one."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Block, Grid, Section, Text
from analysis.report.construct_names import name_of
from analysis.report.estimates import MOST_PAIRS_SHOWN, effect_cells, effect_headers, worth_showing
from analysis.report.numbers import absent, number, percent, with_interval
from analysis.report.rows import Difference, Effect, Estimate, rows_of


@dataclass(frozen=True, kw_only=True)
class Slope(Effect):
    """Points of the outcome per point of this construct."""

    construct: str
    se: float


@dataclass(frozen=True, kw_only=True)
class GapPart(Estimate):
    """The points of a pair's gap in the outcome that this construct accounts for."""

    construct: str


def section(results: Results) -> Section:
    title = _("Why the winner wins")
    outcome = results.summary.outcome
    slopes = rows_of(results.regression, Slope)
    if outcome is None or all(absent(slope.se) for slope in slopes):
        return Section("drivers", title)
    named = {"outcome": name_of(outcome)}
    if not results.winner(outcome):
        title = _("What goes with %(outcome)s") % named
    explanation = _(
        "How %(outcome)s goes with the other constructs, with algorithm and position held "
        "equal. This is association, not cause."
    )
    blocks: list[Block] = [
        Text(explanation % named),
        slope_grid(slopes, outcome),
        gap_grid(results, outcome),
    ]
    return Section("drivers", title, blocks)


def slope_grid(slopes: list[Slope], outcome: str) -> Grid:
    caption = _("Points of %(outcome)s per point of each construct") % {"outcome": name_of(outcome)}
    headers = [_("Construct"), *effect_headers()]
    rows = [[name_of(slope.construct), *effect_cells(slope)] for slope in slopes]
    return Grid(caption, headers, rows, strong=[slope.clear for slope in slopes])


def part_cell(part: GapPart, gap: Difference) -> str:
    """A share of a gap that may be 0 means nothing, so only a clear gap's parts have one."""
    if not gap.clear:
        return with_interval(part)
    return f"{with_interval(part)} ({percent(part.estimate / gap.estimate)})"


def gap_grid(results: Results, outcome: str) -> Grid:
    constructs = []  # every pair has the same
    rows = []
    gaps = rows_of(results.differences, Difference, construct=outcome)
    for gap in worth_showing(gaps, results):
        parts = rows_of(results.gap_parts, GapPart, a=gap.a, b=gap.b)
        constructs = [name_of(part.construct) for part in parts]
        cells = [part_cell(part, gap) for part in parts]
        left_over = gap.estimate - sum(part.estimate for part in parts)
        rows.append([gap.label, number(gap.estimate), *cells, number(left_over)])
    text = _("How much of each gap in %(outcome)s each construct accounts for")
    headers = [_("Pair"), _("Gap"), *constructs, _("Left over")]
    return Grid(
        text % {"outcome": name_of(outcome)}, headers, rows, folded=len(rows) > MOST_PAIRS_SHOWN
    )
