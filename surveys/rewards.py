"""What people are owed. It is listed by who they are, never beside a pseudonym or an answer."""

from collections.abc import Iterable

import pandas as pd
from django.db.models import QuerySet

from surveys import queries
from surveys.models import Kind, Participation, Study, Voucher


def payable(study: Study) -> QuerySet[Participation]:
    return study.participations.filter(kind=Kind.REAL, payable=True)


def without_voucher(study: Study) -> QuerySet[Participation]:
    return payable(study).exclude(pk__in=study.vouchers.exclude(participation=None).values("participation"))


def add_vouchers(study: Study, codes: Iterable[str]) -> None:
    """Call inside the study's lock. A code that the pool has had before is not added again."""
    Voucher.objects.bulk_create([Voucher(study=study, code=code) for code in codes], ignore_conflicts=True)
    for person in without_voucher(study).order_by("finished_at")[: study.vouchers.filter(given=False).count()]:
        queries.give_voucher(person)  # those who finished while the pool was empty


def payments(study: Study) -> pd.DataFrame:
    """Prolific's bonus format: id and amount. Sorted by id, so that the order says nothing of the answers."""
    ids = (outside_id or user_id for outside_id, user_id in payable(study).values_list("outside_id", "user_id"))
    rows = [(person_id, f"{study.reward or 0:.2f}") for person_id in sorted(filter(None, ids))]
    return pd.DataFrame(rows, columns=["participant_id", "amount"], dtype="str")
