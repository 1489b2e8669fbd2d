"""Rehearsing a study on simulated people, and the results of its last rehearsal."""

from django import forms
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from analysis.admin import downloads
from analysis.admin.planning import response_rate_field
from analysis.admin.results import results
from blindtaste.core.admin.pages import Request, bound, form_page, own_job, until_done
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from surveys.building import lifecycle
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, JobName, Study
from surveys.rehearsal import ALL, LARGEST_EFFECT, MOST_PEOPLE, size_of


def effect_field_name(algorithm: Algorithm) -> str:
    return f"effect_{algorithm.pk}"


def rehearsal_form(
    request: Request, blueprint: Blueprint, algorithms: list[Algorithm]
) -> forms.Form:
    form = forms.Form(**bound(request))
    label = _("True effect of %(name)s, in standard deviations")
    for algorithm in algorithms:
        form.fields[effect_field_name(algorithm)] = forms.FloatField(
            label=label % {"name": algorithm.name},
            min_value=-LARGEST_EFFECT,
            max_value=LARGEST_EFFECT,
            initial=0,
        )
    form.fields["people"] = forms.IntegerField(
        label=_("People to invite"),
        min_value=1,
        max_value=MOST_PEOPLE,
        initial=min(size_of(blueprint), MOST_PEOPLE),
    )
    form.fields["response_rate"] = response_rate_field()
    return form


def rehearse(request: Request, study: Study) -> HttpResponseBase:
    blueprint = Blueprint(study)
    lifecycle.require_ready(blueprint)
    algorithms = list(study.algorithms.all())
    form = rehearsal_form(request, blueprint, algorithms)

    def start() -> HttpResponseBase:
        last_job = ledger.latest(JobName.REHEARSE, study.scope)
        if last_job and last_job.pending:
            raise Refusal(_("A rehearsal is already running."))
        effects = {}
        for algorithm in algorithms:
            effects[algorithm.name] = {ALL: form.cleaned_data[effect_field_name(algorithm)]}
        job = ledger.enqueue(
            JobName.REHEARSE,
            study.scope,
            request.user,
            study_id=study.pk,
            effects=effects,
            people=form.cleaned_data["people"],
            response_rate=form.cleaned_data["response_rate"] / 100,
        )
        return redirect("rehearsing", study.pk, job.pk)

    lead = _(
        "Simulated people answer a copy of the study, and you get the full report. Nothing mixes "
        "with real answers."
    )
    return form_page(
        request,
        _("Rehearse"),
        form,
        start,
        button=_("Rehearse"),
        template="analysis/rehearse.html",
        lead=lead,
        last=Study.objects.filter(rehearsal_of=study).exists(),
    )


def rehearsing(request: Request, study: Study, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, JobName.REHEARSE)
    if progress_page := until_done(request, job, _("Rehearse")):
        return progress_page
    return redirect("rehearsal", study.pk)


def rehearsal(request: Request, study: Study) -> HttpResponseBase:
    return results(request, get_object_or_404(Study, rehearsal_of=study))


def download(request: Request, study: Study) -> HttpResponseBase:
    return downloads.report(request, get_object_or_404(Study, rehearsal_of=study))
