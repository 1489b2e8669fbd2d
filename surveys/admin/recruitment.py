"""The settings that can still change once a study is open: its end, places, platform and reward."""

from collections.abc import Iterator, Mapping, Sequence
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
from blindtaste.core.texts import Label
from surveys.admin.forms import Folded, StudyPartForm, with_folded
from surveys.admin.settings import scratch
from surveys.building import checks
from surveys.design import platforms, references
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import looks
from surveys.models import Event, Kind, Study, locks
from surveys.models.study import END_SETTINGS
from surveys.taking import closing

IN_VIEW = [
    "capacity",
    "opens_at",
    "closes_at",
    "close_after",
    "close_when_decided",
    "finish_minutes",
]
FOLDED: Folded = {
    _("Platform and exits"): ["platform", "id_parameter", "exits"],
    _("Reward"): ["reward", "bonus", "currency", "release"],
    _("Quotas and places"): ["quotas", "hold_minutes", "entries_per_address", "shared_devices"],
}
FOR_OPEN_LINK = [
    "capacity",
    "platform",
    "id_parameter",
    "bonus",
    "quotas",
    "hold_minutes",
    "entries_per_address",
    "shared_devices",
]


class RecruitmentForm(StudyPartForm):
    folded = FOLDED

    class Meta:
        model = Study
        fields = with_folded(IN_VIEW, FOLDED)

    def __init__(self, study: Study, **options: Any) -> None:
        super().__init__(study, **options)
        for name in self.fields.keys() & {"opens_at", "closes_at"}:
            self.fields[name].help_text = _("Time zone: %(zone)s") % {"zone": settings.TIME_ZONE}
        # Settings that are left over from an open link stay in view, so that they can be cleared.
        has_leftovers = study.limited or study.platform
        if not Blueprint(study).open_link and not has_leftovers:
            for name in FOR_OPEN_LINK:
                self.fields.pop(name, None)

    def clean_currency(self) -> str:
        currency = self.cleaned_data["currency"]
        is_changing = self.study.currency not in {"", currency}
        promised_a_reward = self.study.participations.filter(kind=Kind.REAL, promised__gt=0)
        if is_changing and promised_a_reward.exists():
            text = _("People have been promised a reward in this currency, so it cannot change.")
            raise forms.ValidationError(text)
        return currency

    def clean_quotas(self) -> Sequence[Mapping[str, object]]:
        blueprint = Blueprint(self.study)
        quotas = references.of_quotas(self.cleaned_data["quotas"], references.to_ids(blueprint))
        cells = [quota["when"] for quota in quotas]
        old_cells = [quota["when"] for quota in self.study.quotas]
        if not self.study.is_draft and cells != old_cells:
            text = _("Once a study is open, only the quotas' numbers can change.")
            self.add_error("quotas", text)
        named_codes = {code for cell in cells for code in cell}
        for code in named_codes - blueprint.profile.keys():
            text = _(
                "With an open link, “%(name)s” must be a question that is asked before the lists."
            )
            self.add_error("quotas", text % {"name": code})
        return quotas


class EndForm(RecruitmentForm):
    folded = {}

    class Meta(RecruitmentForm.Meta):
        fields = [*END_SETTINGS, "close_when_decided"]


def closes_by_date(study: Study, changed: list[str]) -> bool:
    """Whether a running study has just been given a closing date that has passed."""
    return study.is_running and "closes_at" in changed and study.past_closing_date


def consequences_for_the_end(study: Study, changed: list[str]) -> Iterator[Label]:
    """`study` holds the new settings."""
    if looks.moves_the_end(study, changed):
        yield _(
            "The results have been looked at. If you change the end now, the stricter rule for "
            "verdicts stays after closing."
        )
    starts_checking = "close_when_decided" in changed and study.close_when_decided
    if study.is_running and starts_checking and not (study.watch or study.has_fixed_end):
        yield _(
            "Checks for a winner count as looks. With no end fixed first, the stricter rule for "
            "verdicts stays for good."
        )
    is_out_of_reach = 0 < study.eligible_people < (study.close_after or 0)
    if "close_after" in changed and is_out_of_reach and not Blueprint(study).posted:
        text = _("The panel has only %(size)s eligible people, so the study cannot reach that end.")
        yield text % {"size": study.eligible_people}
    if closes_by_date(study, changed):
        yield _("That moment has passed, so saving closes the study now.")
    elif study.is_running and "close_after" in changed and closing.has_enough(study):
        yield _("That many people have completed it already, so saving closes the study now.")


def described(name: str, old: object, new: object) -> str:
    """For the audit log. Only an end has its values there: an exit may hold a secret."""
    if name not in END_SETTINGS:
        return name
    return f"{name}: {old or '–'} → {new or '–'}"


def reward_problems(study: Study) -> set[str]:
    return set(checks.reward_problems(Blueprint(study)))


def check_changes(study: Study, changed: list[str], known_problems: set[str]) -> None:
    """Refuses what an opened study cannot take. `study` holds the new settings."""
    if new_problems := reward_problems(study) - known_problems:
        raise Refusal(" ".join(new_problems))
    if "opens_at" in changed and study.closes_before_opening:
        raise Refusal(_("The study would close before it opens."))
    if "finish_minutes" in changed and not study.is_running and looks.were_seen(study):
        raise Refusal(_("The results have been seen, so the time to finish can no longer change."))


def save_recruitment(request: Request, study: Study, form: RecruitmentForm) -> None:
    with locks.changing(study):
        known_problems = reward_problems(study)
        changed = form.changed_data
        log_entries = []
        for name in changed:
            value = form.cleaned_data[name]
            log_entries.append(described(name, getattr(study, name), value))
            setattr(study, name, value)
        if study.is_draft:
            return  # it may still get its vouchers or its panel, and is checked when it opens
        check_changes(study, changed, known_problems)
        if consequences := list(consequences_for_the_end(study, changed)):
            ask_first(request, " ".join(map(str, consequences)))
        if looks.moves_the_end(study, changed):
            study.watch = Study.Watch.OFF_PLAN
        if closes_by_date(study, changed):
            study.closes_at = timezone.now()  # so that people under way get their full time
        if changed:
            study.log(request.user, Event.Action.SETTINGS, ", ".join(log_entries))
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
