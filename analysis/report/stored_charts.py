"""Charts are too slow to draw while a page waits, so a page asks for them and a job draws them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import get_language

from analysis.models import Drawing
from analysis.report.blocks import Chart
from analysis.report.charts import drawing
from analysis.report.charts.plots import PLOT

RESULTS = "results"
OFFLINE = "offline"
SERIES = Drawing.OF_SERIES


@dataclass(frozen=True)
class Gallery:
    """The charts of one of a study's pages."""

    study_id: int
    page: str

    @property
    def drawings(self) -> QuerySet[Drawing]:
        return Drawing.objects.filter(study=self.study_id, page=self.page)

    def languages(self) -> list[str]:
        """Those in which its charts have been asked for."""
        return list(self.drawings.values_list("language", flat=True).distinct())

    @property
    def in_this_language(self) -> QuerySet[Drawing]:
        return self.drawings.filter(language=get_language())

    def hand_to(self, charts: Sequence[Chart]) -> list[Chart]:
        """Gives the charts their drawings. Returns those that no job has come to yet."""
        wanted = self.in_this_language.filter(key__in={chart.plot.key for chart in charts})
        done = dict(wanted.filter(waiting=False).values_list("key", "svg"))
        for chart in charts:
            chart.svg = done.get(chart.plot.key, "")
        return [chart for chart in charts if chart.plot.key not in done]

    def ask_for(self, charts: Sequence[Chart]) -> None:
        """`draw_waiting` will draw those that are new."""
        place = {"study_id": self.study_id, "page": self.page, "language": get_language()}
        rows = [
            Drawing(**place, key=chart.plot.key, plot=chart.plot.model_dump_json())
            for chart in charts
        ]
        Drawing.objects.bulk_create(rows, ignore_conflicts=True)

    def keep_only(self, charts: Sequence[Chart]) -> None:
        self.drawings.exclude(key__in={chart.plot.key for chart in charts}).delete()

    def keep_only_here(self, charts: Sequence[Chart]) -> None:
        """Leaves those of the other languages, whose charts a page does not have."""
        outdated = self.in_this_language.exclude(key__in={chart.plot.key for chart in charts})
        outdated.filter(waiting=False).delete()


def draw_waiting(study_id: int) -> None:
    waiting = Drawing.objects.filter(study=study_id, waiting=True).order_by("pk")
    while row := waiting.values_list("pk", "plot").first():
        pk, plot = row
        svg = drawing.svg_of(PLOT.validate_json(plot))
        waiting.filter(pk=pk).update(svg=svg, waiting=False)
