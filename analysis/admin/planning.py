"""How many people a study needs, and rehearsing it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from django import forms
from django.db.models import Sum
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from analysis.engine.results import StoredResults
from analysis.models import Report
from analysis.stats.power import Plan
from analysis.study import watching
from blindtaste.core.access import Action, where_granted
from blindtaste.core.admin.pages import (
    Request,
    bound,
    form_page,
    own_job,
    page,
    sections,
    until_done,
)
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from surveys import rehearsal
from surveys.building import lifecycle, sampling_frame
from surveys.design.blueprint import Blueprint
from surveys.models import Design, JobName, Kind, Study
from surveys.taking import closing

USUAL_RESPONSE_RATE = 30
FURTHER_ROUNDS = [2, 3, 5]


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
    invitations = forms.IntegerField(
        label=_("People you can invite"), min_value=1, max_value=10**8, initial=200
    )
    response_rate = percentage(_("Percent who complete"), 100)
    correlation = forms.FloatField(
        label=_("Correlation of one person's scores"), min_value=-0.5, max_value=0.99, initial=0.45
    )
    design_effect = forms.FloatField(
        label=_("Design effect of the weights"), min_value=1, max_value=100, initial=1
    )
    lasting = forms.FloatField(
        label=_("Share of a person's taste for an algorithm that is the same in every round"),
        min_value=0,
        max_value=1,
        initial=Plan.lasting,
        help_text=_("Further rounds average away only the rest. The default is a guess."),
    )
    power = percentage(_("Power in percent"), 80, 50, 99)
    folded = {_("Assumptions"): ["correlation", "design_effect", "lasting", "power"]}


@dataclass(frozen=True)
class Recruitment:
    invitations: int | None
    design_effect: float = 1
    panel: int | None = None  # eligible people; None with an open link


def recruitment_of(blueprint: Blueprint) -> Recruitment:
    study = blueprint.study
    if blueprint.open_link:
        return Recruitment(study.close_after or study.capacity or study.target)
    if study.is_draft:
        plan = sampling_frame.eligible(blueprint).describe()
        invited = int(plan.totals.invited)
        return Recruitment(invited, invited / plan.effective, plan.totals.population)
    totals = study.cells.aggregate(Sum("population"), Sum("target"))
    effective = study.frozen.planned_n_eff or totals["target__sum"]
    invited = study.participations.filter(kind=Kind.counted_in(study)).count()
    return Recruitment(invited, totals["target__sum"] / effective, totals["population__sum"])


def from_study(recruitment: Recruitment) -> dict[str, Any]:
    known = {
        "invitations": recruitment.invitations,
        "design_effect": min(max(round(recruitment.design_effect, 2), 1), 100),
        "response_rate": recruitment.panel and USUAL_RESPONSE_RATE,
    }
    return {name: value for name, value in known.items() if value}


def from_pilot(report: Report) -> dict[str, Any]:
    stored = StoredResults.model_validate(report.results)
    summary = stored.summary
    facts = stored.settings.study
    cut_short = facts.interim or facts.closed_because in {
        closing.BY_COUNT,
        closing.BY_VERDICT,
    }
    started = (
        0 if cut_short else facts.invited or facts.consented
    )  # else people had no time to answer
    found = {
        "correlation": summary.correlation and min(max(summary.correlation, -0.5), 0.99),
        "design_effect": summary.design_effect,
        "response_rate": started and max(100 * summary.n / started, 1),
    }
    return {name: round(value, 2) for name, value in found.items() if value}


def plan_of(blueprint: Blueprint, given: dict[str, Any]) -> Plan:
    study = blueprint.study
    stays_strict = study.watch in {Study.Watch.NO_PLAN, Study.Watch.OFF_PLAN}
    return Plan(
        arms=max(len(blueprint.algorithms), 2),
        shown=max(blueprint.screens_per_round, 1),
        paired=study.paired,
        rounds=study.rounds,
        response_rate=given["response_rate"] / 100,
        power=given["power"] / 100,
        watched_alpha=watching.alpha_of(study) if stays_strict else None,
        **{name: given[name] for name in ("correlation", "design_effect", "lasting")},
    )


def other_designs(plan: Plan) -> Iterator[tuple[str, Plan]]:
    if not plan.paired and plan.shown < plan.arms:
        yield str(Design.WITHIN.label), replace(plan, shown=plan.arms)
    for rounds in FURTHER_ROUNDS:
        if rounds > plan.rounds:
            yield _("%(rounds)s rounds") % {"rounds": rounds}, replace(plan, rounds=rounds)


def answer_to(given: dict[str, Any], plan: Plan, panel: int | None) -> dict[str, Any]:
    difference = given["difference"]
    to_invite = plan.invitations_for(difference)
    invitations = min(given["invitations"], panel or given["invitations"])
    savings: list[dict[str, Any]] = [
        {
            "label": label,
            "lists": other.shown * other.rounds,
            "to_invite": other.invitations_for(difference),
        }
        for label, other in other_designs(plan)
    ]
    return given | {
        "plan": plan,
        "completes": plan.completes_for(difference),
        "to_invite": to_invite,
        "for_one_pair": replace(plan, for_winner=False).invitations_for(difference),
        "panel": panel,
        "power_of_panel": 100 * plan.power_at(difference, panel * plan.response_rate)
        if panel
        else None,
        "invitations": invitations,
        "detectable": plan.detectable(invitations),
        "savings": [row | {"saved": 100 * (1 - row["to_invite"] / to_invite)} for row in savings],
    }


def planning(request: Request, study: Study) -> HttpResponseBase:
    blueprint = Blueprint(study)
    recruitment = recruitment_of(blueprint)
    pilots = where_granted(request.user, Action.READ, Study).filter(
        simulated=False, pk__in=Report.objects.with_at_least(people=5).values("study")
    )
    defaults = {name: field.initial for name, field in PlanForm.base_fields.items()}
    values = defaults | from_study(recruitment) | request.GET.dict()
    if pilot := pilots.filter(slug=request.GET.get("pilot")).first():
        values |= from_pilot(Report.objects.get(study=pilot))
    form, answer = PlanForm(values), None
    if form.is_valid():
        answer = answer_to(
            form.cleaned_data, plan_of(blueprint, form.cleaned_data), recruitment.panel
        )
    return page(
        request,
        "analysis/planning.html",
        _("How many people?"),
        form=form,
        sections=sections(form),
        answer=answer,
        pilots=pilots,
        pilot=pilot,
    )


def rehearse(request: Request, study: Study) -> HttpResponseBase:
    blueprint = Blueprint(study)
    lifecycle.require_ready(blueprint)
    form, algorithms = forms.Form(**bound(request)), list(study.algorithms.all())
    for algorithm in algorithms:
        label = _("True effect of %(name)s, in standard deviations") % {"name": algorithm.name}
        form.fields[f"effect_{algorithm.pk}"] = forms.FloatField(
            label=label, min_value=-3, max_value=3, initial=0
        )
    form.fields["people"] = forms.IntegerField(
        label=_("People to invite"),
        min_value=1,
        max_value=rehearsal.MOST_PEOPLE,
        initial=min(rehearsal.size_of(blueprint), rehearsal.MOST_PEOPLE),
    )
    form.fields["response_rate"] = percentage(_("Percent who complete"), 100)

    def start() -> HttpResponseBase:
        if (last := ledger.latest(JobName.REHEARSE, study.scope)) and last.pending:
            raise Refusal(_("A rehearsal is already running."))
        given = form.cleaned_data
        effects = {
            algorithm.name: {rehearsal.ALL: given[f"effect_{algorithm.pk}"]}
            for algorithm in algorithms
        }
        options = {
            "effects": effects,
            "people": given["people"],
            "response_rate": given["response_rate"] / 100,
        }
        return redirect(
            "rehearsing",
            study.pk,
            ledger.enqueue(
                JobName.REHEARSE, study.scope, request.user, study_id=study.pk, **options
            ).pk,
        )

    lead = _(
        "Simulated people answer a copy of the study, and you get the full report. Nothing mixes "
        "with real answers."
    )
    last = Study.objects.filter(rehearsal_of=study).exists()
    return form_page(
        request,
        _("Rehearse"),
        form,
        start,
        _("Rehearse"),
        "analysis/rehearse.html",
        lead=lead,
        last=last,
    )


def rehearsing(request: Request, study: Study, job_id: int) -> HttpResponseBase:
    return until_done(
        request, own_job(request, job_id, JobName.REHEARSE), _("Rehearse")
    ) or redirect("rehearsal", study.pk)
