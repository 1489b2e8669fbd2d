from django import forms
from django.db.models import ProtectedError
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin import uploads
from blindtaste.core.admin.pages import Request, bound, confirm_page, own_job, page
from blindtaste.core.errors import Refusal
from blindtaste.core.storage.datasets import discard_unused
from blindtaste.core.texts import lines
from panels.imports import replace_people
from panels.models import Panel
from panels.tasks import READ_PANEL

PANEL_FILE = _(
    "A row per person: user_id, an optional email, and any attributes, such as country or activity."
)


class PanelFileForm(forms.Form):
    keep = forms.CharField(
        label=_("Columns to keep although they identify people"),
        help_text=_(
            "Their headers, with commas between them. By default, columns such as names and phone "
            "numbers are not stored."
        ),
        required=False,
    )
    folded = {_("Advanced"): ["keep"]}

    def clean_keep(self) -> list[str]:
        return lines(self.cleaned_data["keep"].replace(",", "\n"))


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
    job, form = own_job(request, job_id, READ_PANEL), NameForm(**bound(request))

    def keep() -> HttpResponseBase:
        with uploads.taken(job) as staged:
            return redirect(
                Panel.objects.create(
                    name=form.cleaned_data["name"], people=staged[0], owner=request.user
                )
            )

    return uploads.review_page(request, job, keep, form)


def review_update(request: Request, panel: Panel, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, READ_PANEL)

    def keep() -> HttpResponseBase:
        with uploads.taken(job) as staged:
            replace_people(panel, staged[0])
        return redirect(panel)

    lead = _(
        "This file replaces the panel's %(count)s people. Studies that have been opened keep the "
        "people they had."
    )
    return uploads.review_page(request, job, keep, lead=lead % {"count": f"{panel.people.rows:,}"})


def delete(request: Request, panel: Panel) -> HttpResponseBase:
    def act() -> HttpResponseBase:
        try:
            panel.delete()
        except ProtectedError:
            raise Refusal(
                _("A study still uses this panel. Delete or anonymise that study first.")
            ) from None
        discard_unused([panel.people_id])
        return redirect("admin:panels_panel_changelist")

    return confirm_page(
        request, _("Delete the panel"), _("This cannot be undone."), act, danger=True
    )
