"""The built-in arms, random and most popular, against which real algorithms can be placed."""

import random
from collections.abc import Collection, Iterable

from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue
from surveys.models import Algorithm, Condition, Participation


def anchor_list(
    blueprint: Blueprint,
    condition: Condition,
    person: Participation,
    round_number: int,
    picked: Collection[str] = (),
) -> list[str]:
    """Each round takes the next part of one long ranking, which leaves out the picked items."""
    length = blueprint.list_length
    wanted = length * blueprint.study.rounds + len(picked)
    if condition.algorithm.source == Algorithm.Source.POPULAR:
        ranking = condition.algorithm.ranking[:wanted]
    else:
        rng = random.Random(f"{blueprint.study.seed}/{person.pseudonym}/{condition.code}")
        ranking = Catalogue(blueprint).sample(rng, wanted)
    unpicked = [key for key in ranking if key not in picked]
    start = (round_number - 1) * length
    return unpicked[start : start + length]


def borrowed_context(contexts: Iterable[str]) -> str:
    """An anchor takes the other lists' context, or the missing heading would give it away."""
    return next((context for context in contexts if context), "")
