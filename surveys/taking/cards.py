"""Turns stored lists into what a page shows."""

from collections.abc import Iterable
from dataclasses import replace

from django.utils.translation import gettext as _

from blindtaste.core.batches import in_batches
from surveys.design.blueprint import Blueprint
from surveys.design.shown_lists import Card, ShownList
from surveys.models import Item, Participation, sql

SIDE_NAMES = "AB"


def items_by_key(blueprint: Blueprint, keys: Iterable[str]) -> dict[str, Item]:
    """Where several datasets describe an item, the first of the study's sources wins."""
    sources = blueprint.item_sources
    items: list[Item] = []
    for batch in in_batches(set(keys)):
        items += Item.objects.filter(dataset__in=sources, key__in=batch)
    items.sort(key=lambda item: sources.index(item.dataset_id), reverse=True)
    return {item.key: item for item in items}


def card(item: Item) -> Card:
    return Card(item.title, item.subtitle, item.categories, item.description, item.image)


def cards_by_key(blueprint: Blueprint, keys: set[str]) -> dict[str, Card]:
    cache = blueprint.caches.cards
    cards = {}
    for key in keys:
        if kept := cache.get(key):
            cards[key] = kept
    for key, item in items_by_key(blueprint, keys - cards.keys()).items():
        cards[key] = card(item)
        cache.keep(key, cards[key])
    return cards


def list_label(blueprint: Blueprint, stored: sql.StoredList, among_all: bool) -> str:
    """“List 2”; side by side “List A”, or “List 2A” among all of a person's lists."""
    several_screens = blueprint.screens > 1
    if blueprint.study.paired:
        screen = str(stored.position) if among_all and several_screens else ""
        name = screen + SIDE_NAMES[stored.side]
    elif several_screens:
        name = str(stored.position)
    else:
        return _("Your list")
    return _("List %(name)s") % {"name": name}


def list_index(blueprint: Blueprint, stored: sql.StoredList, among_all: bool) -> int:
    if not among_all:
        return stored.side
    lists_per_screen = 2 if blueprint.study.paired else 1
    return (stored.position - 1) * lists_per_screen + stored.side


def cards_of(stored: sql.StoredList, cards: dict[str, Card]) -> list[Card]:
    plain = [cards[key] for key in stored.items]
    if not stored.explanations:
        return plain
    # Copies, since the plain cards are everybody's.
    return [replace(one, explanation=stored.explanations[rank]) for rank, one in enumerate(plain)]


def shown_lists(blueprint: Blueprint, person: Participation, position: int) -> list[ShownList]:
    """The lists at one position; at position 0, all of the person's lists."""
    among_all = position == 0
    stored_lists = sql.lists_at(person, position)
    cards = cards_by_key(blueprint, {key for stored in stored_lists for key in stored.items})
    return [
        ShownList(
            label=list_label(blueprint, stored, among_all),
            context=stored.context,
            cards=cards_of(stored, cards),
            index=list_index(blueprint, stored, among_all),
        )
        for stored in stored_lists
    ]
