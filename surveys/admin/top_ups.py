"""Drawing a top-up wave."""

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from blindtaste.core.admin.pages import (
    Request,
    Unconfirmed,
    ask_first,
    bound,
    form_page,
    own_job,
    until_done,
)
from blindtaste.core.jobs import ledger
from surveys.building.readiness import ROWS_READ_AT_ONCE
from surveys.fieldwork import top_ups
from surveys.fieldwork.progress import Fieldwork
from surveys.models import UNFINISHED, JobName, Study


def plan(request: Request, study: Study) -> HttpResponseBase:
    top_ups.require_panel(study)
    fieldwork = Fieldwork(study)
    form, suggested = forms.Form(**bound(request)), top_ups.suggest(fieldwork)
    form.fields["wave"] = forms.IntegerField(
        initial=top_ups.last_wave(study) + 1,
        min_value=1,
        max_value=10_000,
        widget=forms.HiddenInput,
    )
    for number, row in enumerate(fieldwork.strata):
        form.fields[f"stratum-{number}"] = forms.IntegerField(
            label=row.label, initial=suggested[row.label], min_value=0, max_value=10**7
        )

    cost = top_ups.cost_of_drawing(study)

    def draw() -> HttpResponseBase:
        if cost:
            ask_first(request, cost)
        counts = {
            row.label: form.cleaned_data[f"stratum-{number}"]
            for number, row in enumerate(fieldwork.strata)
        }
        small = fieldwork.total.invited + fieldwork.total.left < ROWS_READ_AT_ONCE
        arguments = {
            "study_id": study.pk,
            "counts": counts,
            "wave": form.cleaned_data["wave"],
            "user_id": request.user.pk,
        }
        job = ledger.enqueue(
            JobName.DRAW_WAVE, study.scope, request.user, inline=small, **arguments
        )
        ledger.unless_failed(job)
        return redirect("drawing", study.pk, job.pk)

    rows = [(row, form[f"stratum-{number}"]) for number, row in enumerate(fieldwork.strata)]
    recent = (
        top_ups.too_recent(study, top_ups.HOURS_TO_ANSWER).filter(status__in=UNFINISHED).count()
    )
    template = "surveys/admin/wave.html"
    context = {"rows": rows, "recent": recent, "question": Unconfirmed(cost) if cost else None}
    return form_page(request, _("Top-up wave"), form, draw, _("Draw the wave"), template, **context)


def drawing(request: Request, study: Study, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, JobName.DRAW_WAVE)
    if waiting := until_done(request, job, _("Top-up wave")):
        return waiting
    messages.success(request, top_ups.news_of(study, job.arguments["wave"]))
    return redirect("fieldwork", study.pk)
