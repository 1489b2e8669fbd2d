"""A panel's pages: its home, importing it, and deleting it."""

from django import forms
from django.db.models import ProtectedError
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin import reviews, uploads
from blindtaste.core.admin.pages import Request, bound, confirm_page, own_job, page
from blindtaste.core.errors import Refusal
from blindtaste.core.storage.datasets import discard_unused
from panels.forms import PANEL_FILE, PanelFileForm
from panels.imports import replace_people
from panels.models import Panel
from panels.tasks import READ_PANEL


class NameForm(forms.ModelForm):
    class Meta:
        model = Panel
        fields = ["name"]


def home(request: Request, panel: Panel) -> HttpResponseBase:
    return page(request, "panels/home.html", panel.name, panel=panel, is_home=True)


def upload(request: Request, panel: Panel | None = None) -> HttpResponseBase:
    title = _("Import the panel again") if panel else _("New panel")
    return uploads.upload_page(
        request, title, READ_PANEL, page={"lead": PANEL_FILE}, form_class=PanelFileForm
    )


def review_new(request: Request, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, READ_PANEL)
    form = NameForm(**bound(request))

    def keep() -> HttpResponseBase:
        with reviews.taken(job) as staged:
            name = form.cleaned_data["name"]
            panel = Panel.objects.create(name=name, people=staged[0], owner=request.user)
        return redirect(panel)

    return reviews.review_page(request, job, keep, form)


def review_update(request: Request, panel: Panel, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, READ_PANEL)

    def keep() -> HttpResponseBase:
        with reviews.taken(job) as staged:
            replace_people(panel, staged[0])
        return redirect(panel)

    lead = _(
        "This file replaces the panel's %(count)s people. Studies that have been opened keep the "
        "people they had."
    )
    return reviews.review_page(request, job, keep, lead=lead % {"count": f"{panel.people.rows:,}"})


def delete(request: Request, panel: Panel) -> HttpResponseBase:
    def act() -> HttpResponseBase:
        try:
            panel.delete()
        except ProtectedError:
            text = _("A study still uses this panel. Delete or anonymise that study first.")
            raise Refusal(text) from None
        discard_unused([panel.people_id])
        return redirect("admin:panels_panel_changelist")

    title = _("Delete the panel")
    return confirm_page(request, title, _("This cannot be undone."), act, danger=True)
