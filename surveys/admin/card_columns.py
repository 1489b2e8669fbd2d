"""What the forms offer for `show`."""

from surveys.design.blueprint import Blueprint
from surveys.design.item_columns import CARD_PARTS, item_columns

ROLES_WITH_A_LABEL = ["subtitle", "year", "popularity"]


def further_columns(blueprint: Blueprint) -> list[str]:
    """The items' columns that a card can show with a label."""
    columns = item_columns(blueprint)
    details = columns.details
    with_role = [details.headers[role] for role in ROLES_WITH_A_LABEL if role in details.headers]
    return [name for name in [*details.further, *with_role] if not columns.part_of_card(name)]


def usual_parts(blueprint: Blueprint) -> list[str]:
    """Those that the cards have unasked, so that naming one matters only in a level."""
    present = {*item_columns(blueprint).details.headers, *blueprint.study.patterns}
    if blueprint.pictured:
        present.add("image")
    return [part for part in CARD_PARTS if part in present]
