"""The built-in arms, random and most popular, against which real algorithms can be placed."""

import random
from collections.abc import Collection

from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, Condition, Participation


def anchor_list(
    blueprint: Blueprint,
    condition: Condition,
    person: Participation,
    number: int,
    picked: Collection[str] = (),
) -> list[str]:
    wanted = blueprint.list_length * blueprint.study.rounds + len(picked)
    if condition.algorithm.source == Algorithm.Source.POPULAR:
        ranking = condition.algorithm.ranking
    else:
        rng = random.Random(f"{blueprint.study.seed}/{person.pseudonym}/{condition.code}")
        ranking = rng.sample(blueprint.item_keys, min(wanted, len(blueprint.item_keys)))
    fresh = [key for key in ranking[:wanted] if key not in picked]
    return fresh[(number - 1) * blueprint.list_length : number * blueprint.list_length]
