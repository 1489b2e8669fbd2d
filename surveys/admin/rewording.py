"""Fixing the wording of a study that has been opened."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import FORM_TEMPLATE, Request, bound, form_page
from blindtaste.core.texts import TextField
from surveys.admin.forms import StudyPartForm
from surveys.building import giveaways, rewording
from surveys.design.blueprint import Blueprint
from surveys.models import Question, Scale, Study, locks

Holder = Study | Question | Scale  # of texts

ONLY_WORDING = _(
    "The study has been opened, so only its wording can change. Every change is logged, and the "
    "report mentions it."
)


def rewordable(holder: Holder) -> list[str]:
    """The names of its texts. A question or a scale gets no text that it did not have."""
    names = [field.name for field in holder._meta.fields if isinstance(field, TextField)]
    if isinstance(holder, Study):
        return names
    return [name for name in names if getattr(holder, name)]


def warn_of_giveaways(request: HttpRequest, study: Study) -> None:
    danger = _("This could break the blind.")
    for giveaway in giveaways.in_own_text(Blueprint(study)):
        messages.warning(request, f"{danger} {giveaway}")


def wording_page(
    request: Request, study: Study, holder: Holder, back: str, template: str = FORM_TEMPLATE
) -> HttpResponseBase:
    model = type(holder)
    form_class = forms.modelform_factory(model, StudyPartForm, fields=rewordable(holder))
    assert issubclass(form_class, StudyPartForm)
    scratch = model.objects.get(pk=holder.pk)  # validation writes to a form's instance
    form = form_class(study, instance=scratch, **bound(request))

    def save() -> HttpResponseBase:
        with locks.changing(study) as locked:
            for name, text in form.cleaned_data.items():
                rewording.fix_wording(locked, holder, name, text, request.user)
        form.tell_of_removals(request)
        warn_of_giveaways(request, study)
        return redirect(back, study.pk)

    return form_page(
        request, _("Fix the wording"), form, save, template=template, lead=ONLY_WORDING
    )
