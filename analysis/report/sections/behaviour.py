"""What people did, as against what they said: choices, picks and times."""

from django.utils.translation import gettext as _

from analysis.engine import measures
from analysis.engine.results import Results
from analysis.report.blocks import Section
from analysis.report.measure_charts import measure_charts


def section(results: Results) -> Section:
    blocks = measure_charts(results, {measures.CHOICE_SHARE, measures.BEHAVIOUR}, "behaviour")
    return Section("behaviour", _("Behaviour"), blocks)
