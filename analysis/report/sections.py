"""The report's detail, one function per section. A section with nothing to say has no blocks."""

import pandas as pd
from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report import charts
from analysis.report.blocks import (
    MISSING,
    Chart,
    Charts,
    Grid,
    Row,
    Section,
    Text,
    absent,
    clear,
    interval,
    number,
    p_value,
    percent,
    rows_of,
    with_interval,
)
from analysis.report.verdicts import (
    effective_n,
    flag_variants,
    pair_label,
    variant_names,
    verdict_of,
)
from analysis.report.wording import name_of

HIGH_CEILING = 0.15
LOW_ALPHA = 0.7


def side_by_side(results: Results) -> Section:
    section = Section("sides", _("Wins, ties and position bias"))
    if len(results.win_shares):
        shares = [
            [name_of(row["construct"]), row["a"], row["b"]]
            + [
                f"{percent(row[k])} {interval(row, percent, k + '_')} ({row[k + '_n']})"
                for k in ("win", "tie", "loss")
            ]
            for row in rows_of(results.win_shares)
        ]
        sides = [
            [name_of(r["construct"]), number(r["estimate"]), interval(r), p_value(r["p"])]
            for r in rows_of(results.position_bias)
        ]
        section.blocks = [
            Text(
                _(
                    "A strength is how far the answers lean to an algorithm, in scale points. The "
                    "strengths add up to 0."
                )
            ),
            Grid(
                _("Weighted shares, with the number of people in brackets"),
                [_("Construct"), "a", "b", _("a wins"), _("Tie"), _("b wins")],
                shares,
                3,
            ),
            Grid(
                _("Position bias: above 0 favours the list on the right"),
                [_("Construct"), _("Estimate"), _("Interval (95%)"), "p"],
                sides,
            ),
        ]
    return section


def answers(results: Results) -> Section:
    figures = []
    for index, question in enumerate(rows_of(results.questions), 1):
        if not (rows := rows_of(results.distributions, question=question["question"])):
            continue
        bars: dict[str, list[float]] = {}
        for row in rows:
            bars.setdefault(
                " | ".join(filter(None, [row["algorithm"], row["against"]])), []
            ).append(row["share"])
        labels = (
            question["labels"].split("|")
            if question["labels"]
            else [str(v) for v in sorted({row["value"] for row in rows})]
        )
        title = (question["text"] or question["question"]) + (
            " " + _("(reversed)") if question["reversed"] else ""
        )
        heading = "A | B" if rows[0]["against"] else _("Algorithm")
        table = Grid(
            question["question"],
            [heading, *labels],
            [[name, *map(percent, shares)] for name, shares in bars.items()],
        )
        figures.append(
            Chart(f"answers-{index}", charts.diverging(title, list(bars.items()), labels), table)
        )
    blocks = [
        Text(_("Weighted shares of the answers as given, before any reversing.")),
        Charts(figures),
    ]
    return Section("answers", _("Answers to each question"), blocks if figures else [])


def variant_grid(results: Results, caption: str, variants: list[str]) -> list[Grid]:
    """The reported differences beside the same under other choices.

    Rows in which a verdict changes stand out.
    """
    variants = [variant for variant in variants if variant in results.summary.variants]
    others = {
        (r["variant"], r["construct"], r["a"], r["b"]): r for r in rows_of(results.sensitivity)
    }

    def cell(row: Row | None) -> str:
        return MISSING if row is None else with_interval(row) + " *" * clear(row)

    cells, changed = [], []
    for row in rows_of(results.differences):
        beside = [
            others.get((variant, row["construct"], row["a"], row["b"])) for variant in variants
        ]
        cells.append([name_of(row["construct"]), pair_label(row), cell(row), *map(cell, beside)])
        changed.append(any(other and verdict_of(other) != verdict_of(row) for other in beside))
    headers = [
        _("Construct"),
        _("Pair"),
        _("As reported"),
        *(variant_names()[variant] for variant in variants),
    ]
    return (
        [
            Grid(
                f"{caption} " + _("(* clear; highlighted where the verdict changes)"),
                headers,
                cells,
                2,
                changed,
            )
        ]
        if variants
        else []
    )


def with_variable_names(results: Results, table: pd.DataFrame) -> list[Row]:
    names = results.settings.variable_names
    return [
        row | {"variable": names.get(row["variable"], row["variable"])} for row in rows_of(table)
    ]


