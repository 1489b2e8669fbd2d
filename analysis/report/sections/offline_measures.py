"""The offline measures of all imported lists."""

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report import standings
from analysis.report.blocks import Section, Text


def section(results: Results) -> Section:
    measures = standings.of_whole_files(results)
    algorithms = sorted(results.offline["algorithm"].unique())
    headline_measures = standings.headline_measures(measures)
    blocks = [
        *standings.grid_of(standings.marks_note(), headline_measures, algorithms),
        *standings.trade_offs(measures, algorithms),
        *standings.grid_of(_("All offline measures"), measures.values(), algorithms, folded=True),
    ]
    blocks += [Text(str(note), "caution") for note in results.notes]
    blocks += [Text(str(note), "made") for note in results.offline_notes]
    return Section("measures", _("Measures"), blocks)
