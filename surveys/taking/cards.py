"""Turns stored lists into what a page shows."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from surveys.design import caches
from surveys.design.blueprint import Blueprint
from surveys.design.shown_lists import Card, ShownList
from surveys.models import sql
from surveys.taking import item_cards
from surveys.taking.route import Route

SIDE_NAMES = "AB"

# The parts of a card that are there unasked, by the name under which `show` can vary them.
USUAL_PARTS: dict[str, dict[str, Any]] = {
    "subtitle": {"subtitle": ""},
    "categories": {"categories": ()},
    "description": {"description": ""},
    "image": {"image": ""},
    "audio": {"audio": ""},
    "video": {"video": ""},
    "link": {"link": ""},
    "text": {"has_text": False},
    "badges": {"badges": ()},
}


def trimmed(blueprint: Blueprint, card: Card, show: Sequence[str]) -> Card:
    """What any condition names in `show` appears only in the conditions that name it."""
    if not blueprint.shown_columns:
        return card
    shown_parts = {item_cards.part_named(blueprint, name) for name in show}
    for name in blueprint.shown_columns:
        part = item_cards.part_named(blueprint, name)
        if part and part not in shown_parts:
            card = replace(card, **USUAL_PARTS[part])
    fields = {field.column: field for field in card.fields}
    return replace(card, fields=[fields[name] for name in show if name in fields])


def cards_by_key(
    blueprint: Blueprint, keys: Collection[str], show: tuple[str, ...] = ()
) -> dict[str, Card]:
    """In the active language."""
    owner = blueprint.caches.owner_of_cards
    language = str(get_language())
    cards = {}
    for key in keys:
        if kept := caches.cards.get((owner, key, language, show)):
            cards[key] = kept
    items = item_cards.items_by_key(blueprint, set(keys) - cards.keys())
    for key, card in item_cards.cards_of_items(blueprint, items.values()).items():
        cards[key] = trimmed(blueprint, replace(card, key=key), show)
        caches.cards.keep((owner, key, language, show), cards[key])
    return cards


def cards_in(blueprint: Blueprint, stored: sql.StoredList, keys: Sequence[str]) -> list[Card]:
    """Of these items of the list, as its condition shows them, but without their explanations."""
    show = blueprint.presentations[stored.condition_id].show
    in_catalogue = [key for key in keys if key not in stored.own_items]
    cards = cards_by_key(blueprint, in_catalogue, show)
    for key, described in stored.own_items.items():
        cards[key] = trimmed(blueprint, Card(key=key, **described), show)
    return [cards[key] for key in keys]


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


def explained_cards(blueprint: Blueprint, stored: sql.StoredList) -> list[Card]:
    plain = cards_in(blueprint, stored, stored.items)
    if not stored.explanations:
        return plain
    # Copies, since the plain cards are everybody's.
    return [replace(one, explanation=stored.explanations[rank]) for rank, one in enumerate(plain)]


def shown_list(route: Route, stored: sql.StoredList, among_all: bool) -> ShownList:
    blueprint = route.blueprint
    presentation = blueprint.presentations[stored.condition_id]
    chosen = route.chosen(stored.position)
    return ShownList(
        label=list_label(blueprint, stored, among_all),
        context=stored.context,
        cards=explained_cards(blueprint, stored),
        index=list_index(blueprint, stored, among_all),
        layout=presentation.layout,
        row_labels=stored.rows,
        is_explained=presentation.explanations,
        choose=presentation.choose,
        instructions=presentation.instructions,
        chosen=chosen[stored.side] if chosen else (),
    )


def shown_lists(route: Route, position: int) -> list[ShownList]:
    """The lists at one position; at position 0, all of the person's lists."""
    stored_lists = sql.lists_at(route.person, position)
    return [shown_list(route, stored, among_all=position == 0) for stored in stored_lists]


def chosen_titles(route: Route, position: int) -> list[str]:
    """Of what the person chose at one position; at position 0, at any."""
    positions = [position] if position else sorted(filter(route.chosen, route.earlier))
    lists = [shown for each in positions for shown in shown_lists(route, each)]
    titles = [shown.cards[rank - 1].title for shown in lists for rank in shown.chosen]
    return list(dict.fromkeys(titles))
