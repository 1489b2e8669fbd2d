"""The catalogue: what a participant is shown of each item."""

import pandas as pd
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from blindtaste.core.file_settings import FileSettings
from blindtaste.core.models import Dataset
from blindtaste.core.storage.datasets import create
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.frugal import among
from blindtaste.core.tables.sources import Source
from surveys.building import attaching
from surveys.design.blueprint import Blueprint
from surveys.importing.kinds import items
from surveys.importing.kinds.base import Context, FileKind, keys_in
from surveys.models import Study
from surveys.models.locks import LockedStudy
from surveys.models.schemas import CatalogueDetails
from surveys.readers import catalogue
from surveys.readers.layouts import CATALOGUE

ITEM_KINDS_BY_ID_HEADER = {
    "movieid": Study.ItemKind.FILM,
    "bookid": Study.ItemKind.BOOK,
    "isbn": Study.ItemKind.BOOK,
    "songid": Study.ItemKind.SONG,
    "trackid": Study.ItemKind.SONG,
    "productid": Study.ItemKind.PRODUCT,
    "articleid": Study.ItemKind.ARTICLE,
    "videoid": Study.ItemKind.VIDEO,
    "gameid": Study.ItemKind.GAME,
}


class CatalogueFile(FileKind):
    name = "catalogue"
    title = _("Catalogue")
    description = _(
        "A row per item: item_id and title, and if you have them year, subtitle, categories, "
        "description, image, audio, video, link, text, badges and popularity. Other columns can be "
        "shown too."
    )
    key = "catalogue"
    page = "study"
    only_adds_once_open = True

    def stage(self, source: Source, context: Context) -> list[Dataset]:
        table = catalogue.read_catalogue(source)
        if context.study and not context.study.is_draft:
            present = keys_in(Blueprint(context.study).item_sources)
            is_present = among(table.frame["item_id"], present)
            table = table.without(is_present, gettext("in the open study already"))
        table = catalogue.with_further_columns(table)
        details = CatalogueDetails(
            **items.details_of(table).model_dump(),
            by_popularity="popularity" in table,
            item_kind=ITEM_KINDS_BY_ID_HEADER.get(plain(table.headers["item_id"])),
        )
        dataset = create(self.name, source.name, len(table), details)
        items.store_items(dataset, table)
        return [dataset]

    def keep(self, study: LockedStudy, dataset: Dataset) -> None:
        if not study.is_draft:
            study.datasets.add(dataset)
            return
        if study.item_kind == Study.ItemKind.ITEM:
            study.item_kind = CatalogueDetails.of(dataset).item_kind or study.item_kind
        attaching.attach(study, dataset)

    def as_frame(self, study: Study, datasets: list[Dataset]) -> pd.DataFrame:
        return items.ItemCopy(study, datasets, CATALOGUE).frame()

    def settings_of_copy(self, study: Study, datasets: list[Dataset]) -> FileSettings:
        return items.ItemCopy(study, datasets, CATALOGUE).settings()
