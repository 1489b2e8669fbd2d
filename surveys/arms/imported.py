"""The lists that an algorithm's files have for a person."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from surveys.arms.content import Content
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, RankedList

EVERYONE = ""  # the user id of a list that is for no one in particular
CONTENT_COLUMNS = ["items", "explanations", "context", "rows"]  # in the order of its fields
Rounds = dict[int, Content]  # by number, from 1
Imported = dict[tuple[int, str], Rounds]  # by algorithm id and user id


def imported_lists(
    blueprint: Blueprint, user_ids: Iterable[str], only: Sequence[Algorithm] = ()
) -> Imported:
    """These people's lists and everyone's, of all algorithms or of `only` some, in one query."""
    owners = defaultdict(list)
    for algorithm in only or blueprint.algorithms:
        for dataset in algorithm.datasets.all():
            owners[dataset.pk].append(algorithm.pk)
    imported: Imported = defaultdict(dict)
    for (dataset_id, user_id), rounds in lists_by_file(owners.keys(), user_ids).items():
        for algorithm_id in owners[dataset_id]:
            earlier = imported[algorithm_id, user_id]
            # A later file replaces no list, and adds rounds only for somebody who still lacks some.
            if not earlier or not is_complete(blueprint, earlier):
                imported[algorithm_id, user_id] = rounds | earlier
    return imported


def lists_by_file(
    dataset_ids: Iterable[int], user_ids: Iterable[str]
) -> dict[tuple[int, str], Rounds]:
    """By dataset id and user id, the oldest file first."""
    users = list({EVERYONE, *user_ids})
    stored = RankedList.objects.filter(dataset__in=list(dataset_ids), user_id__in=users)
    columns = stored.values_list("dataset", "user_id", "round", *CONTENT_COLUMNS)
    by_file: dict[tuple[int, str], Rounds] = defaultdict(dict)
    for dataset_id, user_id, number, *content in columns.order_by("dataset"):
        by_file[dataset_id, user_id][number] = Content(*content)
    return by_file


def list_in_round(blueprint: Blueprint, rounds: Rounds, round_number: int) -> Content:
    """Where a file has one long list instead of rounds, each round takes its next part.

    A later session goes on through the file's rounds, as long as it has more.
    """
    study = blueprint.study
    over_all_sessions = (study.frozen.session - 1) * study.rounds + round_number
    if over_all_sessions in rounds:
        round_number = over_all_sessions
    if rounds.keys() == {1}:
        whole = rounds[1]
        start = (round_number - 1) * blueprint.list_length
    elif round_number in rounds:
        whole = rounds[round_number]
        start = 0
    else:
        return Content()
    if not blueprint.shows_rows:  # then an item's repeats must not take up places
        whole = whole.without_rows()
    return whole.part(range(start, start + blueprint.list_length))


def is_complete(blueprint: Blueprint, rounds: Rounds) -> bool:
    numbers = range(1, blueprint.study.rounds + 1)
    lists = (list_in_round(blueprint, rounds, number) for number in numbers)
    return all(len(content.items) == blueprint.list_length for content in lists)


def imported_list(
    blueprint: Blueprint, imported: Imported, algorithm: Algorithm, user_id: str, round_number: int
) -> Content:
    """The person's own list, or else everyone's. It may be short, or empty."""
    rounds = imported.get((algorithm.pk, user_id)) or imported.get((algorithm.pk, EVERYONE), {})
    return list_in_round(blueprint, rounds, round_number)
