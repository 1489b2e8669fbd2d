"""Makes the cards of a study's items, with all that any of its conditions shows."""

from collections.abc import Iterable

from blindtaste.core.batches import in_batches
from surveys.design.addresses import MEDIA_PARTS, Target
from surveys.design.blueprint import Blueprint
from surveys.design.item_columns import ItemColumns, item_columns
from surveys.design.media_files import FileFinder, media_datasets, parts_by_id, target_of
from surveys.design.shown_lists import Card, Field
from surveys.models import Item, MediaFile, sql
from surveys.models.media import LOGO_KIND
from surveys.models.schemas import ItemDetails


def items_by_key(blueprint: Blueprint, keys: Iterable[str]) -> dict[str, Item]:
    """Where several datasets describe an item, the first of the study's sources wins."""
    sources = blueprint.item_sources
    items: list[Item] = []
    for batch in in_batches(set(keys)) if sources else []:
        items += sql.items_among(sources, batch)
    items.sort(key=lambda item: sources.index(item.dataset_id), reverse=True)
    return {item.key: item for item in items}


def cards_of_items(blueprint: Blueprint, items: Iterable[Item]) -> dict[str, Card]:
    """By the item's key."""
    items = list(items)
    if not items:
        return {}
    columns = columns_in_use(blueprint)
    targets = {
        item.key: {part: target_of(blueprint, columns, item, part) for part in MEDIA_PARTS}
        for item in items
    }
    names = [target.file for own in targets.values() for target in own.values() if target.file]
    finder = FileFinder(blueprint, names, keys=targets)
    cards = {}
    for item in items:
        by_id = parts_by_id(blueprint, item.dataset_id) if media_datasets(blueprint) else []
        media = media_addresses(item, targets[item.key], finder, by_id)
        cards[item.key] = card_of(blueprint, columns, item, media)
    return cards


def columns_in_use(blueprint: Blueprint) -> ItemColumns:
    """A study that names no column and has no media is spared the query."""
    if blueprint.shown_columns or blueprint.study.patterns or media_datasets(blueprint):
        return item_columns(blueprint)
    return ItemColumns(ItemDetails())


def media_addresses(
    item: Item, targets: dict[str, Target], finder: FileFinder, by_id: list[str]
) -> dict[str, str]:
    """By part of the card."""
    named = {
        part: finder.named(item, part, file) for part, (_address, file) in targets.items() if file
    }
    media = {}
    for part, target in targets.items():
        file = named.get(part)
        if part in by_id and (own := finder.named_after(item, part)) not in named.values():
            file = own
        media[part] = target.address or (file.address if file else "")
    return media


def card_of(blueprint: Blueprint, columns: ItemColumns, item: Item, media: dict[str, str]) -> Card:
    labelled = [name for name in blueprint.shown_columns if not columns.part_of_card(name)]
    cells = {name: columns.cell(item, name) for name in labelled}
    return Card(
        title=item.title,
        subtitle=subtitle_without(item, set(map(columns.role_of, labelled))),
        categories=item.categories,
        description=item.description,
        image=media["image"],
        audio=media["audio"],
        video=media["video"],
        link=target_of(blueprint, columns, item, "link").address,
        has_text=item.has_text,
        badges=item.badges,
        fields=[Field(name, cell) for name, cell in cells.items() if cell],
    )


def subtitle_without(item: Item, roles: set[str]) -> str:
    """A year that only one condition shows must not stand under the title in the others."""
    pieces = {"subtitle": item.subtitle_alone, "year": item.year}
    return " · ".join(piece for role, piece in pieces.items() if piece and role not in roles)


def part_named(blueprint: Blueprint, name: str) -> str:
    """The part of a card that a name in `show` stands for, as `genres` may for the categories."""
    return item_columns(blueprint).part_of_card(name)


def full_text(blueprint: Blueprint, key: str) -> str:
    """What a person reads on opening the item. Cards are kept, so they do not hold it."""
    return items_by_key(blueprint, [key])[key].text


def logo_address(blueprint: Blueprint) -> str:
    """Empty if the study has no logo."""
    caches = blueprint.caches
    if caches.logo_address is None:
        logo = MediaFile.objects.filter(dataset__in=media_datasets(blueprint, LOGO_KIND)).last()
        caches.logo_address = logo.address if logo else ""
    return caches.logo_address
