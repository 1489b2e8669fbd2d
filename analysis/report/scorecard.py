"""Offline measures, behaviour and answers together: where they disagree, and which
predicts which.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from django.utils.translation import gettext as _

from analysis.engine import measures
from analysis.engine.results import Results
from analysis.report import offline, standings
from analysis.report.blocks import (
    Grid,
    Row,
    Section,
    Text,
    absent,
    clear,
    interval,
    number,
    p_value,
    rows_of,
)
from analysis.report.measure_names import OFFLINE
from analysis.report.standings import Standing
from analysis.report.wording import name_of

MOST_FINDINGS = 4


def stand_ins(results: Results) -> Iterator[tuple[Standing, Standing]]:
    """Each measure, with the construct that it is usually taken to stand for."""
    asked, seen = standings.of_constructs(results), standings.of_measures(results, measures.OFFLINE)
    if not asked:
        return
    overall = results.summary.outcome or next(iter(asked))
    namesakes = [(name, name) for name in ("novelty", "diversity", "serendipity")]
    for measure, construct in [("ndcg", overall), ("ndcg", "accuracy"), *namesakes]:
        if measure in seen and construct in asked:
            yield seen[measure], asked[construct]
    for outcome in standings.of_outcomes(results).values():
        yield outcome, asked[overall]
    for name, behaviour in standings.of_measures(results, measures.BEHAVIOUR).items():
        if name.endswith(": picks"):
            yield behaviour, asked[overall]


def disagreements(results: Results) -> list[Text]:
    """Only where both rankings are clear: two noisy rankings differ all the time."""
    found = []
    for measure, construct in stand_ins(results):
        turned = [
            (liked, other) for liked, other in construct.wins if (other, liked) in measure.wins
        ]
        if turned:
            liked, other = max(
                turned, key=lambda pair: abs(construct.values[pair[0]] - construct.values[pair[1]])
            )
            text = _(
                "%(measure)s is better for %(other)s than for %(liked)s, but people rate "
                "%(liked)s better on %(construct)s."
            )
            found.append(
                text
                % {
                    "measure": measure.label,
                    "other": other,
                    "liked": liked,
                    "construct": construct.label,
                }
            )
    return [Text(text, "caution") for text in list(dict.fromkeys(found))[:MOST_FINDINGS]] or [
        Text(
            _("No measure clearly ranks two algorithms the other way round from what people said.")
        )
    ]


def from_source(source: str, rows: Iterable[Standing]) -> list[Standing]:
    return [replace(row, label=f"{source} · {row.label}") for row in rows]


def scorecard(results: Results) -> Section:
    section, algorithms = (
        Section("scorecard", _("Scorecard"), unfolded=True),
        results.summary.algorithms,
    )
    seen, outcomes = (
        standings.of_measures(results, measures.OFFLINE),
        standings.of_outcomes(results),
    )
    if not (seen or outcomes):
        return section
    whole = standings.of_whole_files(results)
    closest = whole | seen  # to what people rated
    rows = [
        *from_source(_("Asked"), standings.of_constructs(results).values()),
        *from_source(
            _("Offline"), (closest[name] for name in offline.HEADLINE_MEASURES if name in closest)
        ),
        *from_source(_("Behaviour"), standings.of_measures(results, measures.BEHAVIOUR).values()),
        *from_source(_("A/B test"), outcomes.values()),
    ]
    every_measure = [source[name] for name in OFFLINE for source in (seen, whole) if name in source]
    section.blocks = [
        *disagreements(results),
        *standings.grid_of(standings.marks_note(), rows, algorithms),
    ]
    if unsaid := [name for name, outcome in outcomes.items() if not outcome.better]:
        text = _(
            "Not marked or compared with the answers until you say which way is better: %(names)s."
        )
        section.blocks.append(Text(text % {"names": ", ".join(unsaid)}, "caution"))
    section.blocks += [
        *offline.trade_offs(closest, algorithms),
        *standings.grid_of(_("All offline measures"), every_measure, algorithms, folded=True),
        Text(
            _(
                "“The lists seen” are those that participants rated, with the answers' weights. "
                "“All lists” are those in the imported files, unweighted."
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
            "%(construct)s goes most with %(measure)s: %(slope)s points %(interval)s for each "
            "standard deviation more."
        )
        values = {
            "construct": name_of(row["construct"]),
            "measure": OFFLINE.get(row["measure"], row["measure"]),
            "interval": interval(row),
        }
        section.blocks.append(
            Text(
                text % (values | {"slope": "+" * (row["estimate"] > 0) + number(row["estimate"])}),
                "headline",
            )
        )
    section.unfolded = bool(strongest)
    cells = [
        [
            OFFLINE.get(r["measure"], r["measure"]),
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
                "These are associations between lists, with the algorithm and the position held "
                "fixed. Holm's correction covers the whole table."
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
