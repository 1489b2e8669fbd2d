"""What a running study can show without a look: nothing here depends on which arm is ahead."""

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report.blocks import Section, with_content
from analysis.report.sections import flow, measurement


def sealed_sections(results: Results) -> list[Section]:
    reliability = results.reliability
    if len(reliability):
        is_pooled = reliability["algorithm"] == ""
        reliability = reliability[is_pooled]
    # Correlations between constructs are left out too: they take in the gaps between arms.
    without_arms = Results(reliability=reliability, item_rest=results.item_rest)
    people = flow.section(results, _("People and answer quality"))
    return with_content([people, measurement.section(without_arms)])
