"""Algorithms whose imported lists are the same for everyone.

An A/A test is meant to be so. More often, one file or one sheet was taken twice.
"""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from blindtaste.core.errors import some
from surveys.arms.content import Content
from surveys.arms.imported import EVERYONE, imported_list, imported_lists
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, RankedList
from surveys.models.schemas import ListDetails
from surveys.models.settings.design import MOST_ALGORITHMS

LISTS_PER_BATCH = 200  # few, since most pairs of algorithms differ in the first


def warnings(blueprint: Blueprint) -> list[str]:
    """It reads every list of algorithms that are the same, so no page may call it."""
    text = _(
        "These algorithms have the same lists for everyone: %(names)s. Unless this is an A/A "
        "test, check their files."
    )
    found = []
    for group in groups_of_equals(blueprint):
        if len(group) > 1:
            names = [algorithm.name for algorithm in group]
            found.append(text % {"names": some(names, MOST_ALGORITHMS)})
    return found


def groups_of_equals(blueprint: Blueprint) -> list[list[Algorithm]]:
    groups: list[list[Algorithm]] = []
    for algorithm in blueprint.with_source(Algorithm.Source.FILE):
        if not algorithm.datasets.all():
            continue
        for group in groups:
            if show_the_same(blueprint, group[0], algorithm):
                group.append(algorithm)
                break
        else:
            groups.append([algorithm])
    return groups


def show_the_same(blueprint: Blueprint, one: Algorithm, other: Algorithm) -> bool:
    """It stops at the first difference."""
    round_numbers = range(1, blueprint.study.rounds + 1)
    for user_ids in users_of([one, other]):
        imported = imported_lists(blueprint, user_ids, [one, other])
        for user_id in user_ids:
            for number in round_numbers:
                first = imported_list(blueprint, imported, one, user_id, number)
                second = imported_list(blueprint, imported, other, user_id, number)
                if not look_alike(first, second):
                    return False
    return True


def look_alike(first: Content, second: Content) -> bool:
    """The same items under other words are a study of those words."""
    if (first.items, first.context, first.rows) != (second.items, second.context, second.rows):
        return False
    is_explained = any(first.explanations) or any(second.explanations)
    return not is_explained or first.explanations == second.explanations


def users_of(algorithms: Sequence[Algorithm]) -> Iterator[set[str]]:
    """In batches, everyone who has a list from any of them."""
    datasets = [dataset for algorithm in algorithms for dataset in algorithm.datasets.all()]
    personal = [dataset for dataset in datasets if ListDetails.of(dataset).personal]
    if not personal:
        yield {EVERYONE}
    seen: set[str] = set()
    for dataset in personal:
        for user_ids in users_in_file(dataset.pk):
            if unseen := set(user_ids) - seen:
                yield unseen
                seen |= unseen


def users_in_file(dataset_id: int) -> Iterator[list[str]]:
    """A query for each batch: with one for all, PostgreSQL would read them all before the first."""
    lists = RankedList.objects.filter(dataset=dataset_id).order_by("user_id")
    user_ids = lists.values_list("user_id", flat=True)
    last = EVERYONE  # which sorts before any id
    while batch := list(user_ids.filter(user_id__gt=last)[:LISTS_PER_BATCH]):
        yield batch
        last = batch[-1]
