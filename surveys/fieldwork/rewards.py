"""What people are owed, and what has been released, refused or paid.

No list puts an id beside a pseudonym.
"""

import csv
from collections.abc import Collection, Iterable
from decimal import Decimal

import pandas as pd
from django.db.models import Q, QuerySet, TextField, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal, shortened
from blindtaste.core.models import User
from blindtaste.core.storage import batches
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.writing import unescaped
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import exclusions
from surveys.models import VOID, Event, Kind, Participation, Status, Study, Voucher, locks, sql
from surveys.models.locks import LockedStudy
from surveys.taking import enrolment
from surveys.taking.flow import OVER_CAPACITY

Decision = Participation.Decision
People = QuerySet[Participation]
HAS_ID = Q(outside_id__gt="") | Q(user_id__gt="")
REFUSED = "reward refused"


def named(study: Study) -> People:
    """With each person's `name`: their id or, only if they have none, their pseudonym."""
    ids = [
        NullIf(field, Value(""), output_field=TextField()) for field in ("outside_id", "user_id")
    ]
    name = Coalesce(*ids, "pseudonym", output_field=TextField())
    return study.participations.filter(kind=Kind.REAL).annotate(name=name).order_by("name")


def paid_in_vouchers(study: Study) -> bool:
    """Then the amount is the voucher's worth, and nobody gets it in money as well.

    A platform pays in any case.
    """
    return not study.platform and study.vouchers.exists()


def without_voucher(study: Study, people: People) -> People:
    return people.exclude(pk__in=study.vouchers.exclude(participation=None).values("participation"))


def owed_a_voucher(study: Study) -> People:
    people = (
        without_voucher(study, named(study)).filter(payable=True).exclude(token__startswith=VOID)
    )
    return people if study.platform else people.filter(paid_at=None)


def to_release(study: Study) -> People:
    return owed_a_voucher(study).filter(decision="")


def released(study: Study) -> People:
    return named(study).filter(decision=Decision.RELEASED)


def out_of_vouchers(study: Study) -> People:
    return owed_a_voucher(study).filter(decision=Decision.RELEASED)


def earners(study: Study) -> People:
    """Those who can be paid by their id, whether or not they have been."""
    return named(study).filter(HAS_ID, payable=True)


def to_pay(study: Study) -> People:
    people = earners(study).filter(paid_at=None)
    return people.none() if paid_in_vouchers(study) else people


def bonus_to_pay(study: Study) -> People:
    people = earners(study).filter(bonus_paid=None)
    return people if study.bonus else people.none()


def bonus_paid(study: Study) -> People:
    return named(study).filter(HAS_ID).exclude(bonus_paid=None)


def paid(study: Study) -> People:
    return named(study).filter(HAS_ID).exclude(paid_at=None)


def refused(study: Study) -> People:
    return named(study).filter(decision=Decision.REFUSED)


def within_capacity(people: People) -> People:
    """Without those who finished after their place had gone to somebody else."""
    return people.exclude(exclusion__endswith=OVER_CAPACITY)


def among(people: People, names: Collection[str]) -> list[Participation]:
    wanted = set(names)
    ids = [pk for pk, name in people.values_list("pk", "name") if name in wanted]  # type: ignore[misc]
    return [
        person
        for batch in batches.in_batches(ids)
        for person in Participation.objects.filter(pk__in=batch)
    ]


def update(people: Iterable[Participation], **values: object) -> None:
    for batch in batches.in_batches(person.pk for person in people):
        Participation.objects.filter(pk__in=batch).update(**values)


def hand_out_vouchers(study: LockedStudy) -> None:
    """For those whose reward is released and who have none, the earliest first."""
    for person in out_of_vouchers(study).order_by("finished_at")[
        : study.vouchers.filter(given=False).count()
    ]:
        sql.give_voucher(locks.member(study, person))


def add_vouchers(study: LockedStudy, codes: Iterable[str], file: str) -> None:
    """A code that the pool has had before is not added again."""
    Voucher.objects.bulk_create(
        [Voucher(study=study, code=code, file=file) for code in codes], ignore_conflicts=True
    )
    hand_out_vouchers(study)


def codes_in_other_studies(study: Study) -> int:
    return study.vouchers.filter(
        code__in=Voucher.objects.exclude(study=study).values("code")
    ).count()


def log(study: Study, user: User | None, what: str, people: Collection[Participation]) -> int:
    if people:
        study.log(user, Event.Action.REWARDS, f"{what}: {len(people)}")
    return len(people)


