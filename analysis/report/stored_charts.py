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

    def fill(self, charts: Sequence[Chart]) -> bool:
        """Gives the charts their drawings and asks for the rest. Tells whether all are there."""
        language = str(get_language())
        stored = dict(self.drawings.filter(language=language).values_list("key", "svg"))
        wanted = []
        for chart in charts:
            key = chart.plot.key
            chart.svg = stored.get(key, "")
            if key not in stored:
                plot = chart.plot.model_dump_json()
                wanted.append(
                    Drawing(
                        study_id=self.study_id,
                        page=self.page,
                        language=language,
                        key=key,
                        plot=plot,
                    )
                )
        Drawing.objects.bulk_create(wanted, ignore_conflicts=True)
        return all(chart.svg for chart in charts)

    def keep_only(self, charts: Sequence[Chart]) -> None:
        self.drawings.exclude(key__in={chart.plot.key for chart in charts}).delete()


def draw_missing(study_id: int) -> None:
    undrawn = Drawing.objects.filter(study=study_id, svg="").order_by("pk")
    while row := undrawn.values_list("pk", "plot").first():
        pk, plot = row
        undrawn.filter(pk=pk).update(svg=drawing.svg_of(PLOT.validate_json(plot)))
