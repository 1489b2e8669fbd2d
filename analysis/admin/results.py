"""The results page, and downloads."""

from collections.abc import Iterable, Iterator

from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from analysis import tasks
from analysis.exports import exporting
from analysis.models import Report
from analysis.report.blocks import Chart
from analysis.report.document import Document
from analysis.results import Results
from blindtaste.core import jobs
from blindtaste.core.admin.pages import Request, page
from blindtaste.core.errors import Refusal
from blindtaste.core.models import Job
from blindtaste.core.tables.writing import zip_chunks
from blindtaste.core.web import download
from surveys.editing import require_opened
from surveys.models import Event, Study

FORMATS = {
    "csv": (_("CSV tables"), _("Plain UTF-8, for R, Python and analyze.")),
    "excel-csv": (_("CSV for Excel"), _("The same tables, marked so that Excel reads them as UTF-8.")),
    "xlsx": (_("Excel workbook"), _("One sheet per table.")),
    "sav": (_("SPSS file"), _("A row per person and list, with labels.")),
}


def results(request: Request, study: Study) -> HttpResponseBase:
    require_opened(study)
    if request.method == "POST":
        tasks.queue(study)
        return redirect(request.path)
    report, job = Report.objects.filter(study=study).first(), jobs.latest(tasks.AGGREGATE, study.scope)
    stale = report is None or report.version != study.tally.version
    failed = stale and job and job.state == Job.State.FAILED
    response = page(
        request,
        "analysis/results.html",
        _("Rehearsal") if study.rehearsal_of_id else _("Results"),
        study=study,
        stored=report,
        report=report and Document(Results.from_stored(report.results)),
        chart_url=f"{request.path}download/",
        stale=stale,
        job=job,
        failed=failed,
    )
    # Reloading under a reader's eyes is rude, so a running study that has a report waits to be asked.
    if stale and not failed and (report is None or study.state == Study.State.CLOSED or (job and job.pending)):
        response["Refresh"] = "2"
    return response


def stored_document(study: Study, any_age: bool) -> Document:
    """Computed now if it is stale, or for `any_age` only if it still has codes where the study has names."""
    require_opened(study)
    reports = Report.objects.filter(study=study, results__settings__study__blind=study.blind)
    usable = reports if any_age else reports.filter(version__gte=study.tally.version)
    if not usable.exists():
        jobs.unless_failed(tasks.queue(study, inline=True))
    if not (report := usable.first()):
        raise Refusal(_("The results are being computed."))
    return Document(Results.from_stored(report.results))


def report_download(request: Request, study: Study) -> HttpResponseBase:
    document = stored_document(study, any_age="chart" in request.GET)  # a chart is the one that the page shows
    if "chart" not in request.GET:
        study.log(request.user, Event.Action.EXPORTED, "report")
        return download(f"{study.slug}-report.html", "text/html; charset=utf-8", [document.html()])
    return chart_download(study, document.charts(), request.GET["chart"])


def chart_download(study: Study, charts: Iterable[Chart], file_name: str) -> HttpResponseBase:
    name, _dot, suffix = file_name.partition(".")
    chart = next((chart for chart in charts if chart.name == name), None)
    if chart is None or suffix not in {"svg", "png"}:
        raise Http404
    content_type, content = ("image/png", chart.png()) if suffix == "png" else ("image/svg+xml", chart.svg.encode())
    return download(f"{study.slug}-{name}.{suffix}", content_type, [content])


def rehearsal(request: Request, study: Study) -> HttpResponseBase:
    return results(request, get_object_or_404(Study, rehearsal_of=study))


def rehearsal_download(request: Request, study: Study) -> HttpResponseBase:
    return report_download(request, get_object_or_404(Study, rehearsal_of=study))


def zipped_tables(study: Study, for_excel: bool) -> Iterator[bytes]:
    with exporting(study) as tables:
        yield from zip_chunks(tables.files(for_excel))


def export(request: Request, study: Study) -> HttpResponseBase:
    wanted = request.GET.get("format")
    if wanted not in FORMATS:
        return page(request, "analysis/export.html", _("Export"), study=study, formats=FORMATS)
    require_opened(study)
    if wanted == "xlsx":
        content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
        with exporting(study) as tables:
            response = download(f"{study.slug}.xlsx", content_type, [tables.workbook()])
    elif wanted == "sav":
        with exporting(study) as tables:
            response = download(f"{study.slug}.sav", "application/x-spss-sav", [tables.spss()])
    else:
        response = download(f"{study.slug}-tables.zip", "application/zip", zipped_tables(study, wanted == "excel-csv"))
    study.log(request.user, Event.Action.EXPORTED, str(wanted))
    return response
