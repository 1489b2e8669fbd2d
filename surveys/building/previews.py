"""Previews: participations that count nowhere, in which researchers try their own study."""

import random

import pandas as pd

from blindtaste.core.errors import Refusal
from surveys.arms import gaps
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, Kind, Participation, RankedList
from surveys.models.schemas import ListDetails

MOST_CANDIDATES = 200


def has_personal_lists(algorithm: Algorithm) -> bool:
    return any(ListDetails.of(dataset).personal for dataset in algorithm.datasets.all())


def stand_in(blueprint: Blueprint) -> Participation:
    """A preview, not yet saved, with the id of somebody who has all their lists."""
    study = blueprint.study
    user_ids = [""]  # no id: the lists that are the same for everyone
    attributes = {}
    personal = [algorithm for algorithm in blueprint.algorithms if has_personal_lists(algorithm)]
    if personal:
        algorithm = random.choice(personal)
        lists = RankedList.objects.filter(dataset__algorithms=algorithm)
        user_ids = list(lists.values_list("user_id", flat=True)[:MOST_CANDIDATES]) or user_ids
        if study.arm_column:
            attributes[study.arm_column] = algorithm.name

    candidates = pd.DataFrame({"user_id": user_ids}).assign(**attributes)
    candidates = candidates.sample(frac=1)  # shuffled
    lacking = gaps.people_lacking_lists(blueprint, candidates)
    for user_id in candidates["user_id"]:
        if user_id not in lacking:
            return Participation(
                study=study, kind=Kind.PREVIEW, user_id=user_id, attributes=attributes
            )
    first_reason = next(iter(lacking.values()))
    raise Refusal(first_reason)
