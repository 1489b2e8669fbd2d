"""Lists that are summed from an item-to-item table, over the items that a person picked."""

from collections import defaultdict
from collections.abc import Mapping

from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, Neighbours

NEUTRAL_RATING = 2.5  # a lower one counts against an item's neighbours
DIGITS_COMPARED = 12  # so that 0.1 + 0.2 ties with 0.3

Picks = Mapping[str, int | None]  # by item's key: its rating, or None for a plain pick


def similar_list(
    blueprint: Blueprint, algorithm: Algorithm, picks: Picks, round_number: int
) -> list[str]:
    """It is short only if the catalogue has too few items left."""
    return part_for_round(blueprint, similar_ranking(algorithm, picks), round_number)


def part_for_round(blueprint: Blueprint, ranking: list[str], round_number: int) -> list[str]:
    start = (round_number - 1) * blueprint.list_length
    return ranking[start : start + blueprint.list_length]


def similar_ranking(algorithm: Algorithm, picks: Picks) -> list[str]:
    """The highest sum first. A popular item that no pick leads to has the sum 0."""
    places = {key: place for place, key in enumerate(algorithm.ranking)}
    sums = dict.fromkeys(places, 0.0) | sums_over(algorithm, picks)

    def order(key: str) -> tuple[float, int, str]:
        rounded = float(f"{sums[key]:.{DIGITS_COMPARED}g}")
        return -rounded, places.get(key, len(places)), key

    return sorted(sums.keys() - picks.keys(), key=order)


def sums_over(algorithm: Algorithm, picks: Picks) -> dict[str, float]:
    stored = Neighbours.objects.filter(dataset=algorithm.similar_id, key__in=list(picks))
    sums: dict[str, float] = defaultdict(float)
    # Sorted here, since databases differ in how they order text, and sums in their last digit.
    for key, neighbours, scores in sorted(stored.values_list("key", "items", "scores")):
        weight = weight_of(picks[key])
        for neighbour, score in zip(neighbours, scores, strict=True):
            sums[neighbour] += weight * score
    return sums


def weight_of(rating: int | None) -> float:
    return 1 if rating is None else rating - NEUTRAL_RATING
