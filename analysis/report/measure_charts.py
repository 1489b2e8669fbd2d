"""Charts of what is scored but is not a construct: single items, choices, ranks and behaviour."""

from collections.abc import Collection
from dataclasses import replace

from django.utils.translation import gettext as _

from analysis.engine import measures
from analysis.engine.results import Results
from analysis.report.blocks import Block, Chart, Charts
from analysis.report.estimates import effective_n, estimate_chart, size_headers, worth_showing
from analysis.report.measure_names import measure_name
from analysis.report.rows import Difference, MeasureScore, rows_of


def measure_charts(results: Results, kinds: Collection[str], prefix: str) -> list[Block]:
    """A chart for each measure of these kinds, named `prefix`-1 and so on. They are one block."""
    scores = rows_of(results.measure_scores, MeasureScore)
    wanted = dict.fromkeys((score.measure, score.kind) for score in scores if score.kind in kinds)
    charts = [
        measure_chart(results, measure, kind, f"{prefix}-{index}")
        for index, (measure, kind) in enumerate(wanted, 1)
    ]
    return [Charts(charts)] if charts else []


def measure_chart(results: Results, measure: str, kind: str, name: str) -> Chart:
    scores = [
        replace(score, algorithm=score.algorithm or _("Everyone"))
        for score in rows_of(results.measure_scores, MeasureScore, measure=measure, kind=kind)
    ]
    pairs = rows_of(results.measure_differences, Difference, measure=measure, kind=kind)
    pairs = worth_showing(pairs, results)
    title = measure_name(measure, kind)
    seen_by_some = any(score.n < score.answered for score in scores)
    if seen_by_some and kind in {measures.SHARE, measures.RANK}:
        title = _("%(measure)s, of those who saw it") % {"measure": title}
    return estimate_chart(
        name,
        title,
        scores,
        pairs,
        size_header=size_headers(results)[-1],
        sizes=[effective_n(score) for score in scores],
        are_shares=kind in {measures.SHARE, measures.ITEM_RATE, measures.CHOICE_SHARE},
    )
