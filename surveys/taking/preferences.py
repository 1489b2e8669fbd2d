"""The step in which a stranger searches or browses the catalogue, and picks or rates what they
know.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urlencode

from django.http import QueryDict

from surveys.arms.anchors import anchor_list
from surveys.design.blueprint import Blueprint
from surveys.design.page_plan import PREFERENCES
from surveys.design.shown_lists import Card
from surveys.models import Item, Page, Participation, Status, locks
from surveys.taking import cards, flow

PAGE_SIZE = 20
MOST_PICKS = 200
ITEM_FIELD = re.compile(r"item-[0-9]{1,15}")


@dataclass(frozen=True)
class Offer:
    name: str
    card: Card
    value: str


def picks_in(data: QueryDict) -> dict[str, str]:
    """Each picked item's field, with its rating; a plain pick is 1."""
    return {
        name: str(data[name])
        for name in data
        if ITEM_FIELD.fullmatch(name) and data[name] in list("12345")
    }


def picks_after(earlier: QueryDict, sent: QueryDict) -> dict[str, str]:
    """A page speaks only for the items that it offered, so one from the browser's history loses no
    later pick.
    """
    offered = sent.get("offered", "").split()
    return {
        name: value for name, value in picks_in(earlier).items() if name not in offered
    } | picks_in(sent)


def query_in(data: QueryDict) -> str:
    return data.get("query", "").replace("\0", "").strip()[:100]


def is_search(sent: QueryDict) -> bool:
    # Enter in the search box presses the first button, which otherwise moves forward.
    return "search" in sent or query_in(sent) != sent.get("shown_query", "")


class PreferenceForm:
    """The picks so far, beside one page of the items that `browsing` asks for with its `query` and
    `page`.
    """

    def __init__(self, blueprint: Blueprint, picks: Mapping[str, str], browsing: QueryDict) -> None:
        self.blueprint = blueprint
        self.rating = blueprint.study.rate_preferences
        self.items = Item.objects.filter(dataset__in=blueprint.item_sources)
        self.query = query_in(browsing)
        wanted_page = browsing.get("page", "")
        self.page = int(wanted_page) if re.fullmatch(r"[0-9]{1,5}", wanted_page) else 0
        values = {int(name.removeprefix("item-")): value for name, value in picks.items()}
        chosen = (
            self.items.filter(pk__in=list(values)[:MOST_PICKS]).order_by("number") if values else []
        )
        self.picked = {item.key: self.offer(item, values[item.pk]) for item in chosen}

    def entries(self) -> str:
        return urlencode({offer.name: offer.value for offer in self.picked.values()})

    def offer(self, item: Item, value: str = "") -> Offer:
        return Offer(f"item-{item.pk}", cards.card(item), value)

    @property
    def missing(self) -> int:
        return max(self.blueprint.preferences - len(self.picked), 0)

    @cached_property
    def found(self) -> list[Item]:
        """One more than a page, to know whether there is a next."""
        items = self.items.order_by("dataset", "number")
        for word in Item.searchable(self.query).split()[:8]:
            items = items.filter(search_text__contains=word)
        return list(items[self.page * PAGE_SIZE : (self.page + 1) * PAGE_SIZE + 1])

    @property
    def offers(self) -> list[Offer]:
        return list(
            {
                item.key: self.offer(item)
                for item in self.found[:PAGE_SIZE]
                if item.key not in self.picked
            }.values()
        )

    @property
    def has_more(self) -> bool:
        return len(self.found) > PAGE_SIZE

    @property
    def offered(self) -> str:
        return " ".join(offer.name for offer in [*self.picked.values(), *self.offers])

    def save(self, person: Participation, language: str) -> Participation | None:
        picks = [
            [key, int(offer.value) if self.rating else None] for key, offer in self.picked.items()
        ]
        page = Page(
            step=PREFERENCES, answers={"*preferences": picks}
        )  # no question's code can start with a star
        with locks.lock_for(person) as locked:
            if not flow.current(locked, PREFERENCES, Status.STARTED):
                return None
            self.clear_anchors_of_picks(person)
            return flow.save_page(self.blueprint, person, page, language)

    def clear_anchors_of_picks(self, person: Participation) -> None:
        """A recommender leaves out what the person has just picked; an anchor that did not would
        stand out.
        """
        anchors = [arm for arm in self.blueprint.conditions if arm.algorithm.is_anchor]
        for exposure in person.exposures.filter(condition__in=anchors):
            condition = self.blueprint.conditions_by_id[exposure.condition_id]
            items = anchor_list(self.blueprint, condition, person, exposure.round, self.picked)
            if len(items) == self.blueprint.list_length:
                exposure.items = items
                exposure.save()
