"""What can be shown of a running study without a look: nothing in it depends on which
arm is ahead.
"""

from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report import paper, sections
from analysis.report.blocks import Section


def sealed_sections(results: Results) -> list[Section]:
    reliability = results.reliability
    pooled = reliability[reliability["algorithm"] == ""] if len(reliability) else reliability
    # Correlations between constructs are left out too: they take in the gaps between arms.
    measurement = sections.measurement(Results(reliability=pooled, item_rest=results.item_rest))
    flow = Section("flow", _("People and answer quality"), [paper.participant_flow(results)])
    return [section for section in (flow, measurement) if section.blocks]
