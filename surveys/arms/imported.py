"""Finds the list that an algorithm has for a person, and turns stored lists into what a
page shows.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from surveys.arms.content import Content
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, RankedList

Rounds = dict[int, Content]
Imported = dict[tuple[int, str], Rounds]  # by algorithm id and user id


def imported_lists(
    blueprint: Blueprint, user_ids: Iterable[str], only: Sequence[Algorithm] = ()
) -> Imported:
    owners = defaultdict(list)
    for algorithm in only or blueprint.algorithms:
        for dataset in algorithm.datasets.all():
            owners[dataset.pk].append(algorithm.pk)
    rows = RankedList.objects.filter(
        dataset__in=list(owners), user_id__in=list({"", *user_ids})
    ).order_by("dataset")
    by_file: dict[tuple[int, str], Rounds] = defaultdict(dict)
    for dataset_id, user_id, number, items, explanations, context in rows.values_list(
        "dataset", "user_id", "round", "items", "explanations", "context"
    ):
        by_file[dataset_id, user_id][number] = Content(items, explanations, context)
    found: Imported = defaultdict(dict)
    for (dataset_id, user_id), rounds in by_file.items():
        for algorithm_id in owners[dataset_id]:
            earlier = found[algorithm_id, user_id]
            # A later file replaces no list, and adds rounds only for somebody who still lacks some.
            if not (earlier and is_complete(blueprint, earlier)):
                found[algorithm_id, user_id] = rounds | earlier
    return found


def list_in_round(blueprint: Blueprint, rounds: Rounds, number: int) -> Content:
    """Where a file has one long list instead of rounds, each round takes its next part."""
    whole, start = (
        (rounds[1], (number - 1) * blueprint.list_length)
        if set(rounds) == {1}
        else (rounds.get(number), 0)
    )
    if whole is None:
        return Content()
    shown = slice(start, start + blueprint.list_length)
    return Content(whole.items[shown], whole.explanations[shown], whole.context)


def is_complete(blueprint: Blueprint, rounds: Rounds) -> bool:
    numbers = range(1, blueprint.study.rounds + 1)
    return all(
        len(list_in_round(blueprint, rounds, number).items) == blueprint.list_length
        for number in numbers
    )


def imported_list(
    blueprint: Blueprint, found: Imported, algorithm: Algorithm, user_id: str, number: int
) -> Content:
    return list_in_round(
        blueprint, found.get((algorithm.pk, user_id)) or found.get((algorithm.pk, ""), {}), number
    )
