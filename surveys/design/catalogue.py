"""A study's items, looked up as they are needed. A catalogue may be too large to hold."""

import heapq
import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.db import connection
from django.db.models import QuerySet

from blindtaste.core.batches import in_batches
from surveys.design.blueprint import Blueprint
from surveys.models import Item
from surveys.models.columns import marks

KEYS_AMONG = 'SELECT "key" FROM surveys_item WHERE dataset_id IN ({}) AND "key" IN ({})'
KEYS_AT = 'SELECT number, "key" FROM surveys_item WHERE dataset_id = %s AND number IN ({})'
MORE_TRIES = 4  # times as many, where a draw has met too many gaps and repeats


def known_among(sources: Sequence[int], keys: Iterable[str]) -> set[str]:
    known: set[str] = set()
    with connection.cursor() as cursor:
        for batch in in_batches(keys) if sources else []:
            cursor.execute(KEYS_AMONG.format(marks(sources), marks(batch)), [*sources, *batch])
            known.update(key for (key,) in cursor.fetchall())
    return known


class Catalogue:
    """The items of all the study's sources, each once."""

    def __init__(self, blueprint: Blueprint) -> None:
        self.blueprint = blueprint
        self.sources = blueprint.item_sources

    def __contains__(self, key: object) -> bool:
        return bool(self.known([str(key)]))

    def known(self, keys: Iterable[str]) -> set[str]:
        return known_among(self.sources, keys)

    def titles(self, keys: Iterable[str]) -> dict[str, str]:
        titles: dict[str, str] = {}
        for batch in in_batches(keys):
            for source in reversed(self.sources):  # so that the first has the last word
                described = Item.objects.filter(dataset=source, key__in=batch)
                titles.update(described.values_list("key", "title"))
        return titles

    def in_order(self) -> "QuerySet[Item, str]":
        """An item that several sources describe comes again."""
        items = Item.objects.filter(dataset__in=self.sources).order_by("dataset", "number")
        return items.values_list("key", flat=True)

    def first(self, count: int) -> list[str]:
        keys = self.in_order()[: count * len(self.sources)]
        return list(dict.fromkeys(keys))[:count]

    def best(self, count: int, order: Callable[[str], Any]) -> list[str]:
        """The first in that order. Ties stay in the catalogue's own."""
        keys = heapq.nsmallest(count * len(self.sources), self.in_order().iterator(), order)
        return list(dict.fromkeys(keys))[:count]

    def sample(self, rng: random.Random, count: int) -> list[str]:
        """Every item is as likely as any other. It is short only if there are too few."""
        places = sum(self.blueprint.item_spans.values())
        tries = count
        while True:
            keys = self.keys_at(rng.sample(range(places), min(tries, places)))
            if len(keys) >= count or tries >= places:
                return keys[:count]
            tries *= MORE_TRIES

    def keys_at(self, places: list[int]) -> list[str]:
        """The sources lie end to end. An item has its place in the first that describes it."""
        by_place: dict[int, str] = {}
        start = 0
        earlier: list[int] = []
        for source, span in self.blueprint.item_spans.items():
            numbers = [place - start for place in places if start <= place < start + span]
            keys = numbered_keys(source, numbers)
            repeated = known_among(earlier, keys.values())
            by_place |= {start + number: key for number, key in keys.items() if key not in repeated}
            start += span
            earlier.append(source)
        return [by_place[place] for place in places if place in by_place]


def numbered_keys(source: int, numbers: list[int]) -> dict[int, str]:
    keys: dict[int, str] = {}
    with connection.cursor() as cursor:
        for batch in in_batches(numbers):
            cursor.execute(KEYS_AT.format(marks(batch)), [source, *batch])
            keys.update(cursor.fetchall())
    return keys
