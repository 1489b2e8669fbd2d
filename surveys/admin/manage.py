"""Copying, downloading and deleting a study, and its audit log."""

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, confirm_page, form_page, page, paged
from blindtaste.core.errors import Refusal
from blindtaste.core.tables.writing import zip_chunks
from blindtaste.core.texts import Label
from blindtaste.core.web import download
from surveys.building import copying, deleting
from surveys.building.panel_rights import copy_keeps_panel, may_use_panel
from surveys.fieldwork import looks
from surveys.importing.studyfile import writing
from surveys.models import Event, Study
from surveys.taking import closing

EVENTS_PER_PAGE = 100
# For these actions the product writes a key into the log, which is put into words on viewing.
KEYED_ACTIONS = {Event.Action.LOOKED, Event.Action.READ, Event.Action.CLOSED}
WORDS_FOR_KEY = {
    looks.PAGE: _("on the results page"),
    looks.API: _("through the HTTP API"),
    looks.REOPENING: _("by reopening it"),
    looks.AUTOMATIC: _("through its own check for a winner"),
    closing.BY_COUNT: _("at its number of completions"),
    closing.BY_SCHEDULE: _("when the next study of its series opened"),
    closing.BY_DATE: _("at its closing date"),
}


def copy(request: Request, study: Study) -> HttpResponseBase:
    keeps_panel = copy_keeps_panel(request.user, study)

    def act() -> HttpResponseBase:
        panel_id = study.panel_id if keeps_panel else None
        return redirect(copying.copy(study, request.user, panel_id=panel_id))

    text = _("The copy is a draft of yours, with new arm codes and no answers.")
    caveat = _("It will have no panel, because this study's belongs to another team.")
    lead = text if keeps_panel else f"{text} {caveat}"
    return confirm_page(request, _("Copy the study"), lead, act)


def download_file(request: Request, study: Study) -> HttpResponseBase:
    if "tables" not in request.GET:
        content = writing.study_yaml(study).encode()
        return download(f"{study.slug}.yaml", "application/yaml", [content])
    name = f"{study.slug}.zip"
    study.log(request.user, Event.Action.EXPORTED, name)
    files = writing.study_folder(study, with_panel=may_use_panel(request.user, study))
    return download(name, "application/zip", zip_chunks(files))


def delete(request: Request, study: Study) -> HttpResponseBase:
    form = forms.Form(**bound(request))
    label = _("Type %(slug)s to confirm") % {"slug": study.slug}
    form.fields["slug"] = forms.CharField(label=label)

    def act() -> HttpResponseBase:
        if form.cleaned_data["slug"] != study.slug:
            raise Refusal(_("That is not the study's short name."))
        if study.is_running:
            raise Refusal(_("Close the study first."))
        deleting.delete(study, wait=False)
        messages.success(request, _("The study has been deleted."))
        return redirect("admin:index")

    title = _("Delete the study")
    text = _("All its answers are deleted with it. This cannot be undone.")
    caveat = _("Its panel stays, until you delete that too.")
    lead = f"{text} {caveat}" if study.panel_id else text
    return form_page(request, title, form, act, button=title, lead=lead, danger=True)


def detail_of(event: Event) -> Label:
    if event.action in KEYED_ACTIONS:
        return WORDS_FOR_KEY.get(event.detail, event.detail)
    return event.detail


def log(request: Request, study: Study) -> HttpResponseBase:
    latest_first = study.events.select_related("user").order_by("-pk")
    events = paged(request, latest_first, EVENTS_PER_PAGE)
    lines = [(event, detail_of(event)) for event in events]
    return page(request, "surveys/admin/log.html", _("Audit log"), events=events, lines=lines)
