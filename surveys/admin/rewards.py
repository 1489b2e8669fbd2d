"""Releasing, refusing and recording rewards.

A button acts on the rows that were ticked, never on newcomers.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from decimal import Decimal

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from blindtaste.core.admin.pages import Request, page, paged
from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.core.texts import Label
from surveys.admin.quality import hindsight
from surveys.admin.sharing import csv_download
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import payment_lists, rewards, settling
from surveys.models import Participation, Status, Study
from surveys.taking import enrolment
from surveys.taking.flow import OVER_CAPACITY
from surveys.taking.quality import FLAGS

ROWS_PER_PAGE = 200


@dataclass(frozen=True)
class Button:
    label: Label
    act: Callable[[Study, Collection[str], User], int]  # gives how many of those named it changed
    outcome: Label
    changes_who_counts: bool = False


PAID = _("Recorded as paid: %(count)s.")
PUT_BACK = _("Put back: %(count)s.")
BUTTONS = {
    "release": Button(_("Release their vouchers"), settling.release, _("Released: %(count)s.")),
    "paid": Button(_("Record as paid"), settling.record_payment, PAID),
    "unpaid": Button(_("Record as not paid"), settling.undo_payment, PUT_BACK),
    "bonus-paid": Button(_("Record as paid"), settling.record_bonus, PAID),
    "bonus-unpaid": Button(_("Record as not paid"), settling.undo_bonus, PUT_BACK),
    "refuse": Button(
        _("Refuse and exclude"), settling.refuse, _("Refused: %(count)s."), changes_who_counts=True
    ),
    "accept": Button(
        _("Undo the refusal"), settling.undo_refusal, PUT_BACK, changes_who_counts=True
    ),
}


@dataclass
class Tab:
    name: str
    label: Label
    people: rewards.People
    actions: list[str]  # the names of its buttons

    @property
    def buttons(self) -> list[tuple[str, Label]]:
        return [(action, BUTTONS[action].label) for action in self.actions]

    @property
    def changes_who_counts(self) -> bool:
        return any(BUTTONS[action].changes_who_counts for action in self.actions)


def tabs_of(blueprint: Blueprint) -> list[Tab]:
    study = blueprint.study
    undecided = rewards.to_release(study)
    tabs = []
    if blueprint.has_vouchers:
        if not blueprint.releases_at_once or undecided.exists():
            tabs.append(Tab("release", _("To release"), undecided, ["release", "refuse"]))
        tabs.append(Tab("released", _("Released"), rewards.released(study), []))
    elif blueprint.open_link and not study.platform:  # paid by completion code, outside blindtaste
        tabs.append(Tab("check", _("To pay"), undecided, ["refuse"]))
    pays_by_id = study.platform or not (blueprint.open_link or blueprint.has_vouchers)
    if pays_by_id:
        tabs.append(Tab("pay", _("To pay"), rewards.to_pay(study), ["paid", "refuse"]))
    if pays_by_id or rewards.paid(study).exists():
        tabs.append(Tab("paid", _("Paid"), rewards.paid(study), ["unpaid"]))
    if study.bonus:
        tabs.append(Tab("bonus", _("Bonus to pay"), rewards.bonus_to_pay(study), ["bonus-paid"]))
        tabs.append(Tab("bonus-paid", _("Bonus paid"), rewards.bonus_paid(study), ["bonus-unpaid"]))
    tabs.append(Tab("refused", _("Refused"), rewards.refused(study), ["accept"]))
    return tabs


def amount_of(person: Participation, study: Study, tab: Tab) -> Decimal | None:
    if tab.name.startswith("bonus"):
        return person.bonus_paid or study.bonus
    return person.promised


def marks_of(person: Participation) -> list[Label]:
    """What speaks against an entry.

    No time is among them: it would show a researcher which pseudonym is their own.
    """
    marks: list[Label] = [FLAGS[flag] for flag in person.flags]
    if person.exclusion.endswith(OVER_CAPACITY):
        marks.append(_("Over capacity"))
    elif person.exclusion:
        marks.append(_("Excluded"))
    if person.status != Status.COMPLETE:
        marks.append(person.get_status_display())
    return marks


def press(request: Request, study: Study, button: Button, names: list[str]) -> None:
    warning = hindsight(study) if button.changes_who_counts else None
    if warning and not warning.is_confirmed_in(request):
        text = _("Nothing was changed, because there is a new warning. Read it, then try again.")
        raise Refusal(text)
    changed = button.act(study, names, request.user)
    messages.success(request, button.outcome % {"count": changed})
    passed_over = len(set(names)) - changed
    if passed_over:
        text = _(
            "Left as they are, because they were settled meanwhile or have been paid: %(count)s."
        )
        messages.warning(request, text % {"count": passed_over})


def payment_download(request: Request, study: Study, people: rewards.People) -> HttpResponseBase:
    table = payment_lists.payment_list(study, people)
    return csv_download(request, study, "payments", table, header=False)


def bonus_download(request: Request, study: Study, people: rewards.People) -> HttpResponseBase:
    table = payment_lists.bonus_list(study, people)
    return csv_download(request, study, "bonuses", table, header=False)


def act(request: Request, study: Study) -> HttpResponseBase:
    action = request.POST.get("action", "")
    names = request.POST.getlist("person")
    ticked = Q(name__in=names)
    try:
        if not names:
            raise Refusal(_("Tick at least one person."))
        if action == "list":
            return payment_download(request, study, rewards.to_pay(study).filter(ticked))
        if action == "bonus":
            return bonus_download(request, study, rewards.bonus_to_pay(study).filter(ticked))
        if action in BUTTONS:
            press(request, study, BUTTONS[action], names)
    except Refusal as refusal:
        messages.error(request, str(refusal))
    return redirect(request.get_full_path())


def overview(request: Request, study: Study) -> HttpResponseBase:
    if request.method == "POST":
        return act(request, study)
    blueprint = Blueprint(study)
    tabs = tabs_of(blueprint)
    tab = next((tab for tab in tabs if tab.name == request.GET.get("show")), tabs[0])
    people = paged(request, tab.people, ROWS_PER_PAGE)
    unserved = 0
    vouchers_left = None
    if blueprint.has_vouchers:
        unserved = rewards.out_of_vouchers(study).count()
        vouchers_left = study.vouchers.filter(given=False).count()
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
        unserved=unserved,
        vouchers_left=vouchers_left,
        rewards_left=enrolment.rewards_left(study),
        question=hindsight(study) if tab.changes_who_counts else None,
    )


def payments(request: Request, study: Study) -> HttpResponseBase:
    return payment_download(request, study, rewards.to_pay(study))
