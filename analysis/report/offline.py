"""Offline measures and A/B outcomes in words, tables and charts."""

from collections.abc import Mapping, Sequence

import pandas as pd
from django.utils.translation import gettext as _

from analysis.metrics.evaluation import OVERLAP
from analysis.report import charts
from analysis.report.blocks import (
    Chart,
    Charts,
    Grid,
    Section,
    Text,
    absent,
    digits_for,
    number,
    p_value,
    percent,
    rows_of,
)
from analysis.report.measure_names import LOWER_IS_BETTER, OFFLINE
from analysis.report.other_measures import estimate_chart
from analysis.report.verdicts import higher_first
from analysis.results import Results

HEADLINE_MEASURES = ["ndcg", "rmse", "diversity", "novelty", "serendipity", "catalogue_coverage"]
TOO_ALIKE = 0.7
SPLIT_ALARM = 0.001  # the check is run on every test, so the usual 5% would cry wolf

Figures = Mapping[str, Mapping[str, float]]  # measure -> algorithm -> value


def by_measure(rows: pd.DataFrame, value: str, key: str = "measure") -> dict[str, dict[str, float]]:
    figures: dict[str, dict[str, float]] = {}
    for row in rows_of(rows):
        if not absent(row[value]):
            figures.setdefault(row[key], {})[row["algorithm"]] = row[value]
    return figures


def ranked_cells(measure: str, values: Mapping[str, float], algorithms: Sequence[str]) -> list[str]:
    digits, lower = digits_for(pd.Series(values)), measure.rpartition(": ")[2] in LOWER_IS_BETTER
    best = number((min if lower else max)(values.values()), digits)
    mark = ("▼ " if lower else "▲ ") * (len({number(value, digits) for value in values.values()}) > 1)
    return [mark * (cell == best) + cell for cell in (number(values.get(name), digits) for name in algorithms)]


def measure_grid(
    caption: str, figures: Figures, names: Sequence[str], algorithms: Sequence[str], folded: bool = False
) -> list[Grid]:
    cells = [[OFFLINE[name], *ranked_cells(name, figures[name], algorithms)] for name in names if name in figures]
    return [Grid(caption, [_("Measure"), *algorithms], cells, folded=folded)] if cells else []


def marks_note() -> str:
    return _("▲ highest; ▼ lowest, where lower is better")


def trade_offs(figures: Figures, algorithms: Sequence[str]) -> list[Charts]:
    found = []
    for name in ["novelty", "diversity", "catalogue_coverage"]:
        x, y, label = figures.get(name, {}), figures.get("ndcg", {}), str(OFFLINE[name])
        if len(x.keys() & y.keys()) > 1:
            series = [(arm, [(x[arm], y[arm])] if arm in x and arm in y else []) for arm in algorithms]
            title = _("Accuracy against: %(measure)s") % {"measure": label}
            table = Grid(
                title,
                [_("Algorithm"), label, "nDCG"],
                [[arm, number(x.get(arm), 3), number(y.get(arm), 3)] for arm in algorithms],
            )
            found.append(Chart(f"trade-off-{name}", charts.scatter(title, label, "nDCG", series), table))
    return [Charts(found)] if found else []


def overlap(figures: Figures, algorithms: Sequence[str]) -> Section:
    shares = {(a, b): figures.get(OVERLAP + b, {}).get(a) for a in algorithms for b in algorithms}
    text = _("%(a)s and %(b)s share %(share)s of their items, so people may not be able to tell them apart.")
    alike = [
        Text(text % {"a": a, "b": b, "share": percent(share)}, "caution")
        for (a, b), share in shares.items()
        if a < b and (share or 0) >= TOO_ALIKE
    ]
    grid = Grid(
        _("Share of one person's items that two algorithms have in common"),
        ["", *algorithms],
        [[a, *(percent(shares[a, b]) for b in algorithms)] for a in algorithms],
    )
    return Section("overlap", _("Overlap"), [*alike, grid] if len(algorithms) > 1 else [])


def curves(results: Results) -> Section:
    found = []
    axes = {"recall": _("Recall"), "precision": _("Precision"), "false_positive_rate": _("False positive rate")}
    if rows := rows_of(results.curves):
        for name, title, x, y in [
            ("precision-recall", _("Precision against recall"), "recall", "precision"),
            ("roc", "ROC", "false_positive_rate", "recall"),
        ]:
            series = [
                (str(arm), list(zip(own[x], own[y], strict=True))) for arm, own in results.curves.groupby("algorithm")
            ]
            cells = [[row["algorithm"], number(row["k"], 0), number(row[x], 4), number(row[y], 4)] for row in rows]
            found.append(
                Chart(
                    name,
                    charts.scatter(title, axes[x], axes[y], series),
                    Grid(title, [_("Algorithm"), "k", axes[x], axes[y]], cells),
                )
            )
    return Section("curves", _("At each list length"), [Charts(found)] if found else [])


def outcome_chart(results: Results, measure: str, name: str) -> Chart:
    rows = rows_of(results.outcomes, measure=measure)
    pairs = [higher_first(row) for row in rows_of(results.outcome_differences, measure=measure)]
    return estimate_chart(name, measure, rows, pairs, ("n", [number(row["n"], 0) for row in rows]))


def outcomes(results: Results) -> Section:
    section = Section("outcomes", _("A/B test outcomes"))
    if not (split := rows_of(results.split)):
        return section
    if split[0]["p"] < SPLIT_ALARM:
        text, style = (
            _(
                "The split of users does not match the plan (p: %(p)s). Something other than chance sorted them, so do not trust these comparisons until you know what."
            ),
            "caution",
        )
        section.unfolded = True
    else:
        text, style = _("The split of users is in line with the plan (p: %(p)s)."), ""
    section.blocks.append(Text(text % {"p": p_value(split[0]["p"])}, style))
    if rows := rows_of(results.outcomes):
        names = dict.fromkeys(row["measure"] for row in rows)
        digits = {
            name: digits_for(results.outcomes.loc[results.outcomes["measure"] == name, "estimate"]) for name in names
        }
        spread = [
            [
                r["measure"],
                r["algorithm"],
                *(number(r[k], digits[r["measure"]]) for k in ("estimate", "sd", "p10", "median", "p90")),
            ]
            for r in rows
        ]
        section.blocks += [
            Charts([outcome_chart(results, name, f"outcome-{index}") for index, name in enumerate(names, 1)]),
            Grid(
                _("Spread between users"),
                [_("Measure"), _("Algorithm"), _("Mean"), _("SD"), "10%", _("Median"), "90%"],
                spread,
                2,
            ),
        ]
    cells = [
        [row["algorithm"], number(row["users"], 0), percent(row["share"], 1), percent(row["planned"], 1)]
        for row in split
    ]
    section.blocks.append(
        Grid(_("Split of users"), [_("Algorithm"), "n", _("Share"), _("Planned")], cells, folded=True)
    )
    return section


def sections(results: Results) -> list[Section]:
    """The page that needs no answers."""
    figures = by_measure(results.offline, "value")
    algorithms = sorted(results.offline["algorithm"].unique())
    main = Section(
        "measures",
        _("Measures"),
        [
            *measure_grid(marks_note(), figures, HEADLINE_MEASURES, algorithms),
            *trade_offs(figures, algorithms),
            *measure_grid(_("All offline measures"), figures, list(OFFLINE), algorithms, folded=True),
            *(Text(str(note), "caution") for note in results.notes),
            *(Text(str(note), "made") for note in results.offline_notes),
        ],
    )
    return [
        section
        for section in (main, overlap(figures, algorithms), curves(results), outcomes(results))
        if section.blocks
    ]
