"""The order of popularity: for the popular arm, to fill short lists, and to offer for picking."""

from collections import Counter
from dataclasses import dataclass

from blindtaste.core.storage.stored_tables import load_table
from surveys.building.similar_tables import items_with_neighbours
from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue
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
    uses = uses_in_history(blueprint)
    shelf = best_known_first(blueprint, uses) if blueprint.preferences else []
    is_catalogue_order = shelf == Catalogue(blueprint).first(SHELF_LENGTH)
    return Rankings(most_used(blueprint, uses), shelf=[] if is_catalogue_order else shelf)


def popular_ranking(blueprint: Blueprint) -> list[str]:
    return most_used(blueprint, uses_in_history(blueprint))


def uses_in_history(blueprint: Blueprint) -> Counter[str]:
    history = blueprint.study.dataset("history")
    if history is None:
        return Counter()
    return Counter(load_table(history, ["item_id"]).frame["item_id"].value_counts().to_dict())


def most_used(blueprint: Blueprint, uses: Counter[str]) -> list[str]:
    """With no history, the catalogue's order stands for popularity."""
    catalogue = Catalogue(blueprint)
    if not uses:
        return catalogue.first(POPULAR_RANKING_LENGTH)
    return catalogue.best(POPULAR_RANKING_LENGTH, lambda key: -uses[key])


def best_known_first(blueprint: Blueprint, uses: Counter[str]) -> list[str]:
    """A pick that an item-to-item table does not know would put its arm at a disadvantage."""
    tables: Counter[str] = Counter()
    for algorithm in blueprint.with_source(Algorithm.Source.SIMILAR):
        tables.update(items_with_neighbours(algorithm))
    catalogue = Catalogue(blueprint)
    if not (tables or uses):
        return catalogue.first(SHELF_LENGTH)
    return catalogue.best(SHELF_LENGTH, lambda key: (-tables[key], -uses[key]))
