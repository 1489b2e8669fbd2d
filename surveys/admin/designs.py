"""Starting a study from one of the example designs."""

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, form_page
from surveys.importing.studyfile import designs


class TemplateForm(forms.Form):
    """Each template's button sends its name."""

    template = forms.ChoiceField(choices=[(name, name) for name in designs.TEMPLATES])


def choose(request: Request) -> HttpResponseBase:
    form = TemplateForm(**bound(request))

    def create() -> HttpResponseBase:
        study = designs.create(form.cleaned_data["template"], request.user)
        text = _("Preview the draft, then replace its example items and lists with your own.")
        messages.success(request, text)
        return redirect(study)

    return form_page(
        request,
        _("Start from a template"),
        form,
        create,
        template="surveys/admin/designs.html",
        templates=designs.TEMPLATES,
    )
