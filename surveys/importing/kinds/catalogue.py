"""The catalogue: what a participant is shown of each item."""

from collections.abc import Iterator

import pandas as pd
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import Dataset
from blindtaste.core.storage.datasets import BATCH_ROWS, Row, create, insert_rows
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.frugal import among
from blindtaste.core.tables.grid import cell_text
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from surveys import search_text
from surveys.building import attaching
from surveys.design.blueprint import Blueprint
from surveys.importing.kinds.base import Context, FileKind, keys_in
from surveys.models import Item, Study
from surveys.models.locks import LockedStudy
from surveys.models.schemas import CatalogueDetails
from surveys.readers import catalogue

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
SHOWN_COLUMNS = ["title", "subtitle", "categories", "description", "image"]


class CatalogueFile(FileKind):
    name = "catalogue"
    title = _("Catalogue")
    description = _(
        "A row per item: item_id and title, and if you have them year, subtitle, categories, "
        "description, image and popularity."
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
        details = CatalogueDetails(
            settings=source.settings,
            digest=table.account.digest,
            by_popularity="popularity" in table,
            item_kind=ITEM_KINDS_BY_ID_HEADER.get(plain(table.headers["item_id"])),
        )
        dataset = create(self.name, source.name, len(table), details)
        store_items(dataset, table)
        return [dataset]

    def keep(self, study: LockedStudy, dataset: Dataset) -> None:
        if not study.is_draft:
            study.datasets.add(dataset)
            return
        if study.item_kind == Study.ItemKind.ITEM:
            study.item_kind = CatalogueDetails.of(dataset).item_kind or study.item_kind
        attaching.attach(study, dataset)

    def as_frame(self, study: Study, datasets: list[Dataset]) -> pd.DataFrame:
        return item_frame(datasets)


def store_items(dataset: Dataset, table: Table) -> None:
    items = catalogue.item_details(table)
    items["number"] = range(len(items))
    insert_rows(Item(dataset=dataset), [*items.columns, "search_text"], item_rows(items))


def item_rows(items: pd.DataFrame) -> Iterator[Row]:
    """A batch at a time, as Python's own objects take ten times the room."""
    for start in range(0, len(items), BATCH_ROWS):
        batch = items.iloc[start : start + BATCH_ROWS]
        search_texts = map(search_text.of_item, batch["title"].tolist(), batch["subtitle"].tolist())
        columns = [batch[name].tolist() for name in batch.columns]
        yield from zip(*columns, search_texts, strict=True)


def item_frame(datasets: list[Dataset]) -> pd.DataFrame:
    """A row per item, from the first of the datasets that has it."""
    items = Item.objects.filter(dataset__in=datasets).order_by("dataset", "number")
    rows = items.values_list("key", *SHOWN_COLUMNS)
    frame = pd.DataFrame(rows, columns=["item_id", *SHOWN_COLUMNS]).drop_duplicates("item_id")
    frame["categories"] = frame["categories"].map(cell_text)  # JSON: a name may have any separator
    if CatalogueDetails.of(datasets[0]).by_popularity:
        frame["popularity"] = range(len(frame), 0, -1)
    return frame
