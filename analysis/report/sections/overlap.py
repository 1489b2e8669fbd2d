"""How many items two algorithms' lists for one person have in common."""

from collections.abc import Iterator
from itertools import combinations

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.metrics.evaluation import OVERLAP
from analysis.report.blocks import Block, Grid, Section, Text
from analysis.report.numbers import percent
from analysis.report.rows import OfflineValue, rows_of

TOO_ALIKE = 0.7


def section(results: Results) -> Section:
    return Section("overlap", _("Overlap"), list(blocks(results)))


def blocks(results: Results) -> Iterator[Block]:
    figures = rows_of(results.offline, OfflineValue)
    algorithms = sorted({figure.algorithm for figure in figures})
    if len(algorithms) < 2:
        return
    shares = {
        (figure.algorithm, figure.measure.removeprefix(OVERLAP)): figure.value
        for figure in figures
        if figure.measure.startswith(OVERLAP)
    }
    for a, b in combinations(algorithms, 2):
        share = shares.get((a, b), 0)
        if share >= TOO_ALIKE:
            text = _(
                "%(a)s and %(b)s share %(share)s of their items, so people may not be able to tell "
                "them apart."
            )
            yield Text(text % {"a": a, "b": b, "share": percent(share)}, "caution")
    rows = []
    for a in algorithms:
        cells = [percent(shares.get((a, b))) for b in algorithms]
        rows.append([a, *cells])
    caption = _("Share of one person's items that two algorithms have in common")
    yield Grid(caption, ["", *algorithms], rows)