def arm_balance(rows: list[Row]) -> list[Text | Grid]:
    if not rows:
        return []
    lines: dict[tuple[str, str], list[str]] = {}
    for row in rows:
        line = lines.setdefault((row["variable"], row["category"]), [percent(row["population"], 1)])
        line.append(f"{percent(row['sample'], 1)} ({row['respondents']})")
    algorithms = dict.fromkeys(row["algorithm"] for row in rows)
    return [
        Text(
            _(
                "Each arm is weighted to the population on its own, because arms can lose "
                "different kinds of people."
            )
        ),
        Grid(
            _("Balance by arm, before weighting, with the number of people in brackets"),
            [_("Variable"), _("Category"), _("Population"), *algorithms],
            [[*key, *shares] for key, shares in lines.items()],
            2,
        ),
    ]


def weights(results: Results) -> Section:
    summary, importance = results.summary, results.settings.importance
    counts = {
        "n": summary.n,
        "n_eff": number(summary.n_eff, 1),
        "effect": number(summary.design_effect),
    }
    section = Section(
        "weights",
        _("Weights"),
        [Text(_("%(n)s people, effective n %(n_eff)s, design effect %(effect)s.") % counts)],
    )
    shares = {"sample": _("Sample"), "population": _("Population"), "weighted": _("Weighted")}
    shares |= {"with_importance": _("With importance")} if importance else {}
    if balance := with_variable_names(results, results.balance):
        cells = [
            [
                row["variable"],
                row["category"],
                row["respondents"],
                *(percent(row[k], 1) for k in shares),
            ]
            for row in balance
        ]
        section.blocks.append(
            Grid(
                _("Sample against population"),
                [_("Variable"), _("Category"), "n", *shares.values()],
                cells,
                2,
            )
        )
    elif not importance:
        section.blocks.append(Text(_("No weights were used: everyone counts the same.")))
    section.blocks += arm_balance(with_variable_names(results, results.arm_balance))
    if empty := rows_of(results.empty_cells):
        cells = [[row["stratum"], row["algorithm"]] for row in empty]
        section.blocks.append(
            Grid(
                _("Strata in which nobody rated an algorithm"),
                [_("Stratum"), _("Algorithm")],
                cells,
                2,
            )
        )
    section.blocks += variant_grid(
        results, _("Does the verdict rest on the weights?"), ["unweighted", "population"]
    )
    return section


def subgroups(results: Results) -> Section:
    section = Section("subgroups", _("Subgroups"))
    tests = rows_of(results.subgroup_tests)
    if not tests:
        return section
    cells = [
        [
            name_of(r["construct"]),
            r["attribute"],
            number(r["f"]),
            f"{number(r['df1'], 0)}, {number(r['df2'], 0)}",
            p_value(r["p"]),
            p_value(r["p_holm"]),
        ]
        for r in tests
    ]
    caption = _("Does the difference between algorithms differ by group?")
    section.blocks = [
        Text(
            _(
                "Subgroups are exploratory. Holm's correction covers the attributes within one "
                "construct."
            )
        ),
        Grid(
            caption,
            [_("Construct"), _("Attribute"), "F", "df", "p", _("Holm p")],
            cells,
            2,
            [clear(row) for row in tests],
        ),
    ]
    for attribute in dict.fromkeys(row["attribute"] for row in tests):
        lines: dict[tuple[str, str], list[str]] = {}
        for row in rows_of(results.subgroup_scores, attribute=attribute):
            lines.setdefault((name_of(row["construct"]), row["group"]), []).append(
                f"{with_interval(row)} ({effective_n(row)})"
            )
        if not lines:  # anonymising removes the scores of small groups
            continue
        caption = _("Scores by %(attribute)s, with the effective n in brackets") % {
            "attribute": attribute
        }
        headers = [_("Construct"), _("Group"), *results.summary.algorithms]
        section.blocks.append(
            Grid(
                caption, headers, [[*key, *scores] for key, scores in lines.items()], 2, folded=True
            )
        )
    return section


