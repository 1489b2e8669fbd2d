"""Lists as a simulated person sees them: enough to tell an item that comes again."""

from surveys.design.blueprint import Blueprint
from surveys.design.shown_lists import Card, ShownList
from surveys.models import Exposure


def outline_of(blueprint: Blueprint, exposure: Exposure, index: int) -> ShownList:
    """The names in `show` stand in for what they would add to a card."""
    presentation = blueprint.presentation(exposure.condition)
    explanations = exposure.explanations or [""] * len(exposure.items)
    cards = [
        Card("", key=key, explanation=explanation, badges=presentation.show)
        for key, explanation in zip(exposure.items, explanations, strict=True)
    ]
    return ShownList(
        "",
        exposure.context,
        cards,
        index,
        layout=presentation.layout,
        is_explained=presentation.explanations,
        choose=presentation.choose,
        instructions=presentation.instructions,
    )
