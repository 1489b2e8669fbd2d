"""Fills a person's plan with their lists."""

from collections import defaultdict
from collections.abc import Sequence

from surveys.arms.imported import Imported
from surveys.arms.sources import list_for
from surveys.design.assignment import Plan
from surveys.design.blueprint import Blueprint
from surveys.models import Exposure, Participation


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


def mark_shared(exposures: Sequence[Exposure]) -> None:
    """Marks the lists that more than one arm gave this person."""
    alike = defaultdict(list)
    for exposure in exposures:
        alike[tuple(exposure.items), tuple(exposure.explanations)].append(exposure)
    for same_list in alike.values():
        arms = {exposure.condition_id for exposure in same_list}
        for exposure in same_list:
            exposure.shared = bool(exposure.items) and len(arms) > 1
