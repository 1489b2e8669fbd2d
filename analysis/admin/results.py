"""The results page, sealed or open, and what a team can do from the sealed one."""

from collections.abc import Sequence

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from analysis import tasks
from analysis.engine.results import Results
from analysis.freshness import Latest, latest_of
from analysis.models import Report
from analysis.report import stored_charts
from analysis.report.blocks import Chart
from analysis.report.document import Document
from analysis.report.in_parts import InParts, is_wide
from analysis.report.sealed import sealed_sections
from analysis.study import watching
from blindtaste.core.admin.pages import Request, form_page, page
from blindtaste.core.errors import Refusal
from blindtaste.core.storage.database import snapshot
from surveys.admin.recruitment import EndForm, save_recruitment
from surveys.admin.settings import scratch
from surveys.building.editing import require_opened
from surveys.fieldwork import looks
from surveys.models import Study
from surveys.taking import closing

SECONDS_BETWEEN_RELOADS = 2


def results(request: Request, study: Study) -> HttpResponseBase:
    require_opened(study)
    if request.method == "POST":
        tasks.queue(study)
        return redirect(request.get_full_path())
    if looks.is_sealed(study):
        return sealed_page(request, study)
    return open_page(request, study)


def sealed_page(request: Request, study: Study) -> HttpResponse:
    """It has no figure by arm, so to read it is no look."""
    tasks.renew_if_stale(study)
    latest = latest_of(study)
    sections = []
    stop = None
    if latest.report:
        stored = Results.from_stored(latest.report.results)
        sections = sealed_sections(stored)
        stop = stored.stop
    return results_page(
        request,
        "analysis/sealed.html",
        study,
        latest,
        rule=looks.after_a_look(study),
        at_end=closing.is_at_end(study),
        sections=sections,
        stop=stop,
    )


def open_page(request: Request, study: Study) -> HttpResponse:
    part = request.GET.get("part", "")
    with snapshot():
        latest = latest_of(study)
        document = document_of(latest.report, part) if latest.report else None
    being_drawn = False
    if document:
        watching.before_showing(study, request.user, looks.PAGE)
        being_drawn = awaits_drawings(study, stored_charts.RESULTS, document.charts())
    response = results_page(
        request, "analysis/results.html", study, latest, report=document, being_drawn=being_drawn
    )
    if being_drawn:
        response["Refresh"] = str(SECONDS_BETWEEN_RELOADS)
    return response


def document_of(report: Report, part: str) -> Document:
    results = Results.from_stored(report.results)
    if not is_wide(results):
        return Document(Results.from_stored(report.whole_results))
    if part == "subgroups":
        results = Results.from_stored(report.whole_results)
    return InParts(results, part)


def awaits_drawings(study: Study, page_name: str, charts: Sequence[Chart]) -> bool:
    """Gives the charts what has been drawn, and tells whether a job is drawing the others."""
    gallery = stored_charts.Gallery(study.pk, page_name)
    missing = gallery.hand_to(charts)
    if not missing:
        return False
    gallery.ask_for(missing)
    return tasks.queue_drawing(study)


def results_page(
    request: Request, template: str, study: Study, latest: Latest, **context: object
) -> HttpResponse:
    """What the sealed and the open page share."""
    title = _("Rehearsal") if study.rehearsal_of_id else _("Results")
    response = page(
        request,
        template,
        title,
        study=study,
        stored=latest.report,
        chart_url=f"{request.path}download/",
        stale=latest.stale,
        job=latest.job,
        failed=latest.failed,
        **context,
    )
    if reloads_itself(study, latest):
        response["Refresh"] = str(SECONDS_BETWEEN_RELOADS)
    return response


def reloads_itself(study: Study, latest: Latest) -> bool:
    if not latest.stale or latest.failed:
        return False
    if latest.report is None or study.state == Study.State.CLOSED:
        return True
    # Reloading under a reader's eyes is rude, so a running study that has a report waits to be
    # asked.
    return latest.job is not None and latest.job.pending


def look(request: Request, study: Study) -> HttpResponseBase:
    require_opened(study)
    if request.method == "POST" and study.is_running:
        # The page said what a look would cost, which no longer holds if the end was taken away.
        rule = looks.after_a_look(study)
        rule_on_the_page = request.POST.get("rule", rule)
        if rule_on_the_page != rule:
            text = _(
                "The study's end has changed since you loaded that page, so nothing was opened."
            )
            raise Refusal(text)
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

    if study.watch:
        lead = _(
            "The results have been looked at already, so an end that is set now does not bring "
            "back the ordinary rule."
        )
    else:
        lead = _(
            "Give a number of people or a date. If the study then runs to that end, looking before "
            "it costs nothing."
        )
    return form_page(request, _("Fix the end"), form, save, lead=lead)
