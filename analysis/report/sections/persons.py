"""The constructs that are about the participants themselves."""

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Cell, Grid, Section, Text
from analysis.report.construct_names import name_of, place_name
from analysis.report.numbers import interval, number
from analysis.report.rows import PersonScale, rows_of


def section(results: Results) -> Section:
    title = _("About the participants")
    scales = rows_of(results.person_constructs, PersonScale)
    if not scales:
        return Section("persons", title)
    explanation = _("These constructs are scored once for each person, whatever lists they saw.")
    return Section("persons", title, [Text(explanation), grid(scales)])


def grid(scales: list[PersonScale]) -> Grid:
    headers = [_("Construct"), _("Asked"), _("Mean"), _("Interval (95%)"), _("SD"), "n", _("Alpha")]
    rows: list[list[Cell]] = [
        [
            name_of(scale.construct),
            place_name(scale.place),
            number(scale.estimate),
            interval(scale.low, scale.high),
            number(scale.sd),
            scale.n,
            number(scale.alpha),
        ]
        for scale in scales
    ]
    return Grid(_("Scores"), headers, rows, labels=2)
