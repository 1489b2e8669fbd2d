"""Releasing, refusing and recording rewards.

Each takes people by name, passes over those to whom it no longer applies, and counts the others.
"""

from collections.abc import Collection, Iterable

from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core import batches
from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.core.storage.pacing import short_steps
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import exclusions
from surveys.fieldwork.rewards import (
    NAME,
    Decision,
    People,
    bonus_paid,
    bonus_to_pay,
    named,
    paid,
    refused,
    require_bonus,
    to_pay,
    to_release,
    without_voucher,
)
from surveys.fieldwork.vouchers import hand_out_vouchers
from surveys.models import Event, Participation, Status, Study, locks
from surveys.taking import enrolment

REFUSED = "reward refused"  # as the reason for an exclusion


def release(study: Study, names: Collection[str], user: User | None = None) -> int:
    with locks.locked(study) as locked:
        people = among(to_release(study), names)
        require_room(people, enrolment.rewards_left(study))
        update(people, decision=Decision.RELEASED)
        hand_out_vouchers(locked)
        log(study, user, "released", people)
    return len(people)


def refuse(study: Study, names: Collection[str], user: User | None = None) -> int:
    """For entries that are not genuine, so their answers are excluded too.

    It passes over whoever has had money or a voucher: what was given stays given.
    """
    with locks.locked(study):
        unpaid = named(study).filter(payable=True, paid_at=None, bonus_paid=None)
        people = among(without_voucher(study, unpaid), names)
        for person in people:
            if person.status == Status.COMPLETE and not person.exclusion:
                exclusions.set_exclusion(person, REFUSED, user)
        update(people, payable=False, decision=Decision.REFUSED)
        log(study, user, "refused", people)
    return len(people)


def undo_refusal(study: Study, names: Collection[str], user: User | None = None) -> int:
    with locks.locked(study):
        people = among(refused(study), names)
        # The refusal freed their places, which may have gone to others.
        require_room(people, enrolment.places_left(Blueprint(study)))
        for person in people:
            if person.exclusion == REFUSED:  # an exclusion for another reason stays
                exclusions.set_exclusion(person, "", user)
        update(people, payable=True, decision="")
        log(study, user, "refusal undone", people)
    return len(people)


def record_payment(study: Study, names: Collection[str], user: User | None = None) -> int:
    return record(study, to_pay(study), names, user, "paid", paid_at=timezone.now())


def undo_payment(study: Study, names: Collection[str], user: User | None = None) -> int:
    return record(study, paid(study), names, user, "payment undone", paid_at=None)


def record_bonus(study: Study, names: Collection[str], user: User | None = None) -> int:
    """Records the amount, because the study's bonus can change afterwards."""
    require_bonus(study)
    return record(study, bonus_to_pay(study), names, user, "bonus paid", bonus_paid=study.bonus)


def undo_bonus(study: Study, names: Collection[str], user: User | None = None) -> int:
    return record(study, bonus_paid(study), names, user, "bonus undone", bonus_paid=None)


def record(
    study: Study,
    people: People,
    names: Collection[str],
    user: User | None,
    what: str,
    **values: object,
) -> int:
    """In short steps, each of which passes over whoever has been settled meanwhile."""
    count = 0
    line = Event(study=study, user=user, action=Event.Action.REWARDS)
    for step in short_steps(ids_among(people, names)):
        with locks.locked(study):
            for batch in batches.in_batches(step):
                count += people.filter(pk__in=batch).update(**values)
            if count:
                line.detail = f"{what}: {count}"
                line.save()
    return count


def ids_among(people: People, names: Collection[str]) -> list[int]:
    wanted = set(names)
    return [pk for pk, name in people.values_list("pk", NAME) if name in wanted]


def among(people: People, names: Collection[str]) -> list[Participation]:
    """Those of `people` who have one of these names.

    Read under the lock, it leaves out whoever was settled after the names were chosen, so a stale
    page or a second press pays nobody twice.
    """
    chosen: list[Participation] = []
    for batch in batches.in_batches(ids_among(people, names)):
        chosen.extend(Participation.objects.filter(pk__in=batch))
    return chosen


def require_room(people: Collection[Participation], left: int | None) -> None:
    """`left` is None for a study with no capacity, and below 0 for one that is over it."""
    if left is None:
        return
    room = max(left, 0)
    if len(people) > room:
        text = _(
            "The capacity leaves %(left)s more rewards, not %(count)s. Choose fewer, or raise the "
            "capacity."
        )
        raise Refusal(text % {"left": room, "count": len(people)})


def update(people: Iterable[Participation], **values: object) -> None:
    for batch in batches.in_batches(person.pk for person in people):
        Participation.objects.filter(pk__in=batch).update(**values)


def log(study: Study, user: User | None, what: str, people: Collection[Participation]) -> None:
    if people:
        study.log(user, Event.Action.REWARDS, f"{what}: {len(people)}")
