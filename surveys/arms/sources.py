"""Asks an arm's source for the list that it has when a person is assigned."""

from surveys.arms.anchors import anchor_list, borrowed_context
from surveys.arms.content import Content
from surveys.arms.imported import Imported, imported_list
from surveys.design.blueprint import Blueprint
from surveys.models import Condition, Participation


def list_for(
    blueprint: Blueprint,
    imported: Imported,
    condition: Condition,
    person: Participation,
    round_number: int,
) -> Content:
    """It is empty where the source waits for the person's picks: a live one, or a table."""

    def from_files(arm: Condition) -> Content:
        return imported_list(blueprint, imported, arm.algorithm, person.user_id, round_number)

    if not condition.algorithm.is_made_here:
        return from_files(condition)
    items = []
    if condition.algorithm.is_anchor:
        items = anchor_list(blueprint, condition, person, round_number)
    context = borrowed_context(from_files(arm).context for arm in blueprint.conditions_by_code)
    return Content(items, context=context)