def measurement(results: Results) -> Section:
    section, alphas = Section("measurement", _("Measurement")), rows_of(results.reliability)
    if not alphas:
        return section
    for row in alphas:
        values = {
            "construct": name_of(row["construct"]),
            "algorithm": row["algorithm"],
            "share": percent(row["ceiling"]),
        }
        if row["algorithm"] and row["ceiling"] > HIGH_CEILING:
            text = _(
                "%(construct)s: %(share)s of the scores for %(algorithm)s are at the top of the "
                "scale, which can hide differences."
            )
            section.blocks.append(Text(text % values, "caution"))
        if not row["algorithm"] and row["alpha"] < LOW_ALPHA:
            section.blocks.append(
                Text(
                    _(
                        "%(construct)s: alpha is below 0.7, so its questions may not measure one "
                        "thing."
                    )
                    % values,
                    "caution",
                )
            )
    cells = [
        [
            name_of(r["construct"]),
            r["algorithm"] or _("Pooled"),
            number(r["alpha"]),
            percent(r["floor"]),
            percent(r["ceiling"]),
        ]
        for r in alphas
    ]
    rest = rows_of(results.item_rest)
    section.blocks += [
        Grid(
            _("Reliability"),
            [_("Construct"), _("Algorithm"), _("Alpha"), _("At the floor"), _("At the ceiling")],
            cells,
            2,
        ),
        Grid(
            _("Item-rest correlations"),
            [_("Question"), "r"],
            [[r["question"], number(r["item_rest"])] for r in rest],
            1,
            [r["suspect"] for r in rest],
        ),
    ]
    if pairs := {(row["a"], row["b"]): row["r"] for row in rows_of(results.correlations)}:
        names = list(dict.fromkeys(name for pair in pairs for name in pair))
        cells = [
            [name_of(b), *(number(pairs[a, b]) if (a, b) in pairs else "" for a in names[:-1])]
            for b in names[1:]
        ]
        section.blocks.append(
            Grid(_("Correlations between constructs"), ["", *map(name_of, names[:-1])], cells)
        )
    return section


def drivers(results: Results) -> Section:
    section, slopes = Section("drivers", _("Why the winner wins")), rows_of(results.regression)
    if results.summary.outcome is None or all(absent(row["se"]) for row in slopes):
        return section
    outcome = {"outcome": name_of(results.summary.outcome)}
    if not results.winner(results.summary.outcome):
        section.title = _("What goes with %(outcome)s") % outcome
    cells, parts = [], []
    for pair in rows_of(results.differences, construct=results.summary.outcome):
        parts = rows_of(results.gap_parts, a=pair["a"], b=pair["b"])
        shares = [
            f" ({percent(part['estimate'] / pair['estimate'])})" if clear(pair) else ""
            for part in parts
        ]
        rest = pair["estimate"] - sum(part["estimate"] for part in parts)
        cells.append(
            [
                pair_label(pair),
                number(pair["estimate"]),
                *(with_interval(p) + s for p, s in zip(parts, shares, strict=True)),
                number(rest),
            ]
        )
    section.blocks = [
        Text(
            _(
                "How %(outcome)s goes with the other constructs, with algorithm and position held "
                "equal. This is association, not cause."
            )
            % outcome
        ),
        Grid(
            _("Points of %(outcome)s per point of each construct") % outcome,
            [_("Construct"), _("Estimate"), _("Interval (95%)"), _("Holm p")],
            [
                [
                    name_of(row["construct"]),
                    number(row["estimate"]),
                    interval(row),
                    p_value(row["p_holm"]),
                ]
                for row in slopes
            ],
            strong=[clear(row) for row in slopes],
        ),
        Grid(
            _("How much of each gap in %(outcome)s each construct accounts for") % outcome,
            [_("Pair"), _("Gap"), *(name_of(part["construct"]) for part in parts), _("Left over")],
            cells,
        ),
    ]
    return section


def threats(results: Results) -> Section:
    section = Section("threats", _("Threats to the verdict"))
    if order := rows_of(results.order_effects):
        cells = [
            [
                name_of(r["construct"]),
                r["position"],
                number(r["estimate"]),
                interval(r),
                p_value(r["p_holm"]),
            ]
            for r in order
        ]
        headers = [_("Construct"), _("Position"), _("Estimate"), _("Interval (95%)"), _("Holm p")]
        section.blocks.append(
            Grid(
                _("Order effects: a later list against the first"),
                headers,
                cells,
                strong=[clear(row) for row in order],
            )
        )
    section.blocks += variant_grid(results, _("First list only"), ["first_list"])
    if dropout := rows_of(results.dropout):
        cells = [
            [row["algorithm"], row["reached"], row["left"], percent(row["rate"])] for row in dropout
        ]
        test = "" if absent(p := results.summary.dropout_p) else f" (χ² p {p_value(p)})"
        section.blocks.append(
            Grid(
                _("Drop-out by algorithm") + test,
                [_("Algorithm"), _("Reached its list"), _("Stopped there"), _("Share")],
                cells,
            )
        )
    section.blocks += variant_grid(results, _("Excluded people put back"), ["with_excluded"]) or [
        Text(_("Nobody was excluded."))
    ]
    section.blocks += variant_grid(results, _("Flagged people left out"), list(flag_variants()))
    return section
