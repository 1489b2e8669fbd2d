"""The lists that a product posted with a person's invitation."""

import random

from surveys.arms.content import Content
from surveys.arms.imported import Imported
from surveys.arms.stand_ins import stand_in
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, Kind, Participation, PostedLists


def keep(person: Participation, lists: dict[str, Content]) -> None:
    """`lists` is by the algorithm's name."""
    stored = {name: vars(content) for name, content in lists.items()}
    PostedLists.objects.create(participation=person, lists=stored)


def take(blueprint: Blueprint, person: Participation) -> Imported:
    """As if a file had them. They are no longer kept apart from the exposures made of them."""
    algorithms = blueprint.with_source(Algorithm.Source.API)
    if not algorithms:
        return {}
    if person.kind == Kind.PREVIEW:
        length = blueprint.list_length * blueprint.study.rounds
        rng = random.Random(person.token)
        lists = {algorithm.name: stand_in(blueprint, rng, length) for algorithm in algorithms}
    else:
        row = PostedLists.objects.filter(participation=person)
        lists = {name: Content(**fields) for name, fields in row.get().lists.items()}
        row.delete()
    return {
        (algorithm.pk, person.user_id): {1: lists[algorithm.name]}
        for algorithm in algorithms
        if algorithm.name in lists
    }
