"""A simulated person's lists, where no file has them. No live recommender is called."""

from collections.abc import Callable, Sequence

from django.utils.translation import gettext as _

from surveys.arms.content import Content
from surveys.arms.similar import similar_list
from surveys.design.blueprint import Blueprint
from surveys.design.shown_lists import Card
from surveys.models import Algorithm, Exposure
from surveys.models.answers import OwnItem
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
        content = stand_in(respondent, presentation.list_length, exposure.context)
        content.put_into(exposure, presentation)


def stand_in(respondent: Respondent, length: int, context: str) -> Content:
    """Random items; with no catalogue, numbered ones of the recommender's own."""
    if catalogue := respondent.blueprint.item_keys:
        return Content(respondent.rng.choices(catalogue, k=length), context=context)
    own_items = {
        f"simulated-{rank}": OwnItem(title=_("Item %(number)s") % {"number": rank})
        for rank in range(1, length + 1)
    }
    return Content(list(own_items), context=context, own_items=own_items)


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
