"""The settings that can still change once a study is open: its end, places, platform and reward."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, ask_first, form_page
from blindtaste.core.errors import Refusal
from surveys.admin.forms import StudyPartForm
from surveys.admin.settings import scratch
from surveys.building import checks
from surveys.design import platforms, references
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import looks
from surveys.importing.studyfile.values import end_of_day
from surveys.models import Event, Kind, Study, locks
from surveys.models.study import END_SETTINGS
from surveys.taking import closing


class ClosingField(forms.DateTimeField):
    def to_python(self, value: Any) -> datetime | None:
        return end_of_day(str(value)) or super().to_python(value)

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(
            initial and initial.replace(second=0, microsecond=0), data
        )  # the box has no seconds


class RecruitmentForm(StudyPartForm):
    folded = {
        _("Platform and exits"): ["platform", "id_parameter", "exits"],
        _("Reward"): ["reward", "bonus", "currency", "release"],
        _("Quotas and places"): ["quotas", "hold_minutes", "entries_per_address", "shared_devices"],
    }
    for_open_link = [
        "capacity",
        "platform",
        "id_parameter",
        "bonus",
        "quotas",
        "hold_minutes",
        "entries_per_address",
        "shared_devices",
    ]

    class Meta:
        model = Study
        fields = [
            "capacity",
            "opens_at",
            "closes_at",
            "close_after",
            "close_when_decided",
            "finish_minutes",
            "platform",
            "id_parameter",
            "exits",
            "reward",
            "bonus",
            "currency",
            "release",
            "quotas",
            "hold_minutes",
            "entries_per_address",
            "shared_devices",
        ]
        field_classes = {"closes_at": ClosingField}

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        for name in self.fields.keys() & {"opens_at", "closes_at"}:
            self.fields[name].help_text = _("Time zone: %(zone)s") % {"zone": settings.TIME_ZONE}
        if not Blueprint(study).open_link and not (study.limited or study.platform):
            for name in self.for_open_link:
                self.fields.pop(name, None)

    def clean_currency(self) -> str:
        currency, promised = (
            self.cleaned_data["currency"],
            self.study.participations.filter(kind=Kind.REAL, promised__gt=0),
        )
        if self.study.currency not in {"", currency} and promised.exists():
            raise forms.ValidationError(
                _("People have been promised a reward in this currency, so it cannot change.")
            )
        return currency

    def clean_quotas(self) -> list[dict[str, Any]]:
        quotas = references.of_quotas(
            self.cleaned_data["quotas"], references.to_ids(Blueprint(self.study))
        )
        if not self.study.is_draft and [q["when"] for q in quotas] != [
            q["when"] for q in self.study.quotas
        ]:
            self.add_error(
                "quotas", _("Once a study is open, only the quotas' numbers can change.")
            )
        for name in {name for quota in quotas for name in quota["when"]} - Blueprint(
            self.study
        ).profile.keys():
            self.add_error(
                "quotas",
                _(
                    "With an open link, “%(name)s” must be a question that is asked before the "
                    "lists."
                )
                % {"name": name},
            )
        return quotas


class EndForm(RecruitmentForm):
    folded = {}

    class Meta(RecruitmentForm.Meta):
        fields = ["close_after", "closes_at", "capacity", "close_when_decided"]


def consequences_for_the_end(study: Study, changed: list[str]) -> Iterator[str]:
    """`study` holds the new settings."""
    if looks.moves_the_end(study, changed):
        yield str(
            _(
                "The results have been looked at. If you change the end now, the stricter rule "
                "for verdicts stays after closing."
            )
        )
    starts_checking = "close_when_decided" in changed and study.close_when_decided
    if study.is_running and starts_checking and not (study.watch or study.has_fixed_end):
        yield str(
            _(
                "Checks for a winner count as looks. With no end fixed first, the stricter rule "
                "for verdicts stays for good."
            )
        )
    if "close_after" in changed and 0 < study.eligible_people < (study.close_after or 0):
        yield _(
            "The panel has only %(size)s eligible people, so the study cannot reach that end."
        ) % {"size": study.eligible_people}
    if study.is_running and "closes_at" in changed and study.past_closing_date:
        yield str(_("That moment has passed, so saving closes the study now."))
    elif study.is_running and "close_after" in changed and closing.has_enough(study):
        yield str(_("That many people have completed it already, so saving closes the study now."))


def described(name: str, old: Any, new: Any) -> str:
    """For the audit log. Only an end has its values there: an exit may hold a secret."""
    return f"{name}: {old or '–'} → {new or '–'}" if name in END_SETTINGS else name


def save_recruitment(request: Request, study: Study, form: RecruitmentForm) -> None:
    with locks.changing(study):
        known_problems = set(checks.reward_problems(Blueprint(study)))
        changed = form.changed_data
        logged = [
            described(name, getattr(study, name), form.cleaned_data[name]) for name in changed
        ]
        for name in changed:
            setattr(study, name, form.cleaned_data[name])
        if (
            study.is_draft
        ):  # it may still get its vouchers or its panel, and is checked when it opens
            return
        if problems := set(checks.reward_problems(Blueprint(study))) - known_problems:
            raise Refusal(" ".join(problems))
        if (
            "opens_at" in changed
            and study.opens_at
            and study.closes_at
            and study.closes_at <= study.opens_at
        ):
            raise Refusal(_("The study would close before it opens."))
        if "finish_minutes" in changed and not study.is_running and looks.were_seen(study):
            raise Refusal(
                _("The results have been seen, so the time to finish can no longer change.")
            )
        if consequences := list(consequences_for_the_end(study, changed)):
            ask_first(request, " ".join(consequences))
        if looks.moves_the_end(study, changed):
            study.watch = Study.Watch.OFF_PLAN
        if study.is_running and "closes_at" in changed and study.past_closing_date:
            study.closes_at = timezone.now()  # so that people under way get their full time
        if changed:
            study.log(request.user, Event.Action.SETTINGS, ", ".join(logged))
    closing.close_if_due(study, request.user)


def recruitment(request: Request, study: Study) -> HttpResponseBase:
    form = RecruitmentForm(study, **scratch(request, study))

    def save() -> HttpResponseBase:
        save_recruitment(request, study, form)
        messages.success(request, _("Saved."))
        return redirect(study)

    return form_page(
        request,
        _("Recruitment"),
        form,
        save,
        study=study,
        template="surveys/admin/recruitment.html",
        open_link=Blueprint(study).open_link,
        entry=settings.PUBLIC_URL + platforms.entry_path(study),
        vouchers={
            "all": study.vouchers.count(),
            "left": study.vouchers.filter(given=False).count(),
        },
    )
