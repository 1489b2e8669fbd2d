"""The constructs that are about the participants themselves."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Block, Cell, Grid, Section, Text
from analysis.report.construct_names import arm_header, name_of, place_name
from analysis.report.estimates import difference_grid
from analysis.report.numbers import interval, number, p_value, with_interval
from analysis.report.rows import Difference, PersonScale, Score, rows_of


def section(results: Results) -> Section:
    title = _("About the participants")
    scales = rows_of(results.person_constructs, PersonScale)
    if not scales:
        return Section("persons", title)
    explanation = _("These constructs are scored once for each person, whatever lists they saw.")
    return Section("persons", title, [Text(explanation), grid(scales), *by_arm(results, scales)])


def by_arm(results: Results, scales: list[PersonScale]) -> Iterator[Block]:
    """Where people had different arms, those can differ at the end, and in their change."""
    for scale in scales:
        where = {"construct": scale.construct, "place": scale.place}
        if scores := rows_of(results.person_arm_scores, Score, **where):
            caption = f"{name_of(scale.construct)}, {place_name(scale.place)}"
            rows = [[score.algorithm, with_interval(score), number(score.n, 0)] for score in scores]
            yield Grid(caption, [arm_header(results), _("Mean"), "n"], rows)
            pairs = rows_of(results.person_arm_differences, Difference, **where)
            yield difference_grid(
                _("%(name)s: differences") % {"name": caption}, pairs, folded=len(pairs) > 1
            )


def grid(scales: list[PersonScale]) -> Grid:
    headers = [_("Construct"), _("Asked"), _("Mean"), _("Interval (95%)"), _("SD"), "n", "p"]
    rows: list[list[Cell]] = [
        [
            name_of(scale.construct),
            place_name(scale.place),
            number(scale.estimate),
            interval(scale.low, scale.high),
            number(scale.sd),
            scale.n,
            p_value(scale.p),
        ]
        for scale in scales
    ]
    return Grid(_("Scores"), headers, rows, labels=2)
