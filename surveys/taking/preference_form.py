"""The form in which a stranger searches or browses the catalogue, and picks or rates items."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import urlencode

from django.http import QueryDict

from blindtaste.core.storage.keys import by_keys
from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import PREFERENCES
from surveys.design.shown_lists import Card
from surveys.models import Item, Page
from surveys.models.answers import PREFERENCES_CODE, Answer, Answers
from surveys.taking import cards, item_cards
from surveys.taking.item_search import keys_found

PAGE_SIZE = 20
LAST_PAGE = 499  # counted from 0
MOST_PICKS = 200
LONGEST_QUERY = 100
RATINGS = ["1", "2", "3", "4", "5"]
ITEM_FIELD = re.compile(r"item-[0-9]{1,15}")  # with the item's id
PAGE_NUMBER = re.compile(r"[0-9]{1,5}")

Picks = dict[str, str]  # each picked item's field, with its rating; a plain pick is 1


class Pick(NamedTuple):
    name: str  # of its field
    value: str


@dataclass(frozen=True)
class Offer:
    name: str  # of its field
    card: Card
    value: str  # empty unless it is picked


def picks_in(data: QueryDict) -> Picks:
    item_fields = [name for name in data if ITEM_FIELD.fullmatch(name)]
    return {name: str(data[name]) for name in item_fields if data[name] in RATINGS}


def picks_after(earlier: QueryDict, sent: QueryDict) -> Picks:
    """A page speaks only for the items that it offered.

    So one from the browser's history loses no later pick.
    """
    offered = sent.get("offered", "").split()
    elsewhere = {name: value for name, value in picks_in(earlier).items() if name not in offered}
    return elsewhere | picks_in(sent)


def query_in(data: QueryDict) -> str:
    if "browse" in data:
        return ""
    query = data.get("query", "").replace("\0", "")  # PostgreSQL takes no NUL
    return query.strip()[:LONGEST_QUERY]


def page_in(data: QueryDict) -> int:
    page = data.get("page") or data.get("shown_page", "")
    return min(int(page), LAST_PAGE) if PAGE_NUMBER.fullmatch(page) else 0


def is_search(sent: QueryDict) -> bool:
    # A browser that knows no `form` attribute presses Continue for Enter in the search box.
    return "search" in sent or query_in(sent) != sent.get("shown_query", "")


class PreferenceForm:
    """The picks so far, beside the items that `browsing` asks for with its `query` and `page`."""

    def __init__(self, blueprint: Blueprint, picks: Picks, browsing: QueryDict) -> None:
        self.blueprint = blueprint
        self.rating = blueprint.study.rate_preferences
        self.query = query_in(browsing)
        self.page = page_in(browsing)
        self.picked = self.look_up(picks)

    def look_up(self, picks: Picks) -> dict[str, Pick]:
        """By item's key. What is not in the study's catalogue is dropped."""
        values = {int(name.removeprefix("item-")): value for name, value in picks.items()}
        items = Item.objects.filter(dataset__in=self.blueprint.item_sources)
        chosen = by_keys(items, list(values)[:MOST_PICKS]).order_by("number", "pk")
        return {key: Pick(f"item-{pk}", values[pk]) for pk, key in chosen.values_list("pk", "key")}

    @property
    def missing(self) -> int:
        return max(self.blueprint.preferences - len(self.picked), 0)

    @cached_property
    def matches(self) -> list[str]:
        """Their keys: one more than a page, to know whether there is a next."""
        start = self.page * PAGE_SIZE
        return keys_found(self.blueprint, self.query, start + PAGE_SIZE + 1)[start:]

    @property
    def has_more(self) -> bool:
        return len(self.matches) > PAGE_SIZE and self.page < LAST_PAGE

    @cached_property
    def on_page(self) -> dict[str, Offer]:
        """By item's key: the matches, and all that is picked."""
        items = item_cards.items_by_key(self.blueprint, self.matches[:PAGE_SIZE])
        fields = {key: Pick(f"item-{item.pk}", "") for key, item in items.items()} | self.picked
        by_key = cards.cards_by_key(self.blueprint, fields)
        return {key: Offer(pick.name, by_key[key], pick.value) for key, pick in fields.items()}

    @property
    def offers(self) -> list[Offer]:
        """One that is picked keeps its place, so that a search for it finds it."""
        return [self.on_page[key] for key in self.matches[:PAGE_SIZE]]

    @property
    def picked_elsewhere(self) -> list[Offer]:
        return [self.on_page[key] for key in self.picked if key not in self.matches[:PAGE_SIZE]]

    @property
    def offered(self) -> str:
        """The page sends these names back, for `picks_after`."""
        return " ".join(offer.name for offer in self.on_page.values())

    def entries(self) -> str:
        return urlencode(list(self.picked.values()))

    def ratings(self) -> dict[str, int | None]:
        """By item's key. A plain pick has none."""
        picked = self.picked.items()
        return {key: int(pick.value) if self.rating else None for key, pick in picked}

    def as_page(self) -> Page:
        picks: list[Answer] = [[key, rating] for key, rating in self.ratings().items()]
        answers: Answers = {PREFERENCES_CODE: picks}
        return Page(step=PREFERENCES, answers=answers)
