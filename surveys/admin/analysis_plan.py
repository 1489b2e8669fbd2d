"""The decision, the path model and the subgroups. The last two can change while a study runs."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from blindtaste.core.admin.pages import Request, form_page
from blindtaste.core.errors import Refusal
from surveys.admin.forms import StudyPartForm
from surveys.admin.settings import NO_CHOICE, scratch
from surveys.building.checks import analysis_plan
from surveys.design import bank
from surveys.design.blueprint import Blueprint
from surveys.models import Event, Study, locks

DECISION = ["baseline", "margin", "guardrails"]


class PlanForm(StudyPartForm):
    class Meta:
        model = Study
        fields = [*DECISION, "path_model", "subgroups"]

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        blueprint = Blueprint(study)
        names = [condition.name for condition in blueprint.conditions]
        self.offer("baseline", names, blank=NO_CHOICE)
        constructs = {name: bank.display_name(name) for name in blueprint.constructs}
        self.offer("guardrails", constructs, several=True)
        self.offer("subgroups", analysis_plan.possible_subgroups(blueprint), several=True)
        if not study.is_draft:
            for name in DECISION:
                self.fields.pop(name, None)


def store(request: Request, study: Study, form: PlanForm) -> None:
    has_decision = "baseline" in request.POST  # only a draft's form has one
    with locks.changing(study):
        if study.results_final:
            raise Refusal(_("The study is anonymised, so its results are final."))
        if has_decision and not study.is_draft:
            raise Refusal(_("The study was opened meanwhile, so nothing was saved."))
        changed = [
            name for name, value in form.cleaned_data.items() if value != getattr(study, name)
        ]
        form.apply_to(study)
        if problems := list(analysis_plan.plan_problems(Blueprint(study))):
            raise Refusal(" ".join(problems))
        if changed and not study.is_draft:
            study.log(request.user, Event.Action.SETTINGS, ", ".join(changed))


def edit(request: Request, study: Study) -> HttpResponseBase:
    form = PlanForm(study, **scratch(request, study))

    def save() -> HttpResponseBase:
        store(request, study, form)
        messages.success(request, _("Saved."))
        return redirect(study)

    if study.is_draft:
        lead = _("All of this is optional. Opening the study fixes the decision.")
    else:
        lead = _(
            "The study has been opened, so its decision is fixed. The report mentions any "
            "other change."
        )
        if study.baseline:
            text = _("Baseline: %(baseline)s. Margin: %(margin)s points. Guardrails: %(names)s.")
            names = ", ".join(map(bank.display_name, study.guardrails)) or "–"
            lead += " " + text % {
                "baseline": study.baseline,
                "margin": study.margin,
                "names": names,
            }
    return form_page(request, _("Analysis plan"), form, save, lead=lead)
