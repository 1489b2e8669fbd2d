"""Which of the items' columns a name in `show` or in a pattern means."""

from collections.abc import Sequence

from blindtaste.core.models import Dataset
from blindtaste.core.tables.columns import plain, unspaced
from surveys.design import addresses
from surveys.design.blueprint import Blueprint
from surveys.models import Item
from surveys.models.schemas import ItemDetails

# What a card shows unasked.
CARD_PARTS = [
    "subtitle",
    "categories",
    "description",
    "image",
    "audio",
    "video",
    "link",
    "text",
    "badges",
]
ALWAYS_THERE = ["item_id", "title", *CARD_PARTS]  # if only from a pattern or a live recommender


def source_datasets(blueprint: Blueprint) -> list[Dataset]:
    """In order of precedence."""
    datasets = Dataset.objects.in_bulk(blueprint.item_sources)
    return [datasets[source] for source in blueprint.item_sources if source in datasets]


def merged_details(datasets: Sequence[Dataset]) -> ItemDetails:
    """The columns that any of them has, each under the header that the first gives it."""
    merged = ItemDetails()
    further: dict[str, str] = {}
    for details in map(ItemDetails.of, datasets):
        if "popularity" in details.headers and "popularity" not in merged.headers:
            merged.decimals = details.decimals
            merged.settings = merged.settings.updated(decimal=details.settings.decimal)
        for role, header in details.headers.items():
            merged.headers.setdefault(role, header)
        for header in details.further:
            further.setdefault(unspaced(header), header)
        merged.pictured |= details.pictured
        merged.names_files |= details.names_files
    merged.further = list(further.values())
    return merged


def named_columns(blueprint: Blueprint) -> list[str]:
    in_patterns = map(addresses.columns_in, blueprint.study.patterns.values())
    return [*blueprint.shown_columns, *(name for names in in_patterns for name in names)]


class ItemColumns:
    """A column goes by its header, and by its role if it has one."""

    def __init__(self, details: ItemDetails) -> None:
        self.details = details
        # By name, the weightiest first. The role of a further column is empty.
        self.roles = dict.fromkeys(details.further, "")
        for role, header in details.headers.items():
            self.roles.setdefault(header, role)
        for role in [*details.headers, *ALWAYS_THERE]:
            self.roles.setdefault(role, role)

    @property
    def headers(self) -> list[str]:
        return list(dict.fromkeys([*self.details.headers.values(), *self.details.further]))

    def header_of(self, name: str) -> str | None:
        """None if there is no such column."""
        for spelling in (unspaced, plain):
            for header in self.roles:
                if spelling(name) and spelling(header) == spelling(name):
                    return header
        return None

    def role_of(self, name: str) -> str:
        return self.roles.get(self.header_of(name) or "", "")

    def part_of_card(self, name: str) -> str:
        """The part that this name in `show` stands for. Empty if it is shown with its label."""
        role = self.role_of(name)
        if role == "subtitle" and unspaced(name) != role:  # such as a director
            return ""
        return role if role in CARD_PARTS else ""

    def cell(self, item: Item, name: str) -> str:
        role = self.role_of(name)
        if not role:
            return item.further.get(unspaced(self.header_of(name) or ""), "")
        if role == "item_id":
            return item.key
        if role == "subtitle":
            return item.subtitle_alone
        value = getattr(item, role)
        return " · ".join(value) if isinstance(value, list) else value


def item_columns(blueprint: Blueprint) -> ItemColumns:
    details = blueprint.caches.item_details
    if details is None:
        details = blueprint.caches.item_details = merged_details(source_datasets(blueprint))
    return ItemColumns(details)
