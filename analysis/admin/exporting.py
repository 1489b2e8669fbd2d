"""The tables as one file, which a job makes. Its download counts as a look."""

from typing import NamedTuple

from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from analysis import freshness, tasks
from analysis.exports import formats, prepared
from analysis.models import PreparedExport
from analysis.study import watching
from blindtaste.core.admin.pages import Request, own_job, page, until_done
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job
from blindtaste.core.texts import Label
from blindtaste.core.web import download
from surveys.building.editing import require_opened
from surveys.fieldwork import looks
from surveys.models import Event, Study

TITLE = _("Export")
WORKBOOK_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


class Format(NamedTuple):
    name: Label
    description: Label
    ending: str = "-tables.zip"  # of the file's name
    content_type: str = "application/zip"


FORMATS = {
    "csv": Format(_("CSV tables"), _("Plain UTF-8, for R, Python and analyze.")),
    "excel-csv": Format(
        _("CSV for Excel"),
        _("The same tables, marked so that Excel reads them as UTF-8."),
        "-tables-excel.zip",
    ),
    "xlsx": Format(_("Excel workbook"), _("One sheet per table."), ".xlsx", WORKBOOK_TYPE),
    "sav": Format(
        _("SPSS file"),
        _("A row per person and list, with labels."),
        ".sav",
        "application/x-spss-sav",
    ),
    "parquet": Format(
        _("Parquet, for a warehouse"),
        _("Typed tables, with the study and the time in each row."),
        "-tables-parquet.zip",
    ),
    "stamped-csv": Format(
        _("CSV, for a warehouse"),
        _("With the study and the time in each row."),
        "-tables-stamped.zip",
    ),
}


def export(request: Request, study: Study) -> HttpResponseBase:
    """The tables in the format that was asked for, or else the page that offers the formats."""
    file_format = request.GET.get("format", "")
    if file_format not in FORMATS:
        sealed = looks.is_sealed(study)
        template = "analysis/export.html"
        return page(
            request,
            template,
            TITLE,
            study=study,
            formats=FORMATS,
            sealed=sealed,
            spss_obstacle=formats.spss_obstacle(),
        )
    require_opened(study)
    watching.before_showing(study, request.user, "export")  # first, since the file tells of it
    study.refresh_from_db()
    jobs = freshness.export_jobs(study, request.user, file_format)
    job = jobs.filter(state__in=ledger.PENDING).first()
    if job is None:
        job = freshness.queue_export(study, request.user, file_format, freshness.is_quick(study))
    if ledger.unless_failed(job).pending:
        return redirect("preparing_export", study.pk, job.pk)
    return hand_out(request, study, export_of(job, study))


def preparing(request: Request, study: Study, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, tasks.PREPARE_EXPORT)
    kind = FORMATS.get(job.arguments["file_format"])
    if kind is None:
        raise Http404
    if waiting := until_done(request, job, f"{TITLE}: {kind.name}"):
        return waiting
    ready = export_of(job, study)
    if "download" in request.GET:
        return hand_out(request, study, ready)
    response = page(request, "analysis/exported.html", TITLE, name=kind.name)
    response["Refresh"] = "0; url=?download"
    return response


def export_of(job: Job, study: Study) -> PreparedExport:
    """Never a later one, which would be another look."""
    ready = prepared.made_by(job, study)
    if ready is None:
        raise Refusal(_("That export is no longer there, or the study has changed. Export again."))
    return ready


def hand_out(request: Request, study: Study, ready: PreparedExport) -> HttpResponseBase:
    kind = FORMATS[ready.file_format]
    size, chunks = prepared.file_of(ready)
    study.log(request.user, Event.Action.EXPORTED, ready.file_format)
    response = download(study.slug + kind.ending, kind.content_type, chunks)
    response["Content-Length"] = str(size)
    return response
