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
from surveys.fieldwork import top_ups
from surveys.fieldwork.progress import Fieldwork
from surveys.models import UNFINISHED, JobName, Study


class WaveForm(forms.Form):
    """How many to draw from each stratum."""

    # The number of the wave that the page offered, by which a stale form is known.
    wave = forms.IntegerField(min_value=1, max_value=10_000, widget=forms.HiddenInput)

    def __init__(self, request: Request, fieldwork: Fieldwork) -> None:
        next_wave = top_ups.last_wave(fieldwork.study) + 1
        super().__init__(initial={"wave": next_wave}, **bound(request))
        self.strata = {f"stratum-{number}": row for number, row in enumerate(fieldwork.strata)}
        suggested = top_ups.suggest(fieldwork)
        for name, stratum in self.strata.items():
            self.fields[name] = forms.IntegerField(
                label=stratum.label, initial=suggested[stratum.label], min_value=0, max_value=10**7
            )

    def counts(self) -> dict[str, int]:
        return {stratum.label: self.cleaned_data[name] for name, stratum in self.strata.items()}


def plan(request: Request, study: Study) -> HttpResponseBase:
    top_ups.require_panel(study)
    fieldwork = Fieldwork(study)
    form = WaveForm(request, fieldwork)
    cost = top_ups.cost_of_drawing(study)

    def draw() -> HttpResponseBase:
        if cost:
            ask_first(request, cost)
        job = top_ups.queue(fieldwork, form.counts(), form.cleaned_data["wave"], request.user)
        ledger.unless_failed(job)
        return redirect("drawing", study.pk, job.pk)

    recently_invited = top_ups.too_recent(study, top_ups.HOURS_TO_ANSWER)
    return form_page(
        request,
        _("Top-up wave"),
        form,
        draw,
        button=_("Draw the wave"),
        template="surveys/admin/wave.html",
        rows=[(stratum, form[name]) for name, stratum in form.strata.items()],
        recent=recently_invited.filter(status__in=UNFINISHED).count(),
        question=Unconfirmed(cost) if cost else None,
    )


def drawing(request: Request, study: Study, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, JobName.DRAW_WAVE)
    if waiting := until_done(request, job, _("Top-up wave")):
        return waiting
    messages.success(request, top_ups.news_of(study, job.arguments["wave"]))
    return redirect("fieldwork", study.pk)
