"""Offline measures, behaviour and answers together: where they disagree, and which predicts which."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis import measures
from analysis.report import offline
from analysis.report.blocks import Grid, Row, Section, Text, absent, clear, interval, number, p_value, rows_of
from analysis.report.measure_names import OFFLINE, measure_name
from analysis.report.verdicts import name_of, verdict_of
from analysis.results import Results

MOST_FINDINGS = 4


def kind_rows(results: Results, kind: str) -> dict[str, dict[str, float]]:
    scores = results.measure_scores
    return offline.by_measure(scores[scores["kind"] == kind] if len(scores) else scores, "estimate")


def comparisons(results: Results) -> Iterator[tuple[str, list[Row], str]]:
    """Each measure's differences, with the construct that it is usually taken to stand for."""
    constructs = results.summary["constructs"]
    if not constructs:
        return
    overall = results.summary.get("outcome", constructs[0])
    for measure, construct in [
        ("ndcg", overall),
        ("ndcg", "accuracy"),
        *((name, name) for name in ("novelty", "diversity", "serendipity")),
    ]:
        if construct in constructs:
            yield (
                str(OFFLINE[measure]),
                rows_of(results.measure_differences, measure=measure, kind=measures.OFFLINE),
                construct,
            )
    for measure in offline.by_measure(results.outcomes, "estimate"):
        yield measure, rows_of(results.outcome_differences, measure=measure), overall
    for measure in kind_rows(results, measures.BEHAVIOUR):
        if measure.endswith(": picks"):
            yield (
                measure_name(measure, measures.BEHAVIOUR),
                rows_of(results.measure_differences, measure=measure),
                overall,
            )


def disagreements(results: Results) -> list[Text]:
    """Only where both rankings are clear: two noisy rankings differ all the time."""
    found = []
    for label, pairs, construct in comparisons(results):
        asked = {(row["a"], row["b"]): row for row in rows_of(results.differences, construct=construct)}
        turned = [
            said
            for row in pairs
            if (said := asked.get((row["a"], row["b"]))) and verdict_of(row) * verdict_of(said) < 0
        ]
        for row in sorted(turned, key=lambda row: -abs(row["estimate"]))[:1]:
            liked, other = (row["a"], row["b"]) if row["estimate"] > 0 else (row["b"], row["a"])
            text = _(
                "%(measure)s is higher for %(other)s than for %(liked)s, but people put %(liked)s higher on %(construct)s."
            )
            found.append(text % {"measure": label, "other": other, "liked": liked, "construct": name_of(construct)})
    return [Text(text, "caution") for text in list(dict.fromkeys(found))[:MOST_FINDINGS]] or [
        Text(_("No measure clearly ranks two algorithms the other way round from what people said."))
    ]


def scorecard(results: Results) -> Section:
    section, algorithms = Section("scorecard", _("Scorecard"), unfolded=True), results.summary["algorithms"]
    shown, outcomes = kind_rows(results, measures.OFFLINE), offline.by_measure(results.outcomes, "estimate")
    if not (shown or outcomes):
        return section
    figures = offline.by_measure(results.offline, "value") | shown
    rows = [
        (_("Asked"), name_of(name), "", values)
        for name, values in offline.by_measure(results.scores, "estimate", "construct").items()
    ]
    rows += [
        (_("Offline"), str(OFFLINE[name]), name, figures[name]) for name in offline.HEADLINE_MEASURES if name in figures
    ]
    rows += [
        (_("Behaviour"), measure_name(name, measures.BEHAVIOUR), name, values)
        for name, values in kind_rows(results, measures.BEHAVIOUR).items()
    ]
    rows += [(_("A/B test"), name, "", values) for name, values in outcomes.items()]
    cells = [
        [f"{source} · {label}", *offline.ranked_cells(key, values, algorithms)] for source, label, key, values in rows
    ]
    section.blocks = [
        *disagreements(results),
        Grid(offline.marks_note(), [_("Measure"), *algorithms], cells),
        *offline.trade_offs(figures, algorithms),
        *offline.measure_grid(_("All offline measures"), figures, list(OFFLINE), algorithms, folded=True),
        Text(
            _(
                "Measures of a single list are those of the lists that people saw, with the answers' weights. Coverage and prediction errors are those of all imported files."
            ),
            "made",
        ),
        *(Text(str(note), "made") for note in results.offline_notes),
    ]
    return section


def links(results: Results) -> Section:
    section = Section("links", _("Which offline measure predicts which perception?"))
    if not (rows := [row for row in rows_of(results.associations) if not absent(row["estimate"])]):
        return section
    strongest: dict[str, Row] = {}
    for row in sorted(filter(clear, rows), key=lambda row: -abs(row["estimate"])):
        strongest.setdefault(row["construct"], row)
    for row in list(strongest.values())[:MOST_FINDINGS]:
        text = _(
            "%(construct)s goes most with %(measure)s: %(slope)s points %(interval)s for each standard deviation more."
        )
        values = {
            "construct": name_of(row["construct"]),
            "measure": measure_name(row["measure"], measures.OFFLINE),
            "interval": interval(row),
        }
        section.blocks.append(
            Text(text % (values | {"slope": "+" * (row["estimate"] > 0) + number(row["estimate"])}), "headline")
        )
    section.unfolded = bool(strongest)
    cells = [
        [
            measure_name(r["measure"], measures.OFFLINE),
            name_of(r["construct"]),
            number(r["estimate"]),
            interval(r),
            p_value(r["p_holm"]),
        ]
        for r in rows
    ]
    section.blocks += [
        *([] if strongest else [Text(_("No offline measure clearly goes with any construct."))]),
        Text(
            _(
                "These are associations between lists, with the algorithm and the position held fixed. Holm's correction covers the whole table."
            )
        ),
        Grid(
            _("Every measure with every construct"),
            [_("Measure"), _("Construct"), _("Estimate"), _("Interval (95%)"), _("Holm p")],
            cells,
            2,
            [clear(row) for row in rows],
            folded=True,
        ),
    ]
    return section
