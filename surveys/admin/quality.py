"""Flagged answers, and excluding people. These pages show pseudonyms, and no arm or identity."""

from django import forms
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from blindtaste.core.admin.pages import (
    Request,
    Unconfirmed,
    ask_first,
    bound,
    confirm_page,
    form_page,
    page,
    paged,
)
from surveys.design.blueprint import Blueprint
from surveys.design.withheld import Withheld
from surveys.fieldwork import exclusions, looks
from surveys.models import Kind, Participation, Status, Study
from surveys.taking.quality import FLAGS


def overview(request: Request, study: Study) -> HttpResponseBase:
    completers = study.participations.filter(status=Status.COMPLETE).exclude(kind=Kind.PREVIEW)
    everyone = "all" in request.GET
    listed = completers if everyone else completers.exclude(flags=[], exclusion="")
    people = paged(request, listed.order_by("pseudonym"))
    rows = []
    for person in people:
        flags = [FLAGS[flag] for flag in person.flags]
        minutes = (person.seconds or 0) / 60
        rows.append((person, flags, minutes))
    return page(
        request,
        "surveys/admin/quality.html",
        _("Answer quality"),
        study=study,
        people=people,
        rows=rows,
        times_withheld=Withheld(Blueprint(study)).times,
        everyone=everyone,
        rules=", ".join(str(FLAGS[flag]) for flag in study.exclude_on),
    )


def participant(study: Study, person_id: int) -> Participation:
    return get_object_or_404(study.participations.exclude(kind=Kind.PREVIEW), pk=person_id)


def hindsight(study: Study, putting_back: Participation | None = None) -> Unconfirmed | None:
    """A warning, once a change of who counts could be made to get a result."""
    warnings = []
    if not study.blind and (study.unblinded_at or looks.were_seen(study)):
        text = _(
            "The results are known by algorithm now, so this could be used to favour one. The "
            "report's methods paragraph will say when it was done."
        )
        warnings.append(text)
    if putting_back and exclusions.undoing_passes_the_end(study, putting_back):
        text = _(
            "Somebody else has taken their place, so this takes the study past its fixed end: "
            "verdicts will follow the stricter rule."
        )
        warnings.append(text)
    return Unconfirmed(" ".join(warnings)) if warnings else None


def change_exclusion(
    request: Request, person: Participation, reason: str, warning: Unconfirmed | None
) -> HttpResponseBase:
    if warning:
        ask_first(request, warning)  # for a form that was loaded before it applied
    exclusions.set_exclusion(person, reason, request.user)
    return redirect("quality", person.study_id)


def effect_of_excluding(study: Study) -> str:
    if study.capacity and Blueprint(study).rewarded:
        return _(
            "The person is still paid, so they count against the capacity until you refuse their "
            "reward under Rewards. The exclusion is logged and can be undone."
        )
    return _(
        "The person is still paid, and their place is freed. The exclusion is logged and can be "
        "undone."
    )


def exclude(request: Request, study: Study, person_id: int) -> HttpResponseBase:
    person = participant(study, person_id)
    warning = hindsight(study)
    form = forms.Form(**bound(request))
    form.fields["reason"] = forms.CharField(
        label=_("Reason"), max_length=500, initial=person.exclusion
    )

    def save() -> HttpResponseBase:
        return change_exclusion(request, person, form.cleaned_data["reason"], warning)

    button = _("Exclude")
    title = f"{button}: {person.pseudonym}"
    lead = effect_of_excluding(study)
    return form_page(
        request, title, form, save, button, lead=lead, question=warning, danger=bool(warning)
    )


def undo_exclusion(request: Request, study: Study, person_id: int) -> HttpResponseBase:
    person = participant(study, person_id)
    warning = hindsight(study, putting_back=person)

    def act() -> HttpResponseBase:
        return change_exclusion(request, person, "", warning)

    button = _("Undo the exclusion")
    title = f"{button}: {person.pseudonym}"
    text = person.exclusion
    if person.decision == Participation.Decision.REFUSED:
        text = _(
            "Their answers will count again. Their reward stays refused until you undo that "
            "under Rewards."
        )
    return confirm_page(request, title, text, act, button, question=warning, danger=bool(warning))
