"""Drawing a top-up wave."""

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from blindtaste.core import jobs
from blindtaste.core.admin.pages import Request, bound, form_page, own_job, until_done
from surveys import waves
from surveys.admin.running import OPENED_AT_ONCE_ROWS
from surveys.fieldwork import Fieldwork
from surveys.models import Study

DRAW = "surveys.waves.draw_job"


def plan(request: Request, study: Study) -> HttpResponseBase:
    waves.require_panel(study)
    fieldwork = Fieldwork(study)
    form, suggested = forms.Form(**bound(request)), waves.suggest(fieldwork)
    form.fields["wave"] = forms.IntegerField(
        initial=waves.last_wave(study) + 1, min_value=1, max_value=10_000, widget=forms.HiddenInput
    )
    for number, row in enumerate(fieldwork.strata):
        form.fields[f"stratum-{number}"] = forms.IntegerField(
            label=row.label, initial=suggested[row.label], min_value=0, max_value=10**7
        )

    def draw() -> HttpResponseBase:
        counts = {row.label: form.cleaned_data[f"stratum-{number}"] for number, row in enumerate(fieldwork.strata)}
        small = fieldwork.total.invited + fieldwork.total.left < OPENED_AT_ONCE_ROWS
        arguments = {
            "study_id": study.pk,
            "counts": counts,
            "wave": form.cleaned_data["wave"],
            "user_id": request.user.pk,
        }
        job = jobs.enqueue(DRAW, study.scope, request.user, inline=small, **arguments)
        jobs.unless_failed(job)
        return redirect("drawing", study.pk, job.pk)

    rows = [(row, form[f"stratum-{number}"]) for number, row in enumerate(fieldwork.strata)]
    return form_page(request, _("Top-up wave"), form, draw, _("Draw the wave"), "surveys/admin/wave.html", rows=rows)


def drawing(request: Request, study: Study, job_id: int) -> HttpResponseBase:
    if waiting := until_done(request, own_job(request, job_id, DRAW), _("Top-up wave")):
        return waiting
    messages.success(request, _("The wave is drawn."))
    return redirect("fieldwork", study.pk)
