"""A study's pool of vouchers."""

from collections.abc import Iterable

from blindtaste.core.file_settings import FileSettings
from blindtaste.core.storage.datasets import insert_rows
from surveys.fieldwork.rewards import out_of_vouchers
from surveys.models import Participation, Study, Voucher, locks, sql
from surveys.models.locks import LockedStudy


def add_vouchers(
    study: LockedStudy, codes: Iterable[str], file: str, settings: FileSettings
) -> None:
    """A code that the pool has had before is not added again."""
    known = set(study.vouchers.values_list("code", flat=True))
    new_codes = [[code] for code in dict.fromkeys(codes) if code not in known]
    insert_rows(Voucher(study=study, file=file, settings=settings), ["code"], new_codes)
    serve_those_waiting(study)


def serve_those_waiting(study: LockedStudy) -> None:
    """Those whose reward is released and who have no voucher, the earliest first."""
    vouchers_left = study.vouchers.filter(given=False).count()
    earliest_first = out_of_vouchers(study).order_by("finished_at")
    hand_out(study, earliest_first[:vouchers_left])


def hand_out(study: LockedStudy, people: Iterable[Participation]) -> None:
    """One each, for as long as the pool lasts."""
    for person in people:
        sql.give_voucher(locks.member(study, person))


def codes_in_other_studies(study: Study) -> int:
    other_codes = Voucher.objects.exclude(study=study).values("code")
    return study.vouchers.filter(code__in=other_codes).count()
