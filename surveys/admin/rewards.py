"""Releasing, refusing and recording rewards. A button acts on the rows that were ticked, never on newcomers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, page
from blindtaste.core.errors import Refusal
from surveys import enrolment, rewards
from surveys.admin.running import csv_download
from surveys.blueprint import Blueprint
from surveys.flow import OVER_CAPACITY
from surveys.models import Participation, Status, Study
from surveys.quality import FLAGS

ROWS_PER_PAGE = 200
# A button's name: its label, what it does, and what is said afterwards.
ACTIONS: dict[str, tuple[Any, Callable[..., int], Any]] = {
    "release": (_("Release their vouchers"), rewards.release, _("Released: %(count)s.")),
    "paid": (_("Record as paid"), rewards.record_payment, _("Recorded as paid: %(count)s.")),
    "refuse": (_("Refuse and exclude"), rewards.refuse, _("Refused: %(count)s.")),
    "unpaid": (_("Record as not paid"), rewards.undo_payment, _("Put back: %(count)s.")),
    "accept": (_("Undo the refusal"), rewards.undo_refusal, _("Put back: %(count)s.")),
}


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
        tabs.append(Tab("release", _("To release"), rewards.to_release(study), ["release", "refuse"]))
    if study.platform or not blueprint.open_link:
        tabs.append(Tab("pay", _("To pay"), rewards.to_pay(study), ["paid", "refuse"]))
        tabs.append(Tab("paid", _("Paid"), rewards.paid(study), ["unpaid"]))
    elif not tabs:  # paid by completion code, outside blindtaste
        tabs.append(Tab("check", _("To pay"), rewards.to_release(study), ["refuse"]))
    return [*tabs, Tab("refused", _("Refused"), rewards.refused(study), ["accept"])]


def marks_of(person: Participation) -> list[Any]:
    """What speaks against an entry. No time is among them: it would show a researcher which pseudonym is their own."""
    marks = [FLAGS[flag] for flag in person.flags]
    if person.exclusion:
        marks.append(_("Over capacity") if person.exclusion.endswith(OVER_CAPACITY) else _("Excluded"))
    if person.status != Status.COMPLETE:
        marks.append(person.get_status_display())
    return marks


def act(request: Request, study: Study) -> HttpResponseBase:
    action, names = request.POST.get("action", ""), request.POST.getlist("person")
    try:
        if not names:
            raise Refusal(_("Tick at least one person."))
        if action in {"list", "bonus"}:
            return download_list(request, study, rewards.to_pay(study).filter(Q(name__in=names)), action == "bonus")
        if action in ACTIONS:
            _label, do, done = ACTIONS[action]
            messages.success(request, done % {"count": do(study, names, request.user)})
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(request.get_full_path())


def download_list(request: Request, study: Study, people: rewards.People, bonus: bool) -> HttpResponseBase:
    frame = rewards.payment_list(study, people, bonus)
    return csv_download(request, study, "bonuses" if bonus else "payments", frame, header=False)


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
        rows=[(person, marks_of(person)) for person in people],
        vouchers_left=study.vouchers.filter(given=False).count() if blueprint.has_vouchers else None,
        rewards_left=enrolment.rewards_left(study),
    )


def payments(request: Request, study: Study) -> HttpResponseBase:
    return download_list(request, study, rewards.to_pay(study), bonus=False)
