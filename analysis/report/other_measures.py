"""The sections on what is not a construct: single items, choices, ranks and behaviour."""

import pandas as pd
from django.utils.translation import gettext as _

from analysis.engine import measures
from analysis.engine.results import Results
from analysis.report import charts
from analysis.report.blocks import (
    Chart,
    Charts,
    Grid,
    Row,
    Section,
    clear,
    digits_for,
    number,
    p_value,
    percent,
    rows_of,
    with_interval,
)
from analysis.report.measure_names import measure_name
from analysis.report.verdicts import effective_n, pair_label, points_of


def estimate_chart(
    name: str,
    title: str,
    rows: list[Row],
    pairs: list[Row],
    sizes: tuple[str, list[str]],
    share: bool = False,
) -> Chart:
    """Each algorithm's estimate, with the pairs' differences in the table behind.

    `sizes` is a heading and its cells.
    """
    digits = digits_for(pd.Series([row["estimate"] for row in rows]))

    def show(value: float) -> str:
        return percent(value) if share else number(value, digits)

    cells = [
        [row["algorithm"], with_interval(row, show), size, ""]
        for row, size in zip(rows, sizes[1], strict=True)
    ]
    cells += [
        [pair_label(row), with_interval(row, show), "", p_value(row["p_holm"])] for row in pairs
    ]
    strong = [False] * len(rows) + [clear(row) for row in pairs]
    table = Grid(title, ["", _("Estimate"), sizes[0], _("Holm p")], cells, strong=strong)
    return Chart(
        name, charts.intervals(title, points_of(rows), (0, 1) if share else (), show), table
    )


def measure_chart(results: Results, measure: str, kind: str, name: str) -> Chart:
    rows = rows_of(results.measure_scores, measure=measure, kind=kind)
    rows = [row | {"algorithm": row["algorithm"] or _("Everyone")} for row in rows]
    pairs = rows_of(results.measure_differences, measure=measure, kind=kind)
    sizes = (_("Effective n"), [effective_n(row) for row in rows])
    title = measure_name(measure, kind)
    if kind in {measures.SHARE, measures.RANK} and any(row["n"] < row["answered"] for row in rows):
        title = _("%(measure)s, of those who saw it") % {"measure": title}
    return estimate_chart(
        name, title, rows, pairs, sizes, kind in {measures.SHARE, measures.ITEM_RATE}
    )


def measure_charts(results: Results, kinds: set[str], prefix: str) -> list[Charts]:
    found = dict.fromkeys(
        (row["measure"], row["kind"])
        for row in rows_of(results.measure_scores)
        if row["kind"] in kinds
    )
    return (
        [
            Charts(
                [
                    measure_chart(results, *key, f"{prefix}-{index}")
                    for index, key in enumerate(found, 1)
                ]
            )
        ]
        if found
        else []
    )


def items(results: Results) -> Section:
    section = Section(
        "items",
        _("Answers about single items"),
        [*measure_charts(results, {measures.ITEM_RATE}, "items")],
    )
    if worst := rows_of(results.worst_items):
        cells = [[row["algorithm"], row["title"], row["unwanted"], row["shown"]] for row in worst]
        section.blocks.append(
            Grid(
                _("Items that people said should not be recommended"),
                [_("Algorithm"), _("Item"), _("Objections"), _("Shown")],
                cells,
                2,
            )
        )
    return section


def choices(results: Results) -> Section:
    kinds = {measures.SHARE, measures.MEAN, measures.RANK}
    return Section(
        "choices",
        _("Choices, ranks and other questions"),
        [*measure_charts(results, kinds, "choices")],
    )


def behaviour(results: Results) -> Section:
    return Section(
        "behaviour", _("Behaviour"), [*measure_charts(results, {measures.BEHAVIOUR}, "behaviour")]
    )
