"""A simulated person's lists, where no file has them. No live recommender is called."""

from collections.abc import Callable, Sequence

from surveys.arms.content import Content
from surveys.arms.similar import similar_list
from surveys.arms.stand_ins import stand_in
from surveys.design.blueprint import Blueprint
from surveys.design.shown_lists import Card
from surveys.models import Algorithm, Exposure
from surveys.rehearsal.respondent import Respondent
from surveys.taking import cards
from surveys.taking.exposures import is_short


def complete_list(respondent: Respondent, exposure: Exposure) -> None:
    blueprint = respondent.blueprint
    condition = exposure.condition
    presentation = blueprint.presentation(condition)
    algorithm = condition.algorithm
    if algorithm.source == Algorithm.Source.SIMILAR:
        items = similar_list(blueprint, algorithm, respondent.favourites, exposure.round)
        Content(items, context=exposure.context).put_into(exposure, presentation)
    if is_short(blueprint, exposure) and not condition.algorithm.is_outside:
        content = stand_in(blueprint, respondent.rng, presentation.list_length, exposure.context)
        content.put_into(exposure, presentation)


def shown_cards(
    blueprint: Blueprint, exposures: Sequence[Exposure]
) -> Callable[[Exposure], list[Card]]:
    """Gives the cards of any of these lists. They are all looked up at once."""
    keys = {key for exposure in exposures for key in exposure.items}
    shows = {presentation.show for presentation in blueprint.presentations.values()}
    by_show = {show: cards.cards_by_key(blueprint, keys, show) for show in shows}
    own_item = Card("")  # it has nothing to open or play

    def cards_of(exposure: Exposure) -> list[Card]:
        by_key = by_show[blueprint.presentation(exposure.condition).show]
        return [by_key.get(key, own_item) for key in exposure.items]

    return cards_of
