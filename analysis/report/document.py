"""The whole report: the answer first, the detail below."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report import cautions
from analysis.report.blocks import CHART_TYPES, Chart, Section, charts_in, with_content
from analysis.report.numbers import number
from analysis.report.sections import DETAILS, construct, decision, flow

STYLE_SHEETS = ["blindtaste/tokens.css", "blindtaste/report.css"]


class Document:
    """Results in words, tables and charts, in the language that is active when it is read."""

    link_prefix = "#"  # before a section's name

    def __init__(self, results: Results) -> None:
        self.results = results
        self.study = results.settings.study
        self.summary = results.summary
        self.estimated = results.summary.estimated

    @property
    def title(self) -> str:
        return self.study.title or _("Results")

    @property
    def true_effects(self) -> list[str]:
        """Those that a rehearsal planted."""
        effects = []
        for algorithm, topic, shift in self.study.true_effects:
            target = f"{algorithm} ({topic})" if topic else algorithm
            effects.append(f"{target}: {number(shift)}")
        return effects

    @property
    def cautions(self) -> list[str]:
        notes = [str(note) for note in self.results.notes]
        if not self.estimated:
            return notes
        return cautions.cautions(self.results) + notes

    @property
    def headlines(self) -> list[tuple[Section, str]]:
        return [(section, section.headline) for section in [*self.decision, *self.verdicts]]

    @cached_property
    def decision(self) -> list[Section]:
        """Empty if the study has none, or while the blind withholds it."""
        return with_content([decision.section(self.results)])

    @cached_property
    def verdicts(self) -> list[Section]:
        """A section for each construct."""
        if not self.estimated:
            return []
        return [
            construct.section(self.results, name, place)
            for place, name in enumerate(self.summary.constructs, 1)
        ]

    @cached_property
    def details(self) -> list[Section]:
        if not self.estimated:
            return [flow.section(self.results, _("Participant flow"))]
        return with_content(make_section(self.results) for make_section in DETAILS)

    def charts(self) -> list[Chart]:
        return charts_in(self.decision + self.verdicts + self.details)

    def html(self) -> bytes:
        return as_file("analysis/report.html", self, self.charts())

    def files(self) -> Iterator[tuple[str, list[bytes]]]:
        """The report and its charts: each file's path, and its content."""
        yield "report.html", [self.html()]
        for chart in self.charts():
            for suffix in CHART_TYPES if chart.svg else []:
                yield f"charts/{chart.name}.{suffix}", [chart.file(suffix)]


def as_file(template: str, report: object, charts: list[Chart]) -> bytes:
    """One file that needs nothing else."""
    for chart in charts:
        chart.draw()
    style = "".join(map(static_text, STYLE_SHEETS))
    context = {"report": report, "body": template, "style": style, "language": get_language()}
    return render_to_string("analysis/report_file.html", context).encode()


def static_text(name: str) -> str:
    return Path(str(finders.find(name))).read_text(encoding="utf-8")
