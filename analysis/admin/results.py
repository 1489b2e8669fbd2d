"""The results page, and downloads."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from analysis import tasks
from analysis.engine.results import Results
from analysis.exports.tables import exporting
from analysis.models import Report
from analysis.report.blocks import Chart
from analysis.report.document import Document
from analysis.report.sealed import sealed_sections
from analysis.study import watching
from blindtaste.core.admin.pages import Request, form_page, page
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job
from blindtaste.core.tables.writing import zip_chunks
from blindtaste.core.web import download
from surveys.admin.recruitment import EndForm, save_recruitment
from surveys.admin.settings import scratch
from surveys.building.editing import require_opened
from surveys.fieldwork import looks
from surveys.models import Event, Study, Tally
from surveys.taking import closing

FORMATS = {
    "csv": (_("CSV tables"), _("Plain UTF-8, for R, Python and analyze.")),
    "excel-csv": (
        _("CSV for Excel"),
        _("The same tables, marked so that Excel reads them as UTF-8."),
    ),
    "xlsx": (_("Excel workbook"), _("One sheet per table.")),
    "sav": (_("SPSS file"), _("A row per person and list, with labels.")),
}


def readable_report(study: Study) -> Report | None:
    """The stored one, stale or not, unless its verdicts follow a rule that no longer applies."""
    report = Report.objects.filter(study=study).first()
    return report if report and report.watched_alpha == watching.alpha_of(study) else None


def sealed_view(study: Study, report: Report | None) -> dict[str, Any]:
    view: dict[str, Any] = {"rule": looks.after_a_look(study), "at_end": closing.is_at_end(study)}
    if report:
        results = Results.from_stored(report.results)
        view |= {"sections": sealed_sections(results), "stop": results.stop}
    return view


def open_view(request: Request, study: Study, report: Report | None) -> dict[str, Any]:
    if report is None:
        return {}
    watching.before_showing(study, request.user, looks.PAGE)
    return {"report": Document(Results.from_stored(report.results))}


def results(request: Request, study: Study) -> HttpResponseBase:
    require_opened(study)
    if request.method == "POST":
        tasks.queue(study)
        return redirect(request.path)
    sealed = looks.is_sealed(study)
    report, job = readable_report(study), ledger.latest(tasks.AGGREGATE, study.scope)
    stale = report is None or report.version != study.tally.version
    failed = stale and job and job.state == Job.State.FAILED
    response = page(
        request,
        "analysis/sealed.html" if sealed else "analysis/results.html",
        _("Rehearsal") if study.rehearsal_of_id else _("Results"),
        study=study,
        stored=report,
        chart_url=f"{request.path}download/",
        stale=stale,
        job=job,
        failed=failed,
        **(sealed_view(study, report) if sealed else open_view(request, study, report)),
    )
    # Reloading under a reader's eyes is rude, so a running study that has a report waits to be
    # asked.
    if (
        stale
        and not failed
        and (report is None or study.state == Study.State.CLOSED or (job and job.pending))
    ):
        response["Refresh"] = "2"
    return response


def look(request: Request, study: Study) -> HttpResponseBase:
    require_opened(study)
    if request.method == "POST" and study.is_running:
        # The page said what a look would cost, which it no longer does if the end was taken away
        # since.
        if request.POST.get("rule", looks.after_a_look(study)) != looks.after_a_look(study):
            raise Refusal(
                _("The study's end has changed since you loaded that page, so nothing was opened.")
            )
        watching.before_showing(study, request.user, looks.PAGE)
        tasks.queue(study)
    return redirect("results", study.pk)


def fix_end(request: Request, study: Study) -> HttpResponseBase:
    require_opened(study)
    form = EndForm(study, **scratch(request, study))

    def save() -> HttpResponseBase:
        save_recruitment(request, study, form)
        messages.success(request, _("Saved."))
        return redirect("results", study.pk)

    lead = _(
        "Give a number of people or a date. If the study then runs to that end, looking before it "
        "costs nothing."
    )
    if study.watch:
        lead = _(
            "The results have been looked at already, so an end that is set now does not bring "
            "back the ordinary rule."
        )
    return form_page(request, _("Fix the end"), form, save, lead=lead)


def stored_document(study: Study, any_age: bool) -> Document:
    """Computed now if it is stale, or for `any_age` only if it still has codes where the study has
    names.
    """

    def usable() -> Report | None:
        report = readable_report(study)
        if not report or report.blind != study.blind:
            return None
        return report if any_age or report.version >= version else None

    version = Tally.objects.get(study=study).version
    if not (report := usable()):
        ledger.unless_failed(tasks.queue(study, inline=True))
        report = usable()
    if not report:
        raise Refusal(_("The results are being computed."))
    return Document(Results.from_stored(report.results))


def report_download(request: Request, study: Study) -> HttpResponseBase:
    require_opened(study)
    watching.before_showing(study, request.user, looks.PAGE if "chart" in request.GET else "report")
    document = stored_document(
        study, any_age="chart" in request.GET
    )  # a chart is the one that the page shows
    if "chart" not in request.GET:
        study.log(request.user, Event.Action.EXPORTED, "report")
        return download(f"{study.slug}-report.html", "text/html; charset=utf-8", [document.html()])
    return chart_download(study, document.charts(), request.GET["chart"])


def chart_download(study: Study, charts: Iterable[Chart], file_name: str) -> HttpResponseBase:
    name, _dot, suffix = file_name.partition(".")
    chart = next((chart for chart in charts if chart.name == name), None)
    if chart is None or suffix not in {"svg", "png"}:
        raise Http404
    content_type, content = (
        ("image/png", chart.png()) if suffix == "png" else ("image/svg+xml", chart.svg.encode())
    )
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
    if wanted == "xlsx":
        content_type = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
        with exporting(study) as tables:
            response = download(f"{study.slug}.xlsx", content_type, [tables.workbook()])
    elif wanted == "sav":
        with exporting(study) as tables:
            response = download(f"{study.slug}.sav", "application/x-spss-sav", [tables.spss()])
    else:
        response = download(
            f"{study.slug}-tables.zip",
            "application/zip",
            zipped_tables(study, wanted == "excel-csv"),
        )
    study.log(request.user, Event.Action.EXPORTED, str(wanted))
    return response
