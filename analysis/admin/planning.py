"""How many people a study needs, and rehearsing it."""

from math import comb
from typing import Any

from django import forms
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from analysis.models import Report
from analysis.stats.power import Plan
from blindtaste.core import jobs
from blindtaste.core.admin.pages import READERS, Request, bound, form_page, own_job, page, sections, until_done
from blindtaste.core.errors import Refusal
from surveys import lifecycle, rehearsal, sample
from surveys.blueprint import Blueprint
from surveys.models import Study

REHEARSE = "surveys.rehearsal.rehearse_job"


def percentage(label: Any, initial: int, least: int = 1, most: int = 100) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=least, max_value=most, initial=initial)


class PlanForm(forms.Form):
    difference = forms.FloatField(
        label=_("Difference to detect, in standard deviations"),
        min_value=0.02,
        max_value=3,
        initial=0.3,
        help_text=_("Published comparisons of recommenders typically find 0.15 to 0.21."),
    )
    invitations = forms.IntegerField(label=_("People you can invite"), min_value=1, max_value=10**8, initial=200)
    response_rate = percentage(_("Percent who complete"), 100)
    correlation = forms.FloatField(
        label=_("Correlation of one person's scores"), min_value=-0.5, max_value=0.99, initial=0.45
    )
    design_effect = forms.FloatField(label=_("Design effect of the weights"), min_value=1, max_value=100, initial=1)
    comparisons = forms.IntegerField(label=_("Pairs to compare"), min_value=1, max_value=66)
    power = percentage(_("Power in percent"), 80, 50, 99)
    folded = {_("Assumptions"): ["correlation", "design_effect", "comparisons", "power"]}


def from_study(blueprint: Blueprint) -> dict[str, Any]:
    known: dict[str, Any] = {"comparisons": min(comb(max(len(blueprint.algorithms), 2), 2), 66)}
    study = blueprint.study
    if study.is_draft and not blueprint.open_link:
        plan = sample.eligible(blueprint).describe()
        invited = int(plan["totals"]["invited"])
        known |= {
            "invitations": invited,
            "design_effect": max(round(invited / plan["effective"], 2), 1),
            "response_rate": 30,
        }
    return known


def from_pilot(report: Report) -> dict[str, Any]:
    summary, facts = report.results["summary"], report.results["settings"]["study"]
    started = facts["invited"] or facts["consented"]
    found = {
        "correlation": summary.get("correlation") and min(max(summary["correlation"], -0.5), 0.99),
        "design_effect": summary.get("design_effect"),
        "response_rate": started and max(100 * summary["n"] / started, 1),
    }
    return {name: round(value, 2) for name, value in found.items() if value}


def planning(request: Request, study: Study) -> HttpResponseBase:
    blueprint = Blueprint(study)
    pilots = Study.objects.visible_to(request.user, READERS).filter(
        simulated=False, pk__in=Report.objects.filter(results__summary__n__gte=5).values("study")
    )
    values = (
        {name: field.initial for name, field in PlanForm.base_fields.items()}
        | from_study(blueprint)
        | request.GET.dict()
    )
    if pilot := pilots.filter(slug=request.GET.get("pilot")).first():
        values |= from_pilot(Report.objects.get(study=pilot))
    form, answer = PlanForm(values), None
    if form.is_valid():
        given = form.cleaned_data
        plan = Plan(
            arms=max(len(blueprint.algorithms), 2),
            shown=max(blueprint.screens_per_round, 1),
            paired=study.paired,
            response_rate=given["response_rate"] / 100,
            power=given["power"] / 100,
            **{name: given[name] for name in ("correlation", "design_effect", "comparisons")},
        )
        answer = given | {
            "completes": plan.completes_for(given["difference"]),
            "to_invite": plan.invitations_for(given["difference"]),
            "detectable": plan.detectable(given["invitations"]),
        }
    return page(
        request,
        "analysis/planning.html",
        _("How many people?"),
        form=form,
        sections=list(sections(form)),
        answer=answer,
        pilots=pilots,
        pilot=pilot,
    )


def rehearse(request: Request, study: Study) -> HttpResponseBase:
    lifecycle.require_ready(Blueprint(study))
    form, algorithms = forms.Form(**bound(request)), list(study.algorithms.all())
    for algorithm in algorithms:
        label = _("True effect of %(name)s, in standard deviations") % {"name": algorithm.name}
        form.fields[f"effect_{algorithm.pk}"] = forms.FloatField(label=label, min_value=-3, max_value=3, initial=0)
    form.fields["people"] = forms.IntegerField(
        label=_("People to invite"),
        min_value=1,
        max_value=rehearsal.MOST_PEOPLE,
        initial=study.sample_size or study.capacity or rehearsal.USUAL_PEOPLE,
    )
    form.fields["response_rate"] = percentage(_("Percent who complete"), 100)

    def start() -> HttpResponseBase:
        if (last := jobs.latest(REHEARSE, study.scope)) and last.pending:
            raise Refusal(_("A rehearsal is already running."))
        given = form.cleaned_data
        effects = {algorithm.name: {rehearsal.ALL: given[f"effect_{algorithm.pk}"]} for algorithm in algorithms}
        options = {"effects": effects, "people": given["people"], "response_rate": given["response_rate"] / 100}
        return redirect(
            "rehearsing", study.pk, jobs.enqueue(REHEARSE, study.scope, request.user, study_id=study.pk, **options).pk
        )

    lead = _(
        "Simulated people answer a copy of the study, and you get the full report. Nothing mixes with real answers."
    )
    last = Study.objects.filter(rehearsal_of=study).exists()
    return form_page(request, _("Rehearse"), form, start, _("Rehearse"), "analysis/rehearse.html", lead=lead, last=last)


def rehearsing(request: Request, study: Study, job_id: int) -> HttpResponseBase:
    return until_done(request, own_job(request, job_id, REHEARSE), _("Rehearse")) or redirect("rehearsal", study.pk)
