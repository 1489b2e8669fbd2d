"""A study's pool of vouchers."""

from collections.abc import Iterable

from blindtaste.core.file_settings import FileSettings
from surveys.fieldwork.rewards import (
    out_of_vouchers,
)
from surveys.models import Study, Voucher, locks, sql
from surveys.models.locks import LockedStudy


def add_vouchers(
    study: LockedStudy, codes: Iterable[str], file: str, settings: FileSettings
) -> None:
    """A code that the pool has had before is not added again."""
    vouchers = [Voucher(study=study, code=code, file=file, settings=settings) for code in codes]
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
