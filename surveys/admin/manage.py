"""Copying, downloading and deleting a study, and its audit log."""

from django import forms
from django.core.paginator import Paginator
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, confirm_page, form_page, page
from blindtaste.core.errors import Refusal
from blindtaste.core.tables.writing import zip_chunks
from blindtaste.core.web import download
from surveys.building import copying, editing
from surveys.building.panel_rights import copy_keeps_panel, may_use_panel
from surveys.fieldwork import looks
from surveys.importing.studyfile import writing
from surveys.models import Event, Study
from surveys.taking import closing


def copy(request: Request, study: Study) -> HttpResponseBase:
    keeps_panel = copy_keeps_panel(request.user, study)

    def act() -> HttpResponseBase:
        return redirect(
            copying.copy(study, request.user, panel_id=study.panel_id if keeps_panel else None)
        )

    text = str(_("The copy is a draft of yours, with new arm codes and no answers."))
    if not keeps_panel:
        text += " " + str(_("It will have no panel, because this study's belongs to another team."))
    return confirm_page(request, _("Copy the study"), text, act)


def download_file(request: Request, study: Study) -> HttpResponseBase:
    if "tables" not in request.GET:
        return download(
            f"{study.slug}.yaml", "application/yaml", [writing.study_yaml(study).encode()]
        )
    study.log(request.user, Event.Action.EXPORTED, f"{study.slug}.zip")
    return download(
        f"{study.slug}.zip",
        "application/zip",
        zip_chunks(writing.study_folder(study, may_use_panel(request.user, study))),
    )


def delete(request: Request, study: Study) -> HttpResponseBase:
    form = forms.Form(**bound(request))
    form.fields["slug"] = forms.CharField(
        label=_("Type %(slug)s to confirm") % {"slug": study.slug}
    )

    def act() -> HttpResponseBase:
        if form.cleaned_data["slug"] != study.slug:
            raise Refusal(_("That is not the study's short name."))
        if study.is_running:
            raise Refusal(_("Close the study first."))
        editing.delete(study)
        return redirect("admin:index")

    title = _("Delete the study")
    return form_page(
        request,
        title,
        form,
        act,
        title,
        lead=_("All its answers are deleted with it. This cannot be undone."),
        danger=True,
    )


# What the product writes into the log as a key.
DETAILS = {
    looks.PAGE: _("on the results page"),
    looks.REOPENING: _("by reopening it"),
    looks.AUTOMATIC: _("through its own check for a winner"),
    closing.BY_COUNT: _("at its number of completions"),
    closing.BY_DATE: _("at its closing date"),
}
KEYED = {Event.Action.LOOKED, Event.Action.READ, Event.Action.CLOSED}


def detail_of(event: Event) -> object:
    return DETAILS.get(event.detail, event.detail) if event.action in KEYED else event.detail


def log(request: Request, study: Study) -> HttpResponseBase:
    events = Paginator(study.events.select_related("user").order_by("-pk"), 100).get_page(
        request.GET.get("page")
    )
    return page(
        request,
        "surveys/admin/log.html",
        _("Audit log"),
        events=events,
        lines=[(event, detail_of(event)) for event in events],
    )
