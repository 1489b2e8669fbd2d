"""Finds the items to offer for picking: by how well they match, and then by popularity."""

from django.db.models import Case, Q, QuerySet, When

from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue
from surveys.models import Item
from surveys.search_text import BETWEEN_NAMES, without_article, words_of

MOST_WORDS = 8  # of a query


def keys_found(blueprint: Blueprint, query: str, count: int) -> list[str]:
    """The first so many. With no query, of all the study's items."""
    items = Item.objects.filter(dataset__in=blueprint.item_sources)
    shelf = shelf_of(blueprint)
    rows = count * len(blueprint.item_sources)  # each dataset may describe the same items
    if query:
        keys = best_matches(matching(items, query), shelf, rows)
    else:
        keys = [*shelf[:count], *Catalogue(blueprint).first(count)]
    return list(dict.fromkeys(keys))[:count]


def shelf_of(blueprint: Blueprint) -> list[str]:
    """The study keeps it once it is read. One that was opened without it has none."""
    study = blueprint.study
    return study.shelf.keys if hasattr(study, "shelf") else []


def matching(items: QuerySet[Item], query: str) -> QuerySet[Item, tuple[str, int]]:
    """Each one's key, and how well it matches, from 0 for the best, which come first."""
    words = words_of(query)
    name = BETWEEN_NAMES + "".join(words)
    needed = without_article(words)[:MOST_WORDS]
    whole_title = containing(name + BETWEEN_NAMES)
    start = containing(name)
    whole_words = containing(*(f" {word} " for word in needed))
    inside = containing(*needed) if words else Q(title=query)  # a title may have only signs
    tiers = [whole_title, start, whole_words] if words else []
    cases = [When(tier, then=number) for number, tier in enumerate(tiers)]
    graded = items.filter(inside).annotate(tier=Case(*cases, default=len(tiers)))
    return graded.order_by("tier", "dataset", "number").values_list("key", "tier")


def containing(*parts: str) -> Q:
    return Q(*(("search_text__contains", part) for part in parts))


def best_matches(
    matches: QuerySet[Item, tuple[str, int]], shelf: list[str], rows: int
) -> list[str]:
    """The database does not know the shelf's order, so it gives all of those that match."""
    found = list(matches[:rows])
    if len(found) == rows:
        found += matches.filter(key__in=shelf)
    places = {key: place for place, key in enumerate(shelf)}
    found.sort(key=lambda match: (match[1], places.get(match[0], len(places))))
    return [key for key, _tier in found]