def require_room(people: Collection[Participation], left: int | None) -> None:
    if left is not None and len(people) > max(left, 0):
        text = _(
            "The capacity leaves %(left)s more rewards, not %(count)s. Choose fewer, or raise the "
            "capacity."
        )
        raise Refusal(text % {"left": max(left, 0), "count": len(people)})


def release(study: Study, names: Collection[str], user: User | None = None) -> int:
    with locks.locked(study) as locked:
        people = among(to_release(study), names)
        require_room(people, enrolment.rewards_left(study))
        update(people, decision=Decision.RELEASED)
        hand_out_vouchers(locked)
        return log(study, user, "released", people)


def refuse(study: Study, names: Collection[str], user: User | None = None) -> int:
    """For entries that are not genuine, so their answers are excluded too.

    A voucher that was given stays given.
    """
    with locks.locked(study):
        unpaid = named(study).filter(payable=True, paid_at=None, bonus_paid=None)
        people = among(without_voucher(study, unpaid), names)
        for person in people:
            if person.status == Status.COMPLETE and not person.exclusion:
                exclusions.set_exclusion(person, REFUSED, user)
        update(people, payable=False, decision=Decision.REFUSED)
        return log(study, user, "refused", people)


def undo_refusal(study: Study, names: Collection[str], user: User | None = None) -> int:
    with locks.locked(study):
        people = among(refused(study), names)
        require_room(people, enrolment.places_left(Blueprint(study)))
        for person in people:
            if person.exclusion == REFUSED:
                exclusions.set_exclusion(person, "", user)
        update(people, payable=True, decision="")
        return log(study, user, "refusal undone", people)


def record_payment(study: Study, names: Collection[str], user: User | None = None) -> int:
    with locks.locked(study):
        people = among(to_pay(study), names)
        update(people, paid_at=timezone.now())
        return log(study, user, "paid", people)


def undo_payment(study: Study, names: Collection[str], user: User | None = None) -> int:
    with locks.locked(study):
        people = among(paid(study), names)
        update(people, paid_at=None)
        return log(study, user, "payment undone", people)


def record_bonus(study: Study, names: Collection[str], user: User | None = None) -> int:
    require_bonus(study)
    with locks.locked(study):
        people = among(bonus_to_pay(study), names)
        update(people, bonus_paid=study.bonus)
        return log(study, user, "bonus paid", people)


def undo_bonus(study: Study, names: Collection[str], user: User | None = None) -> int:
    with locks.locked(study):
        people = among(bonus_paid(study), names)
        update(people, bonus_paid=None)
        return log(study, user, "bonus undone", people)


def require_bonus(study: Study) -> None:
    if not study.bonus:
        raise Refusal(_("This study has no bonus."))


def outstanding(blueprint: Blueprint) -> int:
    """How many people have earned something that is not recorded as given."""
    study = blueprint.study
    owed = [bonus_to_pay(study)]
    if blueprint.has_vouchers:
        owed.append(owed_a_voucher(study))
    if blueprint.rewarded or study.platform:
        owed.append(to_pay(study))
    return len({pk for people in owed for pk in people.values_list("pk", flat=True)})


def names_in(source: Source, study: Study) -> list[str]:
    """The first column of a payment list.

    Everyone in it must be owed a reward, or have been paid.
    """
    rows = {
        number: row[0].strip()
        for number, row in enumerate(csv.reader(source.text().splitlines()), 1)
        if any(row)
    }
    names = unescaped(pd.Series(rows, dtype="str"))
    known = set(earners(study).values_list("name", flat=True))  # type: ignore[misc]
    for number, name in names.items():
        if name not in known:
            cause = _("“%(value)s” is not owed a reward in this study.") % {
                "value": shortened(name)
            }
            raise Refusal(
                _("%(file)s, row %(row)s: %(cause)s")
                % {"file": source.name, "row": number, "cause": cause}
            )
    return names.tolist()


def amount_list(amounts: Iterable[tuple[str, Decimal | None]]) -> pd.DataFrame:
    rows = sorted((name, f"{amount or 0:.2f}") for name, amount in amounts)
    return pd.DataFrame(rows, columns=["participant_id", "amount"], dtype="str")


def payment_list(study: Study, people: People) -> pd.DataFrame:
    """Id and amount.

    Prolific itself pays the reward of whoever is approved, so there the ids stand alone.
    """
    frame = amount_list(people.values_list("name", "promised"))  # type: ignore[misc]
    return frame[["participant_id"]] if study.platform == Study.Platform.PROLIFIC else frame


def bonus_list(study: Study, people: People) -> pd.DataFrame:
    require_bonus(study)
    bonuses = people.values_list("name", "bonus_paid")  # type: ignore[misc]
    return amount_list((name, recorded or study.bonus) for name, recorded in bonuses)
