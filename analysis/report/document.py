"""The whole report: the answer first, the detail below."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from analysis.engine.results import Results
from analysis.report import cautions, offline, other_measures, paper, scorecard, sections, verdicts
from analysis.report.blocks import Chart, Section, charts_in, number

DETAIL = [
    scorecard.scorecard,
    scorecard.links,
    offline.outcomes,
    sections.side_by_side,
    other_measures.items,
    other_measures.choices,
    sections.answers,
    sections.weights,
    sections.subgroups,
    sections.measurement,
    sections.drivers,
    sections.threats,
    other_measures.behaviour,
    paper.paper,
]


class Document:
    def __init__(self, results: Results) -> None:
        self.results, self.study, self.summary = results, results.settings.study, results.summary
        self.estimated = results.summary.estimated
        self.constructs = results.summary.constructs if self.estimated else []

    @property
    def title(self) -> str:
        return self.study.title or _("Results")

    @property
    def true_effects(self) -> list[str]:
        return [
            f"{arm}{f' ({topic})' if topic else ''}: {number(shift)}"
            for arm, topic, shift in self.study.true_effects
        ]

    @property
    def cautions(self) -> list[str]:
        standing = cautions.cautions(self.results) if self.estimated else []
        return [*standing, *map(str, self.results.notes)]

    @property
    def headlines(self) -> list[tuple[Section, str]]:
        return [(section, section.blocks[0].text) for section in self.verdicts]

    @cached_property
    def overview(self) -> list[Chart]:
        return verdicts.overview(self.results) if self.estimated else []

    @cached_property
    def verdicts(self) -> list[Section]:
        return [
            verdicts.construct_section(self.results, name, index)
            for index, name in enumerate(self.constructs, 1)
        ]

    @cached_property
    def details(self) -> list[Section]:
        if not self.estimated:
            return [Section("flow", _("Participant flow"), [paper.participant_flow(self.results)])]
        return [section for make in DETAIL if (section := make(self.results)).blocks]

    def charts(self) -> list[Chart]:
        return [*self.overview, *charts_in([*self.verdicts, *self.details])]

    def html(self) -> bytes:
        """One file that needs nothing else."""
        style = Path(str(finders.find("blindtaste/report.css"))).read_text(encoding="utf-8")
        return render_to_string(
            "analysis/report_file.html",
            {"report": self, "style": style, "language": get_language()},
        ).encode()

    def files(self) -> Iterator[tuple[str, list[bytes]]]:
        yield "report.html", [self.html()]
        for chart in self.charts():
            yield f"charts/{chart.name}.svg", [chart.svg.encode()]
            yield f"charts/{chart.name}.png", [chart.png()]
