"""Finds the list that an algorithm has for a person, and turns stored lists into what a
page shows.
"""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from blindtaste.core.storage.batches import in_batches
from surveys import queries
from surveys.assignment import Plan
from surveys.blueprint import Blueprint
from surveys.models import Algorithm, Exposure, Item, Participation, RankedList
from surveys.questions.base import Card, ShownList

MOST_CARDS_KEPT = 5000


@dataclass
class Content:
    items: list[str] = field(default_factory=list)
    explanations: list[str] = field(default_factory=list)
    context: str = ""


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


def anchor_list(
    blueprint: Blueprint,
    algorithm: Algorithm,
    person: Participation,
    number: int,
    picked: Collection[str] = (),
) -> list[str]:
    wanted = blueprint.list_length * blueprint.study.rounds + len(picked)
    if algorithm.source == Algorithm.Source.POPULAR:
        ranking = algorithm.ranking
    else:
        rng = random.Random(f"{blueprint.study.seed}/{person.pseudonym}/{algorithm.code}")
        ranking = rng.sample(blueprint.item_keys, min(wanted, len(blueprint.item_keys)))
    fresh = [key for key in ranking[:wanted] if key not in picked]
    return fresh[(number - 1) * blueprint.list_length : number * blueprint.list_length]


def exposures_for(
    blueprint: Blueprint, person: Participation, plans: Sequence[Plan], found: Imported
) -> list[Exposure]:
    exposures = []
    screens = [(number, screen) for number, plan in enumerate(plans, 1) for screen in plan]
    for position, (number, screen) in enumerate(screens, 1):
        contents = [
            imported_list(blueprint, found, arm, person.user_id, number) for arm in blueprint.arms
        ]
        for side, arm in enumerate(screen):
            algorithm, content = blueprint.arms[arm], contents[arm]
            if algorithm.source in {Algorithm.Source.RANDOM, Algorithm.Source.POPULAR}:
                # An anchor borrows the others' context, or the missing heading would give it away.
                context = next((other.context for other in contents if other.context), "")
                content = Content(
                    anchor_list(blueprint, algorithm, person, number), context=context
                )
            exposures.append(
                Exposure(
                    participation=person,
                    algorithm=algorithm,
                    position=position,
                    side=side,
                    round=number,
                    **vars(content),
                )
            )
    mark_shared(exposures)
    return exposures


def mark_shared(exposures: Sequence[Exposure]) -> None:
    arms = defaultdict(set)
    for exposure in exposures:
        arms[tuple(exposure.items), tuple(exposure.explanations)].add(exposure.algorithm_id)
    for exposure in exposures:
        exposure.shared = (
            bool(exposure.items)
            and len(arms[tuple(exposure.items), tuple(exposure.explanations)]) > 1
        )


def items_by_key(blueprint: Blueprint, keys: Iterable[str]) -> dict[str, Item]:
    sources = blueprint.item_sources
    items = [
        item
        for batch in in_batches(set(keys))
        for item in Item.objects.filter(dataset__in=sources, key__in=batch)
    ]
    return {
        item.key: item for item in sorted(items, key=lambda item: -sources.index(item.dataset_id))
    }


def card(item: Item) -> Card:
    return Card(item.title, item.subtitle, item.categories, item.description, item.image)


def cards_by_key(blueprint: Blueprint, keys: set[str]) -> dict[str, Card]:
    """The first few thousand are kept: a small share of the items makes up most lists."""
    cards = {key: blueprint.cards[key] for key in keys if key in blueprint.cards}
    cards |= {key: card(item) for key, item in items_by_key(blueprint, keys - cards.keys()).items()}
    if len(blueprint.cards) < MOST_CARDS_KEPT:
        blueprint.cards |= cards
    return cards


def list_label(blueprint: Blueprint, position: int, side: int, among_all: bool) -> str:
    if not blueprint.study.paired:
        return _("List %(name)s") % {"name": position} if blueprint.screens > 1 else _("Your list")
    return _("List %(name)s") % {
        "name": (str(position) if among_all and blueprint.screens > 1 else "") + "AB"[side]
    }


def shown_lists(blueprint: Blueprint, person: Participation, position: int) -> list[ShownList]:
    """The lists at one position; at position 0, all of the person's lists."""
    rows = queries.lists_at(person, position)
    cards = cards_by_key(blueprint, {key for row in rows for key in row[2]})
    return [
        ShownList(
            list_label(blueprint, at, side, among_all=not position),
            context,
            [
                replace(cards[key], explanation=explanations[rank]) if explanations else cards[key]
                for rank, key in enumerate(keys)
            ],
            side if position else (at - 1) * (1 + blueprint.study.paired) + side,
        )
        for at, side, keys, explanations, context in rows
    ]
