"""Answer quality and interviews.

These pages show neither an arm nor a pseudonym beside an identity.
"""

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import (
    Request,
    Unconfirmed,
    ask_first,
    bound,
    confirm_page,
    form_page,
    page,
)
from blindtaste.core.texts import LinesField
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import exclusions, interviews, looks
from surveys.fieldwork.exclusions import set_exclusion
from surveys.models import Kind, Participation, Status, Study
from surveys.taking.quality import FLAGS


def quality(request: Request, study: Study) -> HttpResponseBase:
    people = (
        study.participations.filter(status=Status.COMPLETE)
        .exclude(kind=Kind.PREVIEW)
        .order_by("pseudonym")
    )
    everyone = "all" in request.GET
    shown = Paginator(people if everyone else people.exclude(flags=[], exclusion=""), 50).get_page(
        request.GET.get("page")
    )
    rows = [
        (person, [FLAGS[flag] for flag in person.flags], (person.seconds or 0) / 60)
        for person in shown
    ]
    return page(
        request,
        "surveys/admin/quality.html",
        _("Answer quality"),
        study=study,
        people=shown,
        rows=rows,
        everyone=everyone,
        rules=", ".join(str(FLAGS[flag]) for flag in study.exclude_on),
    )


def completer(study: Study, person_id: int) -> Participation:
    return get_object_or_404(study.participations.exclude(kind=Kind.PREVIEW), pk=person_id)


def hindsight(study: Study, putting_back: Participation | None = None) -> Unconfirmed | None:
    """A warning, once a change of who counts could be made to get a result."""
    warnings = []
    if not study.blind and (study.unblinded_at or looks.were_seen(study)):
        warnings.append(
            _(
                "The results are known by algorithm now, so this could be used to favour one. The "
                "report's methods paragraph will say when it was done."
            )
        )
    if putting_back and exclusions.undoing_passes_the_end(study, putting_back):
        warnings.append(
            _(
                "Somebody else has taken their place, so this takes the study past its fixed end: "
                "verdicts will follow the stricter rule."
            )
        )
    return Unconfirmed(" ".join(map(str, warnings))) if warnings else None


def change_exclusion(
    request: Request, person: Participation, reason: str, warning: Unconfirmed | None
) -> HttpResponseBase:
    if warning:
        ask_first(request, warning)  # for a form that was loaded before it applied
    set_exclusion(person, reason, request.user)
    return redirect("quality", person.study_id)


def exclude(request: Request, study: Study, person_id: int) -> HttpResponseBase:
    person, form = completer(study, person_id), forms.Form(**bound(request))
    form.fields["reason"] = forms.CharField(
        label=_("Reason"), max_length=500, initial=person.exclusion
    )
    warning = hindsight(study)

    def save() -> HttpResponseBase:
        return change_exclusion(request, person, form.cleaned_data["reason"], warning)

    button = _("Exclude")
    lead = _(
        "The person is still paid, and their place is freed. The exclusion is logged and can be "
        "undone."
    )
    if study.capacity and Blueprint(study).rewarded:
        lead = _(
            "The person is still paid, so they count against the capacity until you refuse their "
            "reward under Rewards. The exclusion is logged and can be undone."
        )
    return form_page(
        request,
        f"{button}: {person.pseudonym}",
        form,
        save,
        button,
        lead=lead,
        question=warning,
        danger=bool(warning),
    )


def undo_exclusion(request: Request, study: Study, person_id: int) -> HttpResponseBase:
    person = completer(study, person_id)
    warning = hindsight(study, putting_back=person)

    def act() -> HttpResponseBase:
        return change_exclusion(request, person, "", warning)

    button = _("Undo the exclusion")
    text = person.exclusion
    if person.decision == Participation.Decision.REFUSED:
        text = str(
            _(
                "Their answers will count again. Their reward stays refused until you undo that "
                "under Rewards."
            )
        )
    return confirm_page(
        request,
        f"{button}: {person.pseudonym}",
        text,
        act,
        button=button,
        question=warning,
        danger=bool(warning),
    )


class InterviewForm(forms.Form):
    user_id = forms.CharField(label=_("The person's user id"), max_length=200)
    mode = forms.ChoiceField(label=_("Mode"), choices=Participation.Mode.choices[1:])


def interview_list(request: Request, study: Study) -> HttpResponseBase:
    form = InterviewForm(**bound(request))
    if Blueprint(study).open_link:
        del form.fields["user_id"]

    def start() -> HttpResponseBase:
        given = form.cleaned_data
        person = interviews.start(study, given.get("user_id", ""), given["mode"], request.user)
        return redirect("interview", study.pk, person.pk)

    own = study.participations.filter(interviewer=request.user).order_by("-pk")[:50]
    return form_page(
        request,
        _("Interviews"),
        form,
        start,
        _("Start an interview"),
        "surveys/admin/interviews.html",
        study=study,
        sessions=own,
    )


class NotesForm(forms.Form):
    notes = LinesField(
        label=_("Notes"),
        required=False,
        max_length=20_000,
        widget=forms.Textarea,
        help_text=_("They are exported after unblinding, so write no names."),
    )


def ended_interview(request: Request) -> HttpResponseBase:
    """Gives back the notes that were being typed, and says nothing of the person."""
    response = page(
        request,
        "surveys/admin/interview_ended.html",
        _("Interview"),
        notes=request.POST.get("notes"),
    )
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
        _("Save the notes"),
        "surveys/admin/interview.html",
        person=person,
    )
