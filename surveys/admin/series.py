"""A study's series and schedule, and repeating it by hand."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, bound, form_page, own_job, until_done
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from surveys.admin.forms import StudyPartForm
from surveys.admin.settings import scratch
from surveys.building import editing
from surveys.building.checks.series import schedule_problems
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import repeating
from surveys.fieldwork.mail.messages import last_invitation
from surveys.models import JobName, Study, locks
from surveys.models.settings.sample import TEN_YEARS_IN_DAYS
from surveys.models.settings.series import People

TITLE = _("Repeat the study")


def people_for(study: Study) -> dict[str, Any]:
    kinds = [People.FRESH] if Blueprint(study).posted else list(People)
    return {kind.value: kind.label for kind in kinds}


class ScheduleForm(StudyPartForm):
    class Meta:
        model = Study
        fields = ["series", "repeat_people", "repeat_days", "repeat_times"]

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        self.offer("repeat_people", people_for(study), blank=_("Do not repeat by itself"))
        if study.previous_id or not study.is_draft:
            del self.fields["series"]
            del self.stored["series"]


def edit(request: Request, study: Study) -> HttpResponseBase:
    if not study.is_draft:
        repeating.require_repeatable(study)
    form = ScheduleForm(study, **scratch(request, study))

    def save() -> HttpResponseBase:
        with locks.changing(study) as locked:
            if "series" in form.fields:
                editing.require_draft(study)  # it may just have been opened
            form.apply_to(study)
            if not study.repeat_people:
                editing.stop_schedule(locked)
            if problem := next(schedule_problems(Blueprint(study)), None):
                raise Refusal(problem)
            if study.repeat_people and not study.is_draft:
                repeating.start_series(locked)
        messages.success(request, _("Saved."))
        return redirect(study)

    following = study.next_study()
    if following and not following.is_draft:
        text = _("This study has been repeated, so the schedule now stands in “%(next)s”.")
        raise Refusal(text % {"next": following.slug})
    return form_page(request, _("Series and schedule"), form, save)


class RepeatForm(forms.Form):
    people = forms.ChoiceField(label=_("Whom to ask"), widget=forms.RadioSelect)
    rest_days = forms.IntegerField(
        label=_("Leave out people who were asked in the last days"),
        min_value=0,
        max_value=TEN_YEARS_IN_DAYS,
    )
    wait_days = forms.FloatField(
        label=_("Days from each person's last session to their invitation"),
        min_value=0,
        max_value=TEN_YEARS_IN_DAYS,
    )
    draft = forms.BooleanField(
        label=_("Keep it as a draft, to give it new lists or questions first"), required=False
    )

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(**options)
        people = self.fields["people"]
        assert isinstance(people, forms.ChoiceField)
        people.choices = people_for(study)

    def wish(self) -> repeating.Wish:
        people = self.cleaned_data["people"]
        days = self.cleaned_data["wait_days" if people == People.SAME else "rest_days"]
        return repeating.Wish(people=people, days=days, draft=self.cleaned_data["draft"])


def repeat(request: Request, study: Study) -> HttpResponseBase:
    repeating.require_repeatable(study)
    repeating.require_last(study)
    usual = {
        "people": repeating.usual_people(study),
        "rest_days": repeating.usual_days(study, People.FRESH),
        "wait_days": f"{repeating.usual_days(study, People.SAME):g}",
    }
    form = RepeatForm(study, initial=usual, **bound(request))

    def act() -> HttpResponseBase:
        job = ledger.unless_failed(repeating.queue(study, form.wish(), request.user))
        return redirect("repeated", study.pk, job.pk)

    lead = _(
        "The next study has the same lists, questions and team, and opens at once. Both are then a "
        "series, with shared pseudonyms and arm codes."
    )
    mail = _("This study's people were invited by mail, so the next one's will be mailed too.")
    return form_page(
        request,
        TITLE,
        form,
        act,
        button=TITLE,
        template="surveys/admin/repeat.html",
        lead=lead,
        caution=mail if last_invitation(study) else "",
    )


def repeated(request: Request, study: Study, job_id: int) -> HttpResponseBase:
    job = own_job(request, job_id, JobName.REPEAT)
    if waiting := until_done(request, job, TITLE):
        return waiting
    messages.success(request, _("This is the next study of the series."))
    return redirect(get_object_or_404(Study, previous=study))
