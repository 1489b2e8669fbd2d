"""Fills a person's plan with their lists."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial

from surveys.arms.anchors import anchor_list
from surveys.arms.content import Content
from surveys.arms.imported import Imported
from surveys.arms.similar import Picks, part_for_round, similar_ranking
from surveys.arms.sources import list_for
from surveys.design.assignment import Plan
from surveys.design.blueprint import Blueprint
from surveys.models import Algorithm, Exposure, Participation


def exposures_for(
    blueprint: Blueprint, person: Participation, plans: Sequence[Plan], imported: Imported
) -> list[Exposure]:
    """From a plan for each round. They are not saved yet."""
    exposures = []
    position = 0  # it counts on through the rounds
    for round_number, plan in enumerate(plans, 1):
        for screen in plan:
            position += 1
            for side, arm in enumerate(screen):
                condition = blueprint.conditions_by_code[arm]
                content = list_for(blueprint, imported, condition, person, round_number)
                exposure = Exposure(
                    participation=person,
                    condition=condition,
                    position=position,
                    side=side,
                    round=round_number,
                )
                content.put_into(exposure, blueprint.presentation(condition))
                exposures.append(exposure)
    mark_shared(exposures)
    return exposures


def stored_exposures(blueprint: Blueprint, person: Participation) -> list[Exposure]:
    """With the blueprint's conditions, which have their algorithms loaded."""
    exposures = list(person.exposures.all())
    for exposure in exposures:
        exposure.condition = blueprint.conditions_by_id[exposure.condition_id]
    return exposures


def exposures_after(blueprint: Blueprint, person: Participation, picks: Picks) -> list[Exposure]:
    """All of the person's, with the lists that depend on their picks. They are not saved yet."""
    exposures = stored_exposures(blueprint, person)
    ranking_of = cache(partial(similar_ranking, picks=picks))
    for exposure in exposures:
        condition = exposure.condition
        if condition.algorithm.source == Algorithm.Source.SIMILAR:
            items = part_for_round(blueprint, ranking_of(condition.algorithm), exposure.round)
        elif condition.algorithm.is_anchor:
            # A recommender leaves out what was just picked; an anchor that did not would stand out.
            items = anchor_list(blueprint, condition, person, exposure.round, picks)
            if len(items) < blueprint.list_length:
                continue
        else:
            continue
        content = Content(items, context=exposure.context)
        content.put_into(exposure, blueprint.presentation(condition))
    mark_shared(exposures)
    return exposures


def is_short(blueprint: Blueprint, exposure: Exposure) -> bool:
    is_from_file = exposure.condition.algorithm.source == Algorithm.Source.FILE
    if is_from_file and blueprint.has_rows:
        # Their length is checked before a person is invited. Here their repeats may have gone.
        return not exposure.items
    return len(exposure.items) < blueprint.presentation(exposure.condition).list_length


def mark_shared(exposures: Sequence[Exposure]) -> None:
    """Marks the lists that more than one arm gave this person."""
    alike = defaultdict(list)
    for exposure in exposures:
        shown = [exposure.items, exposure.explanations, exposure.rows, exposure.own_items]
        alike[repr(shown)].append(exposure)
    for same_list in alike.values():
        arms = {exposure.condition_id for exposure in same_list}
        for exposure in same_list:
            exposure.shared = bool(exposure.items) and len(arms) > 1
