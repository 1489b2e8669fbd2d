"""Turns stored lists into what a page shows."""

from collections.abc import Iterable
from dataclasses import replace

from django.utils.translation import gettext as _

from blindtaste.core.storage.batches import in_batches
from surveys.design.blueprint import Blueprint
from surveys.design.shown_lists import Card, ShownList
from surveys.models import Item, Participation, sql

MOST_CARDS_KEPT = 5000


def items_by_key(blueprint: Blueprint, keys: Iterable[str]) -> dict[str, Item]:
    sources = blueprint.item_sources
    items = [
        item
        for batch in in_batches(set(keys))
        for item in Item.objects.filter(dataset__in=sources, key__in=batch)
    ]
    return {
        item.key: item for item in sorted(items, key=lambda item: -sources.index(item.dataset_id))
    }


def card(item: Item) -> Card:
    return Card(item.title, item.subtitle, item.categories, item.description, item.image)


def cards_by_key(blueprint: Blueprint, keys: set[str]) -> dict[str, Card]:
    """The first few thousand are kept: a small share of the items makes up most lists."""
    cards = {key: blueprint.cards[key] for key in keys if key in blueprint.cards}
    cards |= {key: card(item) for key, item in items_by_key(blueprint, keys - cards.keys()).items()}
    if len(blueprint.cards) < MOST_CARDS_KEPT:
        blueprint.cards |= cards
    return cards


def list_label(blueprint: Blueprint, position: int, side: int, among_all: bool) -> str:
    if not blueprint.study.paired:
        return _("List %(name)s") % {"name": position} if blueprint.screens > 1 else _("Your list")
    return _("List %(name)s") % {
        "name": (str(position) if among_all and blueprint.screens > 1 else "") + "AB"[side]
    }


def shown_lists(blueprint: Blueprint, person: Participation, position: int) -> list[ShownList]:
    """The lists at one position; at position 0, all of the person's lists."""
    rows = sql.lists_at(person, position)
    cards = cards_by_key(blueprint, {key for row in rows for key in row[2]})
    return [
        ShownList(
            list_label(blueprint, at, side, among_all=not position),
            context,
            [
                replace(cards[key], explanation=explanations[rank]) if explanations else cards[key]
                for rank, key in enumerate(keys)
            ],
            side if position else (at - 1) * (1 + blueprint.study.paired) + side,
        )
        for at, side, keys, explanations, context in rows
    ]
