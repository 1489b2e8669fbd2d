"""How well the questions measure their constructs, against the marks that reviewers use."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.persons import CHANGE
from analysis.engine.results import Results
from analysis.report.blocks import Block, Cell, Grid, Section, Text
from analysis.report.construct_names import arm_header, name_of, place_name
from analysis.report.numbers import absent, number, percent
from analysis.report.rows import PersonScale, Reliability, Row, distinct, rows_of
from blindtaste.core.errors import some

HIGH_CEILING = 0.15
LOW_RELIABILITY = 0.7
LOW_LOADING = 0.7
LOW_AVE = 0.5
HIGH_HTMT = 0.85
MOST_NAMED = 8

Scale = Reliability | PersonScale


@dataclass(frozen=True, kw_only=True)
class Item(Row):
    question: str
    loading: float
    item_rest: float  # its correlation with the other questions of its construct
    suspect: bool


@dataclass(frozen=True, kw_only=True)
class Correlation(Row):
    """Between constructs a and b."""

    a: str
    b: str
    r: float
    htmt: float


def section(results: Results) -> Section:
    return Section("measurement", _("Measurement"), list(blocks(results)))


def blocks(results: Results) -> Iterator[Block]:
    reliabilities = rows_of(results.reliability, Reliability)
    if not reliabilities:
        return
    items = [item for item in rows_of(results.item_rest, Item) if not absent(item.item_rest)]
    correlations = rows_of(results.correlations, Correlation)
    notes = [
        *on_scales(scales_of(results)),
        *on_items(items),
        *on_overlap(correlations),
        *on_ceilings(reliabilities),
    ]
    yield from (Text(note, "caution") for note in notes)
    yield from scale_grids(results)
    if items:
        yield item_grid(items)
    if not all(absent(pair.htmt) for pair in correlations):
        yield triangle("HTMT", correlations, lambda pair: pair.htmt)
    if correlations:
        yield triangle(_("Correlations between constructs"), correlations, lambda pair: pair.r)
    yield reliability_grid(reliabilities, arm_header(results))


def scales_of(results: Results) -> dict[str, Scale]:
    """By label, those that have several questions. The lists' are pooled over the conditions."""
    scales: dict[str, Scale] = {}
    for pooled in rows_of(results.reliability, Reliability, algorithm=""):
        scales[name_of(pooled.construct)] = pooled
    for own in rows_of(results.person_constructs, PersonScale):
        if own.place != CHANGE:
            scales[f"{name_of(own.construct)}, {place_name(own.place)}"] = own
    return {label: scale for label, scale in scales.items() if scale.items > 1}


def on_scales(scales: dict[str, Scale]) -> Iterator[str]:
    for label, scale in scales.items():
        named = {"construct": label}
        if scale.alpha < LOW_RELIABILITY:
            yield (
                _("%(construct)s: alpha is below 0.7, so its questions may not measure one thing.")
                % named
            )
        elif scale.omega < LOW_RELIABILITY:
            yield _("%(construct)s: omega is below 0.7, so its scores are noisy.") % named
        if scale.ave < LOW_AVE:
            yield (
                _(
                    "%(construct)s: AVE is below 0.5, so its questions hold more noise "
                    "than what they share."
                )
                % named
            )


def on_items(items: list[Item]) -> Iterator[str]:
    if weak := [item.question for item in items if item.loading < LOW_LOADING]:
        text = _(
            "These questions load below 0.7, so they reflect their construct only weakly: "
            "%(codes)s."
        )
        yield text % {"codes": some(weak, MOST_NAMED)}


def on_overlap(correlations: list[Correlation]) -> Iterator[str]:
    pairs = [
        f"{name_of(pair.a)} / {name_of(pair.b)}" for pair in correlations if pair.htmt >= HIGH_HTMT
    ]
    if pairs:
        text = _("HTMT is 0.85 or more, so people may not tell these apart: %(pairs)s.")
        yield text % {"pairs": some(pairs, MOST_NAMED)}


def on_ceilings(reliabilities: list[Reliability]) -> Iterator[str]:
    text = _(
        "%(construct)s: %(share)s of the scores for %(algorithm)s are at the top of the "
        "scale, which can hide differences."
    )
    for scale in reliabilities:
        if scale.algorithm and scale.ceiling > HIGH_CEILING:
            yield text % {
                "construct": name_of(scale.construct),
                "share": percent(scale.ceiling),
                "algorithm": scale.algorithm,
            }


def scale_grids(results: Results) -> list[Grid]:
    """None if every construct has only one question."""
    rows: list[list[Cell]] = [
        [label, scale.items, number(scale.alpha), number(scale.omega), number(scale.ave)]
        for label, scale in scales_of(results).items()
    ]
    headers = [_("Construct"), _("Questions"), _("Alpha"), _("Omega"), "AVE"]
    return [Grid(_("Reliability"), headers, rows)] if rows else []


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
    return Grid(_("Alpha, floors and ceilings in detail"), headers, rows, labels=2, folded=True)


def item_grid(items: list[Item]) -> Grid:
    rows = [[item.question, number(item.loading), number(item.item_rest)] for item in items]
    strong = [item.suspect for item in items]
    return Grid(
        _("Questions"), [_("Question"), _("Loading"), _("Item-rest r")], rows, strong=strong
    )


def triangle(
    caption: str, correlations: list[Correlation], figure: Callable[[Correlation], float]
) -> Grid:
    """A matrix's lower half, so the first construct needs no row and the last no column."""
    written = {(pair.a, pair.b): number(figure(pair)) for pair in correlations}
    constructs = distinct(construct for pair in written for construct in pair)
    columns = constructs[:-1]
    rows = []
    for construct in constructs[1:]:
        cells = [written.get((column, construct), "") for column in columns]
        rows.append([name_of(construct), *cells])
    return Grid(caption, ["", *map(name_of, columns)], rows)
