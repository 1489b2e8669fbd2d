"""The report and its charts, as files. Each of them counts as a look."""

from collections.abc import Iterable

from django.http import Http404, HttpResponseBase
from django.utils.translation import gettext_lazy as _

from analysis import tasks
from analysis.engine.results import Results
from analysis.freshness import is_quick, readable_report
from analysis.report import stored_charts
from analysis.report.blocks import CHART_TYPES, Chart
from analysis.report.document import Document
from analysis.study import watching
from blindtaste.core.admin.pages import Request
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.storage.database import snapshot
from blindtaste.core.web import download
from surveys.building.editing import require_opened
from surveys.fieldwork import looks
from surveys.models import Event, Study, Tally

ANY_VERSION = 0


def report(request: Request, study: Study) -> HttpResponseBase:
    """The whole report from the current answers, or one of the results page's charts."""
    require_opened(study)
    if "chart" in request.GET:
        watching.before_showing(study, request.user, looks.PAGE)
        # The chart is to be the one that the page shows, even if that is stale.
        document = document_of(study, oldest_version=ANY_VERSION)
        return chart_download(study, document.charts(), request.GET["chart"])
    watching.before_showing(study, request.user, "report")
    document = document_of(study, oldest_version=Tally.objects.get(study=study).version)
    study.log(request.user, Event.Action.EXPORTED, "report")
    return download(f"{study.slug}-report.html", "text/html; charset=utf-8", [document.html()])


def document_of(study: Study, oldest_version: int) -> Document:
    """From the stored report, which is computed first if there is none that will do."""
    results = usable_results(study, oldest_version)
    if results is None:
        ledger.unless_failed(tasks.queue(study, inline=is_quick(study)))
        results = usable_results(study, oldest_version)
    if results is None:
        raise Refusal(_("The results are being computed. Download them when they are there."))
    document = Document(results)
    stored_charts.Gallery(study.pk, stored_charts.RESULTS).hand_to(document.charts())
    return document


def usable_results(study: Study, oldest_version: int) -> Results | None:
    with snapshot():
        stored = readable_report(study)
        if stored is None or stored.version < oldest_version:
            return None
        return Results.from_stored(stored.whole_results)


def chart_download(study: Study, charts: Iterable[Chart], file_name: str) -> HttpResponseBase:
    name, _dot, suffix = file_name.partition(".")
    chart = next((chart for chart in charts if chart.name == name), None)
    if not chart or suffix not in CHART_TYPES:
        raise Http404
    chart.draw()
    if not chart.svg:
        raise Refusal(_("This chart could not be drawn."))
    return download(f"{study.slug}-{file_name}", CHART_TYPES[suffix], [chart.file(suffix)])
