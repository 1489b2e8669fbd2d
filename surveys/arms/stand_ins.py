"""Lists for previews and rehearsals, where the real ones are not there yet."""

import random

from django.utils.translation import gettext as _

from surveys.arms.content import Content
from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue
from surveys.models.answers import OwnItem


def stand_in(blueprint: Blueprint, rng: random.Random, length: int, context: str = "") -> Content:
    """Random items; with no catalogue, numbered ones of the recommender's own."""
    if keys := Catalogue(blueprint).sample(rng, length):
        return Content(
            keys if len(keys) == length else rng.choices(keys, k=length), context=context
        )
    own_items = {
        f"simulated-{rank}": OwnItem(title=_("Item %(number)s") % {"number": rank})
        for rank in range(1, length + 1)
    }
    return Content(list(own_items), context=context, own_items=own_items)
