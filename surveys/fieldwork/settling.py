"""Releasing, refusing and recording rewards.

Each takes people by name, passes over those to whom it no longer applies, and counts the others.
"""

from collections.abc import Collection, Iterable

from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core import batches
from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.core.storage.keys import by_keys
from blindtaste.core.storage.pacing import short_steps
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import exclusions, vouchers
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
from surveys.models import Event, Participation, Status, Study, locks
from surveys.taking import enrolment

REFUSED = "reward refused"  # as the reason for an exclusion


def release(study: Study, names: Collection[str], user: User | None = None) -> int:
    """In short steps, the earliest to finish first, in case the pool runs out."""
    undecided = to_release(study).order_by("finished_at")
    ids = ids_among(undecided, names)
    require_room(len(ids), enrolment.rewards_left(study))
    with locks.locked(study) as locked:
        vouchers.serve_those_waiting(locked)  # somebody's payment may have been undone
    count = 0
    line = new_line(study, user)
    for step in short_steps(ids):
        with locks.locked(study) as locked:
            room = enrolment.rewards_left(study)  # somebody else may be releasing too
            people = still_among(undecided, step)[:room]
            update(people, decision=Decision.RELEASED)
            vouchers.hand_out(locked, people)
            count += len(people)
            log(line, "released", count)
    return count


def refuse(study: Study, names: Collection[str], user: User | None = None) -> int:
    """For entries that are not genuine, so their answers are excluded too.

    It passes over whoever has had money or a voucher: what was given stays given.
    """
    unpaid = without_voucher(named(study).filter(payable=True, paid_at=None, bonus_paid=None))
    ids = ids_among(unpaid, names)
    with locks.locked(study):
        people = still_among(unpaid, ids)
        for person in people:
            if person.status == Status.COMPLETE and not person.exclusion:
                exclusions.set_exclusion(person, REFUSED, user)
        update(people, payable=False, decision=Decision.REFUSED)
        log(new_line(study, user), "refused", len(people))
    return len(people)


def undo_refusal(study: Study, names: Collection[str], user: User | None = None) -> int:
    ids = ids_among(refused(study), names)
    with locks.locked(study):
        people = still_among(refused(study), ids)
        # The refusal freed their places, which may have gone to others.
        require_room(len(people), enrolment.places_left(Blueprint(study)))
        for person in people:
            if person.exclusion == REFUSED:  # an exclusion for another reason stays
                exclusions.set_exclusion(person, "", user)
        update(people, payable=True, decision="")
        log(new_line(study, user), "refusal undone", len(people))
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
    line = new_line(study, user)
    for step in short_steps(ids_among(people, names)):
        with locks.locked(study):
            for batch in batches.in_batches(step):
                count += by_keys(people, batch).update(**values)
            log(line, what, count)
    return count


def ids_among(people: People, names: Collection[str]) -> list[int]:
    """It reads all the study's people, so call it before taking the lock."""
    wanted = set(names)
    return [pk for pk, name in people.values_list("pk", NAME) if name in wanted]


def still_among(people: People, ids: list[int]) -> list[Participation]:
    """In the order of `ids`. Under the lock, a stale page or a second press pays nobody twice."""
    found: dict[int, Participation] = {}
    for batch in batches.in_batches(ids):
        found |= by_keys(people, batch).in_bulk()
    return [found[pk] for pk in ids if pk in found]


def require_room(count: int, left: int | None) -> None:
    """`left` is None for a study with no capacity, and below 0 for one that is over it."""
    if left is None:
        return
    room = max(left, 0)
    if count > room:
        text = _(
            "The capacity leaves %(left)s more rewards, not %(count)s. Choose fewer, or raise the "
            "capacity."
        )
        raise Refusal(text % {"left": room, "count": count})


def update(people: Iterable[Participation], **values: object) -> None:
    for batch in batches.in_batches(person.pk for person in people):
        Participation.objects.filter(pk__in=batch).update(**values)


def new_line(study: Study, user: User | None) -> Event:
    return Event(study=study, user=user, action=Event.Action.REWARDS)


def log(line: Event, what: str, count: int) -> None:
    """An act has one line in the log, which each of its steps brings up to date."""
    if count:
        line.detail = f"{what}: {count}"
        line.save()
