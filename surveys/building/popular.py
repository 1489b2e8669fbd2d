"""The order of popularity: for the popular arm, to fill short lists, and to offer for picking."""

from collections import Counter
from dataclasses import dataclass

from blindtaste.core.storage.stored_tables import load_table
from surveys.building.similar_tables import items_with_neighbours
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, Shelf
from surveys.models.locks import LockedStudy

# Ten rounds of the longest list, and the items that a person picked first.
POPULAR_RANKING_LENGTH = 1100
SHELF_LENGTH = 10_000
RANKED_SOURCES = [Algorithm.Source.POPULAR, Algorithm.Source.SIMILAR]


@dataclass(frozen=True)
class Rankings:
    popular: list[str]
    shelf: list[str]  # empty where the catalogue's own order will do

    def store(self, study: LockedStudy) -> None:
        study.algorithms.filter(source__in=RANKED_SOURCES).update(ranking=self.popular)
        Shelf.objects.update_or_create(study=study, defaults={"keys": self.shelf})


def rankings_of(blueprint: Blueprint) -> Rankings | None:
    """None for a study that needs none."""
    has_ranked_arm = any(blueprint.with_source(source) for source in RANKED_SOURCES)
    if not has_ranked_arm and not blueprint.preferences:
        return None
    popular = by_popularity(blueprint)
    shelf = best_known_first(blueprint, popular) if blueprint.preferences else []
    is_catalogue_order = shelf[:SHELF_LENGTH] == blueprint.item_keys[:SHELF_LENGTH]
    return Rankings(
        popular=popular[:POPULAR_RANKING_LENGTH],
        shelf=[] if is_catalogue_order else shelf[:SHELF_LENGTH],
    )


def popular_ranking(blueprint: Blueprint) -> list[str]:
    return by_popularity(blueprint)[:POPULAR_RANKING_LENGTH]


def by_popularity(blueprint: Blueprint) -> list[str]:
    """The items from the most popular down: by the history, or else by the catalogue's order."""
    history = blueprint.study.dataset("history")
    if history is None:
        return blueprint.item_keys
    uses = load_table(history).frame["item_id"].value_counts()
    uses = uses.reindex(blueprint.item_keys, fill_value=0)
    return uses.sort_values(ascending=False, kind="stable").index.tolist()


def best_known_first(blueprint: Blueprint, keys: list[str]) -> list[str]:
    """A pick that an item-to-item table does not know would put its arm at a disadvantage."""
    tables: Counter[str] = Counter()
    for algorithm in blueprint.with_source(Algorithm.Source.SIMILAR):
        tables.update(items_with_neighbours(algorithm))
    return sorted(keys, key=lambda key: -tables[key]) if tables else keys
