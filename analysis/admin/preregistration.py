"""The text of a study's plan, for a registry, and what has changed since it was registered."""

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from analysis.models import Preregistration
from analysis.report.sections.paper import departure_grid
from analysis.study import preregistration
from analysis.study.preregistration_text import text_of
from blindtaste.core.admin.pages import Request, ask_first, bound, form_page, page
from blindtaste.core.errors import Refusal
from blindtaste.core.web import download
from surveys.building import editing, lifecycle
from surveys.design.blueprint import Blueprint
from surveys.models import Study

TEMPLATE = "analysis/preregistration.html"


def show(request: Request, study: Study) -> HttpResponseBase:
    registration = Preregistration.objects.filter(study=study).first()
    if registration is None:
        if not study.is_draft:
            raise Refusal(_("No plan was registered before the study opened."))
        return redirect("preregister", study.pk)
    if "download" in request.GET:
        name = f"{study.slug}-preregistration.md"
        return download(name, "text/markdown; charset=utf-8", [registration.text])
    departures = preregistration.departures(registration, Blueprint(study))
    return page(
        request,
        TEMPLATE,
        _("Preregistration"),
        study=study,
        registration=registration,
        grid=departure_grid(departures) if departures else None,
    )


def register(request: Request, study: Study) -> HttpResponseBase:
    editing.require_draft(study)
    blueprint = Blueprint(study)
    lifecycle.require_ready(blueprint)
    text = text_of(blueprint)
    digest = salted_hmac("preregistration", text).hexdigest()
    form = forms.Form(**bound(request))

    def save() -> HttpResponseBase:
        if Preregistration.objects.filter(study=study).exclude(text=text).exists():
            ask_first(request, _("This replaces the plan that was registered before."))
        is_as_seen = request.POST.get("text") == digest
        preregistration.register(study, request.user, seen_text=text if is_as_seen else "")
        messages.success(
            request, _("Registered. The report will list whatever changes from now on.")
        )
        return redirect("preregistration", study.pk)

    lead = _(
        "This is written from the draft. Register it here, then hand it to a registry together "
        "with your hypotheses."
    )
    template = "analysis/preregister.html"
    button = _("Register this plan")
    title = _("Preregistration")
    return form_page(
        request, title, form, save, button, template, lead=lead, text=text, digest=digest
    )
