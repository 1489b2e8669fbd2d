"""Releasing, refusing and recording rewards.

A button acts on the rows that were ticked, never on newcomers.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, page
from blindtaste.core.errors import Refusal
from surveys.admin.people import hindsight
from surveys.admin.running import csv_download
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import rewards
from surveys.models import Participation, Status, Study
from surveys.taking import enrolment
from surveys.taking.flow import OVER_CAPACITY
from surveys.taking.quality import FLAGS

ROWS_PER_PAGE = 200
# A button's name: its label, what it does, and what is said afterwards.
ACTIONS: dict[str, tuple[Any, Callable[..., int], Any]] = {
    "release": (_("Release their vouchers"), rewards.release, _("Released: %(count)s.")),
    "paid": (_("Record as paid"), rewards.record_payment, _("Recorded as paid: %(count)s.")),
    "bonus-paid": (_("Record as paid"), rewards.record_bonus, _("Recorded as paid: %(count)s.")),
    "bonus-unpaid": (_("Record as not paid"), rewards.undo_bonus, _("Put back: %(count)s.")),
    "refuse": (_("Refuse and exclude"), rewards.refuse, _("Refused: %(count)s.")),
    "unpaid": (_("Record as not paid"), rewards.undo_payment, _("Put back: %(count)s.")),
    "accept": (_("Undo the refusal"), rewards.undo_refusal, _("Put back: %(count)s.")),
}
CHANGE_WHO_COUNTS = {"refuse", "accept"}


@dataclass
class Tab:
    name: str
    label: Any
    people: rewards.People
    actions: list[str]

    @property
    def buttons(self) -> list[tuple[str, Any]]:
        return [(action, ACTIONS[action][0]) for action in self.actions]


def tabs_of(blueprint: Blueprint) -> list[Tab]:
    study, tabs = blueprint.study, []
    if blueprint.has_vouchers:
        if not blueprint.releases_at_once or rewards.to_release(study).exists():
            tabs.append(
                Tab("release", _("To release"), rewards.to_release(study), ["release", "refuse"])
            )
        tabs.append(Tab("released", _("Released"), rewards.released(study), []))
    elif blueprint.open_link and not study.platform:  # paid by completion code, outside blindtaste
        tabs.append(Tab("check", _("To pay"), rewards.to_release(study), ["refuse"]))
    pays_by_id = study.platform or not (blueprint.open_link or blueprint.has_vouchers)
    if pays_by_id:
        tabs.append(Tab("pay", _("To pay"), rewards.to_pay(study), ["paid", "refuse"]))
    if pays_by_id or rewards.paid(study).exists():
        tabs.append(Tab("paid", _("Paid"), rewards.paid(study), ["unpaid"]))
    if study.bonus:
        tabs.append(Tab("bonus", _("Bonus to pay"), rewards.bonus_to_pay(study), ["bonus-paid"]))
        tabs.append(Tab("bonus-paid", _("Bonus paid"), rewards.bonus_paid(study), ["bonus-unpaid"]))
    return [*tabs, Tab("refused", _("Refused"), rewards.refused(study), ["accept"])]


def amount_of(person: Participation, study: Study, tab: Tab) -> Decimal | None:
    return (person.bonus_paid or study.bonus) if tab.name.startswith("bonus") else person.promised


def marks_of(person: Participation) -> list[Any]:
    """What speaks against an entry.

    No time is among them: it would show a researcher which pseudonym is their own.
    """
    marks: list[Any] = [FLAGS[flag] for flag in person.flags]
    if person.exclusion:
        marks.append(
            _("Over capacity") if person.exclusion.endswith(OVER_CAPACITY) else _("Excluded")
        )
    if person.status != Status.COMPLETE:
        marks.append(person.get_status_display())
    return marks


def carry_out(request: Request, study: Study, action: str, names: list[str]) -> None:
    _label, do, done = ACTIONS[action]
    count = do(study, names, request.user)
    messages.success(request, done % {"count": count})
    if passed_over := len(set(names)) - count:
        text = _(
            "Left as they are, because they were settled meanwhile or have been paid: %(count)s."
        )
        messages.warning(request, text % {"count": passed_over})


def act(request: Request, study: Study) -> HttpResponseBase:
    action, names = request.POST.get("action", ""), request.POST.getlist("person")
    try:
        if not names:
            raise Refusal(_("Tick at least one person."))
        if action == "list":
            people = rewards.to_pay(study).filter(name__in=names)  # type: ignore[misc]
            return csv_download(
                request, study, "payments", rewards.payment_list(study, people), header=False
            )
        if action == "bonus":
            people = rewards.bonus_to_pay(study).filter(name__in=names)  # type: ignore[misc]
            return csv_download(
                request, study, "bonuses", rewards.bonus_list(study, people), header=False
            )
        question = hindsight(study) if action in CHANGE_WHO_COUNTS else None
        if question and not question.is_confirmed_in(request):
            raise Refusal(
                _("Nothing was changed, because there is a new warning. Read it, then try again.")
            )
        if action in ACTIONS:
            carry_out(request, study, action, names)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(request.get_full_path())


def overview(request: Request, study: Study) -> HttpResponseBase:
    if request.method == "POST":
        return act(request, study)
    blueprint = Blueprint(study)
    tabs = tabs_of(blueprint)
    tab = next((tab for tab in tabs if tab.name == request.GET.get("show")), tabs[0])
    people = Paginator(tab.people, ROWS_PER_PAGE).get_page(request.GET.get("page"))
    return page(
        request,
        "surveys/admin/rewards.html",
        _("Rewards"),
        study=study,
        tabs=tabs,
        tab=tab,
        people=people,
        all_ticked="ticked" in request.GET,
        rows=[(person, marks_of(person), amount_of(person, study, tab)) for person in people],
        unserved=rewards.out_of_vouchers(study).count() if blueprint.has_vouchers else 0,
        vouchers_left=study.vouchers.filter(given=False).count()
        if blueprint.has_vouchers
        else None,
        rewards_left=enrolment.rewards_left(study),
        question=None if CHANGE_WHO_COUNTS.isdisjoint(tab.actions) else hindsight(study),
    )


def payments(request: Request, study: Study) -> HttpResponseBase:
    return csv_download(
        request, study, "payments", rewards.payment_list(study, rewards.to_pay(study)), header=False
    )
