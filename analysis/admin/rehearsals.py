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
from surveys.design.presentation import ALGORITHM
from surveys.models import JobName, Study
from surveys.rehearsal import LARGEST_EFFECT, MOST_PEOPLE, size_of
from surveys.rehearsal.effects import ALL, level_target


class RehearsalForm(forms.Form):
    folded: dict[str, list[str]]


def main_targets(blueprint: Blueprint) -> dict[str, str]:
    """By the name of their field: the algorithms, and then the levels."""
    targets = {f"effect_{algorithm.pk}": algorithm.name for algorithm in blueprint.algorithms}
    by_factor: dict[str, set[str]] = {}
    for condition in blueprint.conditions:
        for factor, level in blueprint.levels_of(condition).items():
            by_factor.setdefault(factor, set()).add(level_target(factor, level))
    del by_factor[ALGORITHM]
    for levels in by_factor.values():
        targets |= {f"level_{level}": level for level in sorted(levels)}
    return targets


def condition_targets(blueprint: Blueprint) -> dict[str, str]:
    """None where each algorithm is one condition."""
    crossed = [condition for condition in blueprint.conditions if condition.levels]
    return {f"condition_{condition.name}": condition.name for condition in crossed}


def rehearsal_form(request: Request, blueprint: Blueprint) -> RehearsalForm:
    form = RehearsalForm(**bound(request))
    conditions = condition_targets(blueprint)
    form.folded = (
        {_("Further effects of single conditions"): list(conditions)} if conditions else {}
    )
    label = _("True effect of %(name)s, in standard deviations")
    for name, target in (main_targets(blueprint) | conditions).items():
        form.fields[name] = forms.FloatField(
            label=label % {"name": target},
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
    form = rehearsal_form(request, blueprint)

    def start() -> HttpResponseBase:
        last_job = ledger.latest(JobName.REHEARSE, study.scope)
        if last_job and last_job.pending:
            raise Refusal(_("A rehearsal is already running."))
        targets = main_targets(blueprint) | condition_targets(blueprint)
        effects = {target: {ALL: form.cleaned_data[name]} for name, target in targets.items()}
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
    if len(main_targets(blueprint)) > len(blueprint.algorithms):
        lead += " " + _("The effects that reach a condition add up.")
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
