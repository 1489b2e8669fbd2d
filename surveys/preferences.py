"""The step in which a stranger searches or browses the catalogue, and picks or rates what they know."""

import re
from dataclasses import dataclass
from functools import cached_property

from django.http import QueryDict

from surveys import enrolment, flow, lists
from surveys.blueprint import PREFERENCES, Blueprint
from surveys.models import Algorithm, Item, Page, Participation
from surveys.questions.base import Card

PAGE_SIZE = 20
MOST_PICKS = 200


@dataclass(frozen=True)
class Offer:
    name: str
    card: Card
    value: str


class PreferenceForm:
    """Picks travel in the form from search to search, and are stored when the person goes on."""

    def __init__(self, blueprint: Blueprint, data: QueryDict) -> None:
        self.blueprint, self.rating = blueprint, blueprint.study.rate_preferences
        self.items = Item.objects.filter(dataset__in=blueprint.item_sources)
        self.query = data.get("query", "").replace("\0", "").strip()[:100]
        # Enter in the search box presses the first button, which otherwise moves forward.
        searched = "search" in data or self.query != data.get("shown_query", "")
        wanted_page = data.get("page", "")
        self.page = int(wanted_page) if re.fullmatch(r"[0-9]{1,5}", wanted_page) and not searched else 0
        self.moves_on = bool(data) and not searched and not {"page", "switch"} & data.keys()
        values = {
            int(name[5:]): str(data[name])
            for name in data
            if re.fullmatch(r"item-[0-9]{1,15}", name) and data[name] in list("12345")
        }
        chosen = self.items.filter(pk__in=list(values)[:MOST_PICKS]).order_by("number") if values else []
        self.picked = {item.key: self.offer(item, values[item.pk]) for item in chosen}

    def offer(self, item: Item, value: str = "") -> Offer:
        return Offer(f"item-{item.pk}", lists.card(item), value)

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
            {item.key: self.offer(item) for item in self.found[:PAGE_SIZE] if item.key not in self.picked}.values()
        )

    @property
    def has_more(self) -> bool:
        return len(self.found) > PAGE_SIZE

    def save(self, person: Participation, language: str) -> None:
        picks = [[key, int(offer.value) if self.rating else None] for key, offer in self.picked.items()]
        with enrolment.lock_for(person):
            if flow.current(person, step=PREFERENCES):
                self.clear_anchors_of_picks(person)
                # No question's code can start with a star.
                flow.save_page(
                    self.blueprint, person, Page(step=PREFERENCES, answers={"*preferences": picks}), language
                )

    def clear_anchors_of_picks(self, person: Participation) -> None:
        """A recommender leaves out what the person has just picked; an anchor that did not would stand out."""
        anchors = self.blueprint.with_source(Algorithm.Source.RANDOM) + self.blueprint.with_source(
            Algorithm.Source.POPULAR
        )
        for exposure in person.exposures.filter(algorithm__in=anchors).select_related("algorithm"):
            items = lists.anchor_list(self.blueprint, exposure.algorithm, person, exposure.round, self.picked)
            if len(items) == self.blueprint.list_length:
                exposure.items = items
                exposure.save()
