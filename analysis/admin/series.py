"""The page of a study's series. It leaves sealed studies out, so to read it is no first look."""

from django.http import HttpResponseBase
from django.utils import timezone
from django.utils.translation import gettext as _

from analysis.admin.downloads import chart_download
from analysis.admin.results import SECONDS_BETWEEN_RELOADS, awaits_drawings
from analysis.exports import trend_files
from analysis.freshness import awaited_for, latest_of
from analysis.report import stored_charts
from analysis.study import series
from analysis.study.series import Trend
from blindtaste.core.access import Action, may, where_granted
from blindtaste.core.admin.pages import Request, page
from blindtaste.core.errors import Refusal
from blindtaste.core.tables.writing import zip_chunks
from blindtaste.core.web import download
from surveys.fieldwork import looks, schedule
from surveys.models import Event, Study


def readable_trend(request: Request, study: Study) -> Trend:
    """Of those of its studies that the user may read."""
    if not study.in_series_id:
        raise Refusal(_("This study is in no series yet. Repeat it, and it is."))
    readable = where_granted(request.user, Action.READ, Study)
    studies = list(readable.filter(in_series=study.in_series_id).order_by("opened_at"))
    return series.trend_of(studies, request.user, looks.PAGE)


def note_on(study: Study) -> str:
    notes = []
    if looks.is_sealed(study):
        notes.append(_("Its scores are sealed until you look at its results, or close it."))
    elif latest_of(study).failed:
        notes.append(_("Its results could not be brought up to date."))
    if not study.next_study() and (moment := schedule.repeats_at(study)):
        time = f"{timezone.localtime(moment):%Y-%m-%d %H:%M %Z}"
        notes.append(_("The next study opens at %(time)s.") % {"time": time})
    return " ".join(notes)


def overview(request: Request, study: Study) -> HttpResponseBase:
    trend = readable_trend(request, study)
    document = trend_files.document_of(trend)
    awaited = awaited_for(trend)
    being_drawn = False
    if not awaited:
        stored_charts.Gallery(study.pk, stored_charts.SERIES).keep_only_here(document.charts())
        being_drawn = awaits_drawings(study, stored_charts.SERIES, document.charts())
    last = trend.studies[-1]
    can_repeat = may(request.user, Action.EDIT, last) and not last.anonymised_at
    response = page(
        request,
        "analysis/series.html",
        _("Series: %(name)s") % {"name": study.series},
        report=document,
        studies=[(each, note_on(each)) for each in trend.studies],
        computing=bool(awaited),
        being_drawn=being_drawn or bool(awaited),
        chart_url=f"{request.path}download/",
        repeatable=last if can_repeat and not last.next_study() else None,
    )
    if awaited or being_drawn:
        response["Refresh"] = str(SECONDS_BETWEEN_RELOADS)
    return response


def download_trend(request: Request, study: Study) -> HttpResponseBase:
    """What the page shows: one of its charts, or its tables with the report."""
    trend = readable_trend(request, study)
    document = trend_files.document_of(trend)
    stored_charts.Gallery(study.pk, stored_charts.SERIES).hand_to(document.charts())
    if "chart" in request.GET:
        return chart_download(study, document.charts(), request.GET["chart"])
    if awaited_for(trend):
        raise Refusal(_("The results are being computed."))
    for each in trend.studies:
        each.log(request.user, Event.Action.EXPORTED, "trend")
    files = list(trend_files.files(trend, document))
    return download(f"{study.slug}-trend.zip", "application/zip", zip_chunks(files))
