"""Stores the items of a catalogue or of lists with titles, and writes them out again."""

from collections.abc import Iterator, Sequence

import pandas as pd

from blindtaste.core.file_settings import FileSettings
from blindtaste.core.models import Dataset
from blindtaste.core.storage.datasets import BATCH_ROWS, Row, insert_rows
from blindtaste.core.tables.columns import unspaced
from blindtaste.core.tables.grid import cell_text
from blindtaste.core.tables.layout import Layout
from blindtaste.core.tables.table import Table
from surveys import search_text
from surveys.design.blueprint import Blueprint
from surveys.design.item_columns import ItemColumns, merged_details, named_columns
from surveys.importing.kinds.base import decimal_of_copy
from surveys.models import Item, Study
from surveys.models.schemas import CatalogueDetails, ItemDetails
from surveys.readers import catalogue
from surveys.readers.layouts import CATALOGUE

USUAL_ROLES = ["item_id", "title", "subtitle", "categories", "description", "image"]


def details_of(table: Table) -> ItemDetails:
    details = ItemDetails(settings=table.settings, digest=table.account.digest)
    if "title" in table:
        roles = [role for role in CATALOGUE.aliases if role in table.headers]
        details.headers = {role: table.headers[role] for role in roles}
        details.decimals = table.decimals
        details.further = list(map(table.header_of, catalogue.further_columns(table)))
        details.pictured = catalogue.has_image_addresses(table)
        details.names_files = catalogue.names_files(table)
    return details


def store_items(dataset: Dataset, table: Table) -> None:
    items = catalogue.item_details(table)
    rows = item_rows(items, catalogue.further_cells(table))
    insert_rows(Item(dataset=dataset), [*items.columns, "search_text", "further"], rows)


def item_rows(items: pd.DataFrame, further: pd.DataFrame) -> Iterator[Row]:
    """A batch at a time, as Python's own objects take ten times the room."""
    for start in range(0, len(items), BATCH_ROWS):
        batch = items.iloc[start : start + BATCH_ROWS]
        search_texts = map(search_text.of_item, batch["title"].tolist(), batch["subtitle"].tolist())
        columns = [batch[name].tolist() for name in batch.columns]
        cells = filled_cells(further.iloc[start : start + BATCH_ROWS], len(batch))
        yield from zip(*columns, search_texts, cells, strict=True)


def filled_cells(batch: pd.DataFrame, rows: int) -> list[dict[str, str]]:
    records: list[dict[str, str]] = [{} for _row in range(rows)]
    for name, cells in batch.items():
        for record, cell in zip(records, cells.tolist(), strict=True):
            if cell:
                record[str(name)] = cell
    return records


class ItemCopy:
    """Some datasets' items as a table that is read as they were, for a download of the study."""

    def __init__(
        self, study: Study, datasets: list[Dataset], layout: Layout, beside: Sequence[str] = ()
    ) -> None:
        """`beside` are the other roles that the table will have."""
        self.datasets = datasets
        self.layout = layout
        self.details = merged_details(datasets)
        self.by_popularity = CatalogueDetails.of(datasets[0]).by_popularity
        self.headers = self.headers_by_role(study) | {role: role for role in beside}
        in_use = set(self.headers.values())
        self.further = [header for header in self.details.further if header not in in_use]

    def headers_by_role(self, study: Study) -> dict[str, str]:
        """Our own names, unless the study goes by the file's or another column has ours."""
        original = self.details.headers
        further = set(map(unspaced, self.details.further))
        roles = [role for role in USUAL_ROLES if role in original or unspaced(role) not in further]
        roles += ["item_id", *original]
        if self.by_popularity:
            roles.append("popularity")
        columns = ItemColumns(self.details)
        named = set(map(columns.header_of, named_columns(Blueprint(study))))
        headers = {role: role for role in roles}
        for role, header in original.items():
            if (header in named or unspaced(role) in further) and header not in headers.values():
                headers[role] = header
        return headers

    def settings(self) -> FileSettings:
        """Columns are stated only where their headers would be taken for something else."""
        headers = [*self.headers.values(), *self.further]
        matched = {role: headers[place] for role, place in self.layout.match(headers).items()}
        mistaken = [
            role for role in self.layout.aliases if matched.get(role) != self.headers.get(role)
        ]
        return FileSettings(
            decimal=decimal_of_copy(self.details) if "popularity" in self.details.headers else "",
            columns={role: self.headers.get(role, "") for role in mistaken},
        )

    def frame(self) -> pd.DataFrame:
        """A row per item, from the first of the datasets that has it."""
        roles = [role for role in CATALOGUE.aliases if role in self.headers]
        items = Item.objects.filter(dataset__in=self.datasets).order_by("dataset", "number")
        rows = (self.row_of(item, roles) for item in items.iterator())
        frame = pd.DataFrame(rows, columns=[*map(self.headers.get, roles), *self.further])
        frame = frame.drop_duplicates(self.headers["item_id"])
        if self.by_popularity and "popularity" not in ItemDetails.of(self.datasets[0]).headers:
            frame[self.headers["popularity"]] = range(len(frame), 0, -1)  # only the order is stored
        return frame

    def row_of(self, item: Item, roles: list[str]) -> list[str]:
        """Several names are written as JSON, since each may have any separator in it."""
        own = {"item_id": item.key, "subtitle": item.subtitle_alone}
        cells = [own[role] if role in own else cell_text(getattr(item, role)) for role in roles]
        return cells + [item.further.get(unspaced(header), "") for header in self.further]
