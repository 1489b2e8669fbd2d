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
People = QuerySet[Participation]  # from `named`, so each has a name
NAME = "name"  # the annotation, which is no field of the model
HAS_ID = Q(outside_id__gt="") | Q(user_id__gt="")
REFUSED = "reward refused"  # as the reason for an exclusion


# Who is owed what.


def named(study: Study) -> People:
    """With each person's `name`: their id or, only if they have none, their pseudonym."""
    outside_id = NullIf("outside_id", Value(""), output_field=TextField())
    user_id = NullIf("user_id", Value(""), output_field=TextField())
    name = Coalesce(outside_id, user_id, "pseudonym", output_field=TextField())
    return study.participations.filter(kind=Kind.REAL).annotate(name=name).order_by(NAME)


def paid_in_vouchers(study: Study) -> bool:
    """Whether the reward's amount is a voucher's worth, which nobody gets in money as well.

    A platform pays in any case.
    """
    return not study.platform and study.vouchers.exists()


def without_voucher(study: Study, people: People) -> People:
    holders = study.vouchers.exclude(participation=None).values("participation")
    return people.exclude(pk__in=holders)


def owed_a_voucher(study: Study) -> People:
    people = without_voucher(study, named(study)).filter(payable=True)
    people = people.exclude(token__startswith=VOID)  # they have no page left on which to see it
    # Money takes the place of a voucher, except on a platform, where people get both.
    return people if study.platform else people.filter(paid_at=None)


def to_release(study: Study) -> People:
    return owed_a_voucher(study).filter(decision="")


def released(study: Study) -> People:
    return named(study).filter(decision=Decision.RELEASED)


def out_of_vouchers(study: Study) -> People:
    """Those whose voucher is released, but for whom the pool had none."""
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


def outstanding(blueprint: Blueprint) -> int:
    """How many people have earned something that is not recorded as given."""
    study = blueprint.study
    owed = [bonus_to_pay(study)]
    if blueprint.has_vouchers:
        owed.append(owed_a_voucher(study))
    if blueprint.rewarded or study.platform:
        owed.append(to_pay(study))
    return len({pk for people in owed for pk in people.values_list("pk", flat=True)})


def require_bonus(study: Study) -> None:
    if not study.bonus:
        raise Refusal(_("This study has no bonus."))


# The pool of vouchers.


def add_vouchers(study: LockedStudy, codes: Iterable[str], file: str) -> None:
    """A code that the pool has had before is not added again."""
    vouchers = [Voucher(study=study, code=code, file=file) for code in codes]
    Voucher.objects.bulk_create(vouchers, ignore_conflicts=True)
    hand_out_vouchers(study)


def hand_out_vouchers(study: LockedStudy) -> None:
    """To those whose reward is released and who have none, the earliest first."""
    vouchers_left = study.vouchers.filter(given=False).count()
    waiting = out_of_vouchers(study).order_by("finished_at")
    for person in waiting[:vouchers_left]:
        sql.give_voucher(locks.member(study, person))


def codes_in_other_studies(study: Study) -> int:
    other_codes = Voucher.objects.exclude(study=study).values("code")
    return study.vouchers.filter(code__in=other_codes).count()


# Decisions and payments. Each takes the names that a researcher chose, and tells how many people
# it changed.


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
    with locks.locked(study):
        people = among(to_pay(study), names)
        update(people, paid_at=timezone.now())
        log(study, user, "paid", people)
    return len(people)


def undo_payment(study: Study, names: Collection[str], user: User | None = None) -> int:
    with locks.locked(study):
        people = among(paid(study), names)
        update(people, paid_at=None)
        log(study, user, "payment undone", people)
    return len(people)


def record_bonus(study: Study, names: Collection[str], user: User | None = None) -> int:
    """Records the amount, because the study's bonus can change afterwards."""
    require_bonus(study)
    with locks.locked(study):
        people = among(bonus_to_pay(study), names)
        update(people, bonus_paid=study.bonus)
        log(study, user, "bonus paid", people)
    return len(people)


def undo_bonus(study: Study, names: Collection[str], user: User | None = None) -> int:
    with locks.locked(study):
        people = among(bonus_paid(study), names)
        update(people, bonus_paid=None)
        log(study, user, "bonus undone", people)
    return len(people)


def among(people: People, names: Collection[str]) -> list[Participation]:
    """Those of `people` who have one of these names.

    Read under the lock, it leaves out whoever was settled after the names were chosen, so a stale
    page or a second press pays nobody twice.
    """
    wanted = set(names)
    ids = [pk for pk, name in people.values_list("pk", NAME) if name in wanted]
    chosen: list[Participation] = []
    for batch in batches.in_batches(ids):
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


# Lists for whoever makes the payments.


def payment_list(study: Study, people: People) -> pd.DataFrame:
    """Each person's id, and the amount that their consent page promised.

    Prolific itself pays the reward of whoever is approved, so there the ids stand alone.
    """
    amounts = amount_list(people.values_list(NAME, "promised"))
    return amounts[["participant_id"]] if study.platform == Study.Platform.PROLIFIC else amounts


def bonus_list(study: Study, people: People) -> pd.DataFrame:
    require_bonus(study)
    bonuses = people.values_list(NAME, "bonus_paid")
    return amount_list((name, recorded or study.bonus) for name, recorded in bonuses)


def amount_list(amounts: Iterable[tuple[str, Decimal | None]]) -> pd.DataFrame:
    lines = sorted((name, f"{amount or 0:.2f}") for name, amount in amounts)
    return pd.DataFrame(lines, columns=["participant_id", "amount"], dtype="str")


def names_in(source: Source, study: Study) -> list[str]:
    """The first column of a payment list. All in it must be owed a reward, or have been paid."""
    first_cells = {}  # by row number
    for number, cells in enumerate(csv.reader(source.text().splitlines()), 1):
        if any(cells):
            first_cells[number] = cells[0].strip()
    names = unescaped(pd.Series(first_cells, dtype="str"))
    known = set(earners(study).values_list(NAME, flat=True))
    for number, name in names.items():
        if name not in known:
            text = _("“%(value)s” is not owed a reward in this study.")
            cause = text % {"value": shortened(name)}
            located = _("%(file)s, row %(row)s: %(cause)s")
            raise Refusal(located % {"file": source.name, "row": number, "cause": cause})
    return names.tolist()
