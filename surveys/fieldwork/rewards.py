"""Who is owed what. `settling` changes that, and `payment_lists` hands it out.

No list puts an id beside a pseudonym.
"""

from django.db.models import Exists, OuterRef, Q, QuerySet, TextField, Value
from django.db.models.functions import Coalesce, NullIf
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from surveys.design.blueprint import Blueprint
from surveys.models import VOID, Kind, Participation, Study, Voucher
from surveys.taking.flow import OVER_CAPACITY

Decision = Participation.Decision
People = QuerySet[Participation]  # from `named`, so each has a name
NAME = "name"  # the annotation, which is no field of the model
HAS_ID = Q(outside_id__gt="") | Q(user_id__gt="")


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


def without_voucher(people: People) -> People:
    return people.exclude(Exists(Voucher.objects.filter(participation=OuterRef("pk"))))


def owed_a_voucher(study: Study) -> People:
    people = without_voucher(named(study)).filter(payable=True)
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
