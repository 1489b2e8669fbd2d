"""A wide report in the admin: a front page, and a page for each of its other parts."""

from analysis.engine.results import Results
from analysis.report.blocks import Chart, Section, charts_in
from analysis.report.document import Document

# Beyond any of these, the whole report would be megabytes.
MOST_CONSTRUCTS = 12
MOST_SCORES = 80
MOST_DIFFERENCES = 200


def is_wide(results: Results) -> bool:
    return results.summary.estimated and (
        len(results.summary.constructs) > MOST_CONSTRUCTS
        or len(results.scores) > MOST_SCORES
        or len(results.differences) > MOST_DIFFERENCES
    )


class InParts(Document):
    """With no such part as `wanted`, it is the front page."""

    link_prefix = "?part="

    def __init__(self, results: Results, wanted: str) -> None:
        super().__init__(results)
        self.parts = [*self.verdicts, *self.details]
        self.part = next((part for part in self.parts if part.name == wanted), None)

    @property
    def shown(self) -> list[Section]:
        return [self.part] if self.part else self.verdicts[:1]

    def charts(self) -> list[Chart]:
        return charts_in(self.shown if self.part else [*self.decision, *self.shown])
