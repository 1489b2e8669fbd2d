"""The form in which a stranger searches or browses the catalogue, and picks or rates items."""

import re
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from django.http import QueryDict

from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import PREFERENCES
from surveys.design.shown_lists import Card
from surveys.models import Item, Page
from surveys.models.answers import PREFERENCES_CODE, Answer, Answers
from surveys.search_text import searchable
from surveys.taking import cards

PAGE_SIZE = 20
MOST_PICKS = 200
LONGEST_QUERY = 100
MOST_WORDS = 8  # of a query
RATINGS = ["1", "2", "3", "4", "5"]
ITEM_FIELD = re.compile(r"item-[0-9]{1,15}")  # with the item's id
PAGE_NUMBER = re.compile(r"[0-9]{1,5}")

Picks = dict[str, str]  # each picked item's field, with its rating; a plain pick is 1


@dataclass(frozen=True)
class Offer:
    name: str  # of its field
    card: Card
    value: str  # empty unless it is picked


def offer_of(blueprint: Blueprint, item: Item, value: str = "") -> Offer:
    card = cards.cards_by_key(blueprint, [item.key])[item.key]
    return Offer(f"item-{item.pk}", card, value)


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
    query = data.get("query", "").replace("\0", "")  # PostgreSQL takes no NUL
    return query.strip()[:LONGEST_QUERY]


def page_in(data: QueryDict) -> int:
    page = data.get("page", "")
    return int(page) if PAGE_NUMBER.fullmatch(page) else 0


def is_search(sent: QueryDict) -> bool:
    # Enter in the search box presses the first button, which otherwise moves forward.
    return "search" in sent or query_in(sent) != sent.get("shown_query", "")


class PreferenceForm:
    """The picks so far, beside the items that `browsing` asks for with its `query` and `page`."""

    def __init__(self, blueprint: Blueprint, picks: Picks, browsing: QueryDict) -> None:
        self.blueprint = blueprint
        self.rating = blueprint.study.rate_preferences
        self.items = Item.objects.filter(dataset__in=blueprint.item_sources)
        self.query = query_in(browsing)
        self.page = page_in(browsing)
        self.picked = self.look_up(picks)

    def look_up(self, picks: Picks) -> dict[str, Offer]:
        """By item's key. What is not in the study's catalogue is dropped."""
        if not picks:
            return {}
        values = {int(name.removeprefix("item-")): value for name, value in picks.items()}
        chosen = self.items.filter(pk__in=list(values)[:MOST_PICKS]).order_by("number")
        return {item.key: offer_of(self.blueprint, item, values[item.pk]) for item in chosen}

    @property
    def missing(self) -> int:
        return max(self.blueprint.preferences - len(self.picked), 0)

    @cached_property
    def matches(self) -> list[Item]:
        """One more than a page, to know whether there is a next."""
        items = self.items.order_by("dataset", "number")
        for word in searchable(self.query).split()[:MOST_WORDS]:
            items = items.filter(search_text__contains=word)
        start = self.page * PAGE_SIZE
        return list(items[start : start + PAGE_SIZE + 1])

    @cached_property
    def offers(self) -> list[Offer]:
        """Each item once, although several datasets may describe it."""
        by_key = {item.key: item for item in self.matches[:PAGE_SIZE]}
        return [
            offer_of(self.blueprint, item) for key, item in by_key.items() if key not in self.picked
        ]

    @property
    def has_more(self) -> bool:
        return len(self.matches) > PAGE_SIZE

    @property
    def offered(self) -> str:
        """The page sends these names back, for `picks_after`."""
        return " ".join(offer.name for offer in [*self.picked.values(), *self.offers])

    def entries(self) -> str:
        return urlencode({offer.name: offer.value for offer in self.picked.values()})

    def ratings(self) -> dict[str, int | None]:
        """By item's key. A plain pick has none."""
        picked = self.picked.items()
        return {key: int(offer.value) if self.rating else None for key, offer in picked}

    def as_page(self) -> Page:
        picks: list[Answer] = [[key, rating] for key, rating in self.ratings().items()]
        answers: Answers = {PREFERENCES_CODE: picks}
        return Page(step=PREFERENCES, answers=answers)
