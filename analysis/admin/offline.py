"""Offline measures and A/B outcomes, by name.

Nothing here comes from participants, so it is open while the study is blind.
"""

from dataclasses import replace
from typing import NamedTuple

import pandas as pd
from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from analysis import tasks
from analysis.admin.downloads import chart_download
from analysis.admin.results import SECONDS_BETWEEN_RELOADS, awaits_drawings
from analysis.engine.results import Results
from analysis.report import offline as report
from analysis.report import stored_charts
from analysis.report.blocks import charts_in
from analysis.study import evaluation
from blindtaste.core.admin.pages import Request, page
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Dataset, Job
from blindtaste.core.tables.csv_text import csv_chunks
from blindtaste.core.texts import Label
from blindtaste.core.web import download
from surveys.building import editing
from surveys.importing.kinds import KINDS, PER_USER
from surveys.models import Event, Study

EVALUATED_AT_ONCE_ROWS = 20_000  # with fewer in all its files, a study does not wait for a worker


class UserFile(NamedTuple):
    """A kind of file that the measures can use, and the study's file of that kind."""

    kind: str
    name: Label
    lead: Label
    dataset: Dataset | None


def overview(request: Request, study: Study) -> HttpResponseBase:
    try_again = request.method == "POST"
    results, job = results_or_job(study, try_again)
    if try_again:
        return redirect(request.path)
    if results and study.blind:
        # The results have a like table under codes, and the two would match.
        results = replace(results, outcome_balance=pd.DataFrame())
    sections = report.sections(results) if results else []
    charts = charts_in(sections)
    being_drawn = awaits_drawings(study, stored_charts.OFFLINE, charts)
    if "chart" in request.GET:
        return chart_download(study, charts, request.GET["chart"])
    if "csv" in request.GET:
        return csv_download(request, study, results)
    response = page(
        request,
        "analysis/offline.html",
        _("Offline measures"),
        study=study,
        sections=sections,
        files=user_files(study),
        job=job,
        being_drawn=being_drawn,
        chart_url=request.path,
    )
    if being_drawn or (job and job.pending):
        response["Refresh"] = str(SECONDS_BETWEEN_RELOADS)
    return response


def results_or_job(study: Study, try_again: bool) -> tuple[Results | None, Job | None]:
    """The evaluation if it is up to date, and otherwise the job that is to make it."""
    results = evaluation.stored_evaluation(study)
    if results or study.anonymised_at:  # whose files are gone, so that no job could help
        return results, None
    job = ledger.latest(tasks.EVALUATE, study.scope)
    # A job that has failed keeps showing its error, until someone asks for another.
    if job is None or job.state == Job.State.DONE or try_again:
        rows = sum(dataset.rows for dataset in editing.datasets_of(study))
        at_once = rows < EVALUATED_AT_ONCE_ROWS
        job = ledger.enqueue(tasks.EVALUATE, study.scope, inline=at_once, study_id=study.pk)
        if results := evaluation.stored_evaluation(study):
            return results, None
    return None, job


def csv_download(request: Request, study: Study, results: Results | None) -> HttpResponseBase:
    if results is None:
        raise Http404
    study.log(request.user, Event.Action.EXPORTED, "offline.csv")
    chunks = csv_chunks(results.offline)
    return download(f"{study.slug}-offline.csv", "text/csv; charset=utf-8", chunks)


def user_files(study: Study) -> list[UserFile]:
    if study.anonymised_at:
        return []
    files = []
    for kind in PER_USER:
        files.append(
            UserFile(kind, KINDS[kind].title, KINDS[kind].description, study.dataset(kind))
        )
    return files
