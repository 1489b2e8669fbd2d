"""Fills a person's plan with their lists."""

from collections import defaultdict
from collections.abc import Sequence

from surveys.arms.anchors import anchor_list
from surveys.arms.content import Content
from surveys.arms.imported import Imported, imported_list
from surveys.design.assignment import Plan
from surveys.design.blueprint import Blueprint
from surveys.models import Exposure, Participation


def exposures_for(
    blueprint: Blueprint, person: Participation, plans: Sequence[Plan], found: Imported
) -> list[Exposure]:
    exposures = []
    screens = [(number, screen) for number, plan in enumerate(plans, 1) for screen in plan]
    for position, (number, screen) in enumerate(screens, 1):
        contents = [
            imported_list(blueprint, found, arm.algorithm, person.user_id, number)
            for arm in blueprint.arms
        ]
        for side, arm in enumerate(screen):
            condition = blueprint.arms[arm]
            content = contents[arm]
            if condition.algorithm.is_anchor:
                # An anchor borrows the others' context, or the missing heading would give it away.
                context = next((other.context for other in contents if other.context), "")
                content = Content(
                    anchor_list(blueprint, condition, person, number), context=context
                )
            exposures.append(
                Exposure(
                    participation=person,
                    condition=condition,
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
        arms[tuple(exposure.items), tuple(exposure.explanations)].add(exposure.condition_id)
    for exposure in exposures:
        exposure.shared = (
            bool(exposure.items)
            and len(arms[tuple(exposure.items), tuple(exposure.explanations)]) > 1
        )
