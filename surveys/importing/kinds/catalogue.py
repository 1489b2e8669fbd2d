"""The catalogue: what a participant is shown of each item."""

import pandas as pd
from django.utils.translation import gettext_lazy as _

from blindtaste.core.models import Dataset
from blindtaste.core.storage.datasets import create, insert_rows
from blindtaste.core.storage.staged import Preview, Staged
from blindtaste.core.tables.columns import plain
from blindtaste.core.tables.sources import Source
from blindtaste.core.tables.table import Table
from surveys.building import attaching
from surveys.importing.kinds.base import Context, FileKind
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

    def stage(self, source: Source, context: Context) -> Staged:
        table = catalogue.read_catalogue(source)
        details = CatalogueDetails(
            by_popularity="popularity" in table,
            item_kind=ITEM_KINDS_BY_ID_HEADER.get(plain(table.headers["item_id"])),
        )
        dataset = create(self.name, source.name, len(table), details)
        store_items(dataset, table)
        return Staged([dataset], Preview.of(table))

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
    items["search_text"] = (items["title"] + " " + items["subtitle"]).map(Item.searchable)
    items["number"] = range(len(items))
    columns = [items[name].tolist() for name in items.columns]
    insert_rows(Item(dataset=dataset), list(items.columns), zip(*columns, strict=True))


def item_frame(datasets: list[Dataset]) -> pd.DataFrame:
    """A row per item, from the first of the datasets that has it."""
    items = Item.objects.filter(dataset__in=datasets).order_by("dataset", "number")
    rows = items.values_list("key", *SHOWN_COLUMNS)
    frame = pd.DataFrame(rows, columns=["item_id", *SHOWN_COLUMNS]).drop_duplicates("item_id")
    frame["categories"] = [categories_cell(names) for names in frame["categories"]]
    if CatalogueDetails.of(datasets[0]).by_popularity:
        frame["popularity"] = range(len(frame), 0, -1)
    return frame


def categories_cell(names: list[str]) -> str:
    cell = "|".join(names)
    if "," in cell or ";" in cell:
        # A closing bar marks the separator, or a lone category would be split when it is read.
        return cell + "|"
    return cell
