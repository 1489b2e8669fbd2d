"""The questions that belong to no construct: choices, ranks and numbers."""

from django.utils.translation import gettext as _

from analysis.engine import measures
from analysis.engine.results import Results
from analysis.report.blocks import Section
from analysis.report.measure_charts import measure_charts


def section(results: Results) -> Section:
    blocks = measure_charts(results, {measures.SHARE, measures.MEAN, measures.RANK}, "choices")
    return Section("choices", _("Choices, ranks and other questions"), blocks)
