"""How well the questions measure their constructs."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Block, Grid, Section, Text
from analysis.report.construct_names import arm_header, name_of
from analysis.report.numbers import number, percent
from analysis.report.rows import Reliability, Row, distinct, rows_of

HIGH_CEILING = 0.15
LOW_ALPHA = 0.7


@dataclass(frozen=True, kw_only=True)
class ItemRest(Row):
    question: str
    item_rest: float  # its correlation with the other questions of its construct
    suspect: bool


@dataclass(frozen=True, kw_only=True)
class Correlation(Row):
    """Between constructs a and b."""

    a: str
    b: str
    r: float


def section(results: Results) -> Section:
    return Section("measurement", _("Measurement"), list(blocks(results)))


def blocks(results: Results) -> Iterator[Block]:
    scales = rows_of(results.reliability, Reliability)
    if not scales:
        return
    for caution in cautions(scales):
        yield Text(caution, "caution")
    yield reliability_grid(scales, arm_header(results))
    yield item_rest_grid(rows_of(results.item_rest, ItemRest))
    correlations = rows_of(results.correlations, Correlation)
    if correlations:
        yield correlation_grid(correlations)


def cautions(scales: list[Reliability]) -> Iterator[str]:
    """A ceiling is judged for each algorithm, and alpha for all of them pooled."""
    for scale in scales:
        construct = name_of(scale.construct)
        if scale.algorithm and scale.ceiling > HIGH_CEILING:
            text = _(
                "%(construct)s: %(share)s of the scores for %(algorithm)s are at the top of the "
                "scale, which can hide differences."
            )
            share = percent(scale.ceiling)
            yield text % {"construct": construct, "share": share, "algorithm": scale.algorithm}
        if not scale.algorithm and scale.alpha < LOW_ALPHA:
            text = _(
                "%(construct)s: alpha is below 0.7, so its questions may not measure one thing."
            )
            yield text % {"construct": construct}


def reliability_grid(scales: list[Reliability], arm: str) -> Grid:
    headers = [_("Construct"), arm, _("Alpha"), _("At the floor"), _("At the ceiling")]
    rows = [
        [
            name_of(scale.construct),
            scale.algorithm or _("Pooled"),
            number(scale.alpha),
            percent(scale.floor),
            percent(scale.ceiling),
        ]
        for scale in scales
    ]
    return Grid(_("Reliability"), headers, rows, labels=2)


def item_rest_grid(items: list[ItemRest]) -> Grid:
    rows = [[item.question, number(item.item_rest)] for item in items]
    strong = [item.suspect for item in items]
    return Grid(_("Item-rest correlations"), [_("Question"), "r"], rows, strong=strong)


def correlation_grid(correlations: list[Correlation]) -> Grid:
    """The matrix's lower triangle, so the first construct needs no row and the last no column."""
    written = {(pair.a, pair.b): number(pair.r) for pair in correlations}
    constructs = distinct(construct for pair in written for construct in pair)
    columns = constructs[:-1]
    rows = []
    for construct in constructs[1:]:
        cells = [written.get((column, construct), "") for column in columns]
        rows.append([name_of(construct), *cells])
    return Grid(_("Correlations between constructs"), ["", *map(name_of, columns)], rows)
