"""Makes the cards of a study's items, with all that any of its conditions shows."""

from collections.abc import Iterable

from blindtaste.core.batches import in_batches
from surveys.design.blueprint import Blueprint
from surveys.design.shown_lists import Card
from surveys.models import Item


def items_by_key(blueprint: Blueprint, keys: Iterable[str]) -> dict[str, Item]:
    """Where several datasets describe an item, the first of the study's sources wins."""
    sources = blueprint.item_sources
    items: list[Item] = []
    for batch in in_batches(set(keys)):
        items += Item.objects.filter(dataset__in=sources, key__in=batch)
    items.sort(key=lambda item: sources.index(item.dataset_id), reverse=True)
    return {item.key: item for item in items}


def cards_of_items(blueprint: Blueprint, items: Iterable[Item]) -> dict[str, Card]:
    """By the item's key."""
    return {
        item.key: Card(item.title, item.subtitle, item.categories, item.description, item.image)
        for item in items
    }


def full_text(blueprint: Blueprint, key: str) -> str:
    """What a person reads on opening the item. Cards are kept, so they do not hold it."""
    return items_by_key(blueprint, [key])[key].description
