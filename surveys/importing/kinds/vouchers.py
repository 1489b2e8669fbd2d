"""Voucher codes. They join the study's pool, and the file itself is not kept."""

from dataclasses import replace

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from blindtaste.core.file_settings import FileSettings
from blindtaste.core.models import Dataset, Details
from blindtaste.core.storage.stored_tables import load_table, store_table
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.reading import read_table
from blindtaste.core.tables.sources import Source
from surveys.building import editing
from surveys.fieldwork import vouchers
from surveys.importing.kinds.base import Context, FileKind
from surveys.models import Study, Voucher
from surveys.models.locks import LockedStudy

LAYOUT = Layout(
    "vouchers",
    {"code": ("voucher", "voucher_code", "coupon", "gift_card", "兑换码", "兌換碼")},
    [["code"]],
)


class VouchersFile(FileKind):
    name = "vouchers"
    title = _("Vouchers")
    description = _("One column, code. Each code is given once.")
    key = "reward.vouchers"
    page = "recruitment"
    taken_once_anonymised = True

    def stage(self, source: Source, context: Context) -> list[Dataset]:
        table = read_table(source, LAYOUT)
        table.ids("code")
        table = table.once_each(["code"])
        return [store_table(self.name, replace(table, frame=table.frame[["code"]]))]

    def keep(self, study: LockedStudy, dataset: Dataset) -> None:
        codes = load_table(dataset).frame["code"].tolist()
        vouchers.add_vouchers(study, codes, dataset.name, Details.of(dataset).settings)
        editing.discard_later([dataset])


def unused_vouchers(study: Study) -> QuerySet[Voucher]:
    return study.vouchers.filter(given=False).order_by("pk")


def original_file(study: Study) -> tuple[str, FileSettings] | None:
    """What a study file should call the unused codes, and how to read that. None with no codes."""
    files = list(unused_vouchers(study).order_by().values_list("file", "settings").distinct())
    if not files:
        return None
    # The original file would bring back codes that have been given, and several cannot be named.
    is_untouched = len(files) == 1 and not study.vouchers.filter(given=True).exists()
    name, settings = files[0]
    return (name, settings) if is_untouched and name else ("unused-vouchers.csv", FileSettings())
