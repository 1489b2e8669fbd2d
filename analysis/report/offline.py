"""Offline measures and A/B outcomes in words, tables and charts."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.metrics.evaluation import OVERLAP
from analysis.report import charts, standings
from analysis.report.blocks import (
    Chart,
    Charts,
    Grid,
    Section,
    Text,
    digits_for,
    number,
    p_value,
    percent,
    rows_of,
)
from analysis.report.measure_names import OFFLINE
from analysis.report.other_measures import estimate_chart
from analysis.report.sections import arm_balance
from analysis.report.standings import Standing
from analysis.report.wording import higher_first

HEADLINE_MEASURES = ["ndcg", "rmse", "diversity", "novelty", "serendipity", "catalogue_coverage"]
TOO_ALIKE = 0.7
SPLIT_ALARM = 0.001  # the check is run on every test, so the usual 5% would cry wolf


def trade_offs(measures: Mapping[str, Standing], algorithms: Sequence[str]) -> list[Charts]:
    found, accuracy = [], measures.get("ndcg")
    for name in ["novelty", "diversity", "catalogue_coverage"]:
        other = measures.get(name)
        if not (accuracy and other and len(other.values.keys() & accuracy.values.keys()) > 1):
            continue
        x, y = other.values, accuracy.values
        series = [(arm, [(x[arm], y[arm])] if arm in x and arm in y else []) for arm in algorithms]
        title = _("Accuracy against: %(measure)s") % {"measure": OFFLINE[name]}
        table = Grid(
            title,
            [_("Algorithm"), other.label, accuracy.label],
            [[arm, number(x.get(arm), 3), number(y.get(arm), 3)] for arm in algorithms],
        )
        found.append(
            Chart(
                f"trade-off-{name}",
                charts.scatter(title, other.label, accuracy.label, series),
                table,
            )
        )
    return [Charts(found)] if found else []


def overlap(results: Results, algorithms: Sequence[str]) -> Section:
    values = {(row["algorithm"], row["measure"]): row["value"] for row in rows_of(results.offline)}
    shares = {(a, b): values.get((a, OVERLAP + b)) for a in algorithms for b in algorithms}
    text = _(
        "%(a)s and %(b)s share %(share)s of their items, so people may not be able to tell them "
        "apart."
    )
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
    axes = {
        "recall": _("Recall"),
        "precision": _("Precision"),
        "false_positive_rate": _("False positive rate"),
    }
    if rows := rows_of(results.curves):
        for name, title, x, y in [
            ("precision-recall", _("Precision against recall"), "recall", "precision"),
            ("roc", "ROC", "false_positive_rate", "recall"),
        ]:
            series = [
                (str(arm), list(zip(own[x], own[y], strict=True)))
                for arm, own in results.curves.groupby("algorithm")
            ]
            cells = [
                [row["algorithm"], number(row["k"], 0), number(row[x], 4), number(row[y], 4)]
                for row in rows
            ]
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
                "The split of users does not match the plan (p: %(p)s). Something other than "
                "chance sorted them, so do not trust these comparisons until you know what."
            ),
            "caution",
        )
        section.unfolded = True
    else:
        text, style = _("The split of users is in line with the plan (p: %(p)s)."), ""
    section.blocks.append(Text(text % {"p": p_value(split[0]["p"])}, style))
    section.blocks += [Text(str(note), "caution") for note in results.outcome_notes]
    if rows := rows_of(results.outcomes):
        names = dict.fromkeys(row["measure"] for row in rows)
        digits = {
            name: digits_for(results.outcomes.loc[results.outcomes["measure"] == name, "estimate"])
            for name in names
        }
        spread = [
            [
                r["measure"],
                r["algorithm"],
                *(
                    number(r[k], digits[r["measure"]])
                    for k in ("estimate", "sd", "p10", "median", "p90")
                ),
            ]
            for r in rows
        ]
        section.blocks += [
            Charts(
                [
                    outcome_chart(results, name, f"outcome-{index}")
                    for index, name in enumerate(names, 1)
                ]
            ),
            Grid(
                _("Spread between users"),
                [_("Measure"), _("Algorithm"), _("Mean"), _("SD"), "10%", _("Median"), "90%"],
                spread,
                2,
            ),
        ]
    section.blocks += arm_balance(rows_of(results.outcome_balance))
    cells = [
        [
            row["algorithm"],
            number(row["users"], 0),
            percent(row["share"], 1),
            percent(row["planned"], 1),
        ]
        for row in split
    ]
    section.blocks.append(
        Grid(
            _("Split of users"), [_("Algorithm"), "n", _("Share"), _("Planned")], cells, folded=True
        )
    )
    return section


def sections(results: Results) -> list[Section]:
    """The page that needs no answers."""
    measures = standings.of_whole_files(results)
    headline = [measures[name] for name in HEADLINE_MEASURES if name in measures]
    algorithms = sorted(results.offline["algorithm"].unique())
    main = Section(
        "measures",
        _("Measures"),
        [
            *standings.grid_of(standings.marks_note(), headline, algorithms),
            *trade_offs(measures, algorithms),
            *standings.grid_of(
                _("All offline measures"), list(measures.values()), algorithms, folded=True
            ),
            *(Text(str(note), "caution") for note in results.notes),
            *(Text(str(note), "made") for note in results.offline_notes),
        ],
    )
    return [
        section
        for section in (main, overlap(results, algorithms), curves(results), outcomes(results))
        if section.blocks
    ]
