"""The report, its charts and the tables, as files. Each of them counts as a look."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.http import Http404, HttpResponseBase
from django.utils.translation import gettext_lazy as _

from analysis import tasks
from analysis.engine.results import Results
from analysis.exports import formats
from analysis.exports.tables import exporting
from analysis.freshness import ANY_VERSION, readable_report
from analysis.models import Report
from analysis.report import stored_charts
from analysis.report.blocks import CHART_TYPES, Chart
from analysis.report.document import Document
from analysis.study import watching
from blindtaste.core.admin.pages import Request, page
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.tables.writing import zip_chunks
from blindtaste.core.texts import Label
from blindtaste.core.web import download
from surveys.building.editing import require_opened
from surveys.fieldwork import looks
from surveys.models import Event, Study, Tally

WORKBOOK_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Format(NamedTuple):
    name: Label
    description: Label


FORMATS = {
    "csv": Format(_("CSV tables"), _("Plain UTF-8, for R, Python and analyze.")),
    "excel-csv": Format(
        _("CSV for Excel"), _("The same tables, marked so that Excel reads them as UTF-8.")
    ),
    "xlsx": Format(_("Excel workbook"), _("One sheet per table.")),
    "sav": Format(_("SPSS file"), _("A row per person and list, with labels.")),
    "parquet": Format(
        _("Parquet, for a warehouse"), _("Typed tables, with the study and the time in each row.")
    ),
    "stamped-csv": Format(_("CSV, for a warehouse"), _("With the study and the time in each row.")),
}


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
    stored = usable_report(study, oldest_version)
    if stored is None:
        ledger.unless_failed(tasks.queue(study, inline=True))
        stored = usable_report(study, oldest_version)
    if stored is None:
        raise Refusal(_("The results are being computed."))
    document = Document(Results.from_stored(stored.results))
    stored_charts.Gallery(study.pk, stored_charts.RESULTS).hand_to(document.charts())
    return document


def usable_report(study: Study, oldest_version: int) -> Report | None:
    stored = readable_report(study)
    if stored is None or stored.version < oldest_version:
        return None
    if stored.blind != study.blind:
        return None  # it still has codes where the study has names
    return stored


def chart_download(study: Study, charts: Iterable[Chart], file_name: str) -> HttpResponseBase:
    name, _dot, suffix = file_name.partition(".")
    chart = next((chart for chart in charts if chart.name == name), None)
    if not chart or suffix not in CHART_TYPES:
        raise Http404
    chart.draw()
    if not chart.svg:
        raise Refusal(_("This chart could not be drawn."))
    return download(f"{study.slug}-{file_name}", CHART_TYPES[suffix], [chart.file(suffix)])


def export(request: Request, study: Study) -> HttpResponseBase:
    """The tables in the format that was asked for, or else the page that offers the formats."""
    file_format = request.GET.get("format", "")
    if file_format not in FORMATS:
        return page(
            request,
            "analysis/export.html",
            _("Export"),
            study=study,
            formats=FORMATS,
            sealed=looks.is_sealed(study),
        )
    require_opened(study)
    watching.before_showing(study, request.user, "export")
    response = tables_download(study, file_format)
    study.log(request.user, Event.Action.EXPORTED, file_format)
    return response


def tables_download(study: Study, file_format: str) -> HttpResponseBase:
    if file_format == "xlsx":
        with exporting(study) as tables:
            return download(f"{study.slug}.xlsx", WORKBOOK_TYPE, [formats.workbook(tables)])
    if file_format == "sav":
        with exporting(study) as tables:
            return download(f"{study.slug}.sav", "application/x-spss-sav", [formats.spss(tables)])
    chunks = zipped_tables(study, file_format)
    return download(f"{study.slug}-tables.zip", "application/zip", chunks)


def zipped_tables(study: Study, file_format: str) -> Iterator[bytes]:
    """The study is read as the response is sent, so the archive is never held whole."""
    with exporting(study) as tables:
        if file_format == "parquet":
            files = formats.parquet_files(tables, stamp=True)
        else:
            for_excel = file_format == "excel-csv"
            files = formats.csv_files(tables, for_excel, stamp=file_format == "stamped-csv")
        yield from zip_chunks(files)
