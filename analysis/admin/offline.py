"""Offline measures and A/B outcomes, by name.

Nothing here comes from participants, so it is open while they are blind.
"""

import pandas as pd
from django.http import Http404, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from analysis import tasks
from analysis.admin.results import chart_download
from analysis.report import offline as report
from analysis.report.blocks import charts_in
from analysis.study import evaluation
from blindtaste.core.admin.pages import Request, page
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job
from blindtaste.core.tables.writing import csv_chunks
from blindtaste.core.web import download
from surveys.building import editing
from surveys.importing.kinds import KINDS, PER_USER
from surveys.models import Event, Study

EVALUATED_AT_ONCE_ROWS = 20_000


def overview(request: Request, study: Study) -> HttpResponseBase:
    results, job = evaluation.stored_evaluation(study), ledger.latest(tasks.EVALUATE, study.scope)
    wanted = not job or job.state == Job.State.DONE or request.method == "POST"
    if results is None and wanted and not study.anonymised_at:
        small = sum(dataset.rows for dataset in editing.datasets_of(study)) < EVALUATED_AT_ONCE_ROWS
        job = ledger.enqueue(tasks.EVALUATE, study.scope, inline=small, study_id=study.pk)
        results = evaluation.stored_evaluation(study)
    if request.method == "POST":
        return redirect(request.path)
    if results and study.blind:
        results.outcome_balance = (
            pd.DataFrame()
        )  # the results have a like table under codes, and the two would match
    sections = report.sections(results) if results else []
    if "chart" in request.GET:
        return chart_download(study, charts_in(sections), request.GET["chart"])
    if "csv" in request.GET:
        if not results:
            raise Http404
        study.log(request.user, Event.Action.EXPORTED, "offline.csv")
        return download(
            f"{study.slug}-offline.csv", "text/csv; charset=utf-8", csv_chunks(results.offline)
        )
    files = (
        []
        if study.anonymised_at
        else [
            (kind, KINDS[kind].title, KINDS[kind].description, study.dataset(kind))
            for kind in PER_USER
        ]
    )
    waiting = job if results is None and not study.anonymised_at else None
    response = page(
        request,
        "analysis/offline.html",
        _("Offline measures"),
        study=study,
        sections=sections,
        files=files,
        job=waiting,
        chart_url=request.path,
    )
    if waiting and waiting.pending:
        response["Refresh"] = "2"
    return response
