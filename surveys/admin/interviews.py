"""An interviewer's pages. They show who is interviewed, so neither a pseudonym nor an arm."""

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, form_page, page
from blindtaste.core.texts import LinesField
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import interviews
from surveys.models import Participation, Study

INTERVIEWS_SHOWN = 50
MODES = [(mode.value, mode.label) for mode in Participation.Mode if mode != Participation.Mode.WEB]


class InterviewForm(forms.Form):
    user_id = forms.CharField(label=_("The person's user id"), max_length=200)
    mode = forms.ChoiceField(label=_("Mode"), choices=MODES)


class NotesForm(forms.Form):
    notes = LinesField(
        label=_("Notes"),
        required=False,
        max_length=20_000,
        widget=forms.Textarea,
        help_text=_("They are exported after unblinding, so write no names."),
    )


def overview(request: Request, study: Study) -> HttpResponseBase:
    form = InterviewForm(**bound(request))
    if Blueprint(study).takes_strangers:
        del form.fields["user_id"]

    def start() -> HttpResponseBase:
        user_id = form.cleaned_data.get("user_id", "")
        person = interviews.start(study, user_id, form.cleaned_data["mode"], request.user)
        return redirect("interview", study.pk, person.pk)

    own = study.participations.filter(interviewer=request.user).order_by("-pk")
    return form_page(
        request,
        _("Interviews"),
        form,
        start,
        button=_("Start an interview"),
        template="surveys/admin/interviews.html",
        study=study,
        sessions=own[:INTERVIEWS_SHOWN],
    )


def ended_interview(request: Request) -> HttpResponseBase:
    """Gives back the notes that were being typed, and says nothing of the person."""
    notes = request.POST.get("notes")
    response = page(request, "surveys/admin/interview_ended.html", _("Interview"), notes=notes)
    response.status_code = 404
    return response


def interview(request: Request, study: Study, person_id: int) -> HttpResponseBase:
    person = study.participations.filter(pk=person_id, interviewer=request.user).first()
    if person is None:
        return ended_interview(request)
    form = NotesForm(initial={"notes": person.notes}, **bound(request))

    def save() -> HttpResponseBase:
        if "cancel" in request.POST:
            interviews.cancel(person, request.user)
        else:
            interviews.save_notes(person, form.cleaned_data["notes"], request.user)
            messages.success(request, _("Saved."))
        return redirect("interviews", study.pk)

    return form_page(
        request,
        _("Interview"),
        form,
        save,
        button=_("Save the notes"),
        template="surveys/admin/interview.html",
        person=person,
    )
