"""What a simulated person does, as against what they say: picking, choosing, opening, playing.

A `level` is what they feel about a list, in standard deviations.
"""

import math
import random
from collections.abc import Sequence
from functools import lru_cache

from surveys.arms.similar import Picks
from surveys.design.blueprint import Blueprint
from surveys.design.catalogue import Catalogue
from surveys.design.presentation import Limits
from surveys.design.shown_lists import Card
from surveys.models.answers import Act, Action

WELL_KNOWN_ITEMS = 200  # favourites come from so many at the top of the catalogue
FAVOURITES_RATINGS = [4, 5]
# Medians in seconds. The logarithms are normal.
SECONDS_TO_PICK_ONE = 6
SECONDS_TO_CHOOSE_FROM_ONE = 6  # it grows with the root of the number of cards
SECONDS_TO_READ_A_PAGE = 15
SECONDS_OF_A_VISIT = 120
SECONDS_OF_AN_ACT = {Act.OPENED: 20, Act.PLAYED: 15, Act.FOLLOWED: 0}
LOG_SECONDS_SD = 0.5


def seconds_around(median: float, rng: random.Random) -> float:
    return round(median * rng.lognormvariate(0, LOG_SECONDS_SD), 1)


def appeal(level: float, rank: int) -> float:
    """The odds that someone does something with an item."""
    return math.exp(level) / rank


def happens(odds: float, rng: random.Random) -> bool:
    return rng.random() < odds / (1 + odds)


def favourites(blueprint: Blueprint, rng: random.Random) -> Picks:
    if not blueprint.preferences:
        return {}
    known = well_known(blueprint)
    keys = rng.sample(known, min(blueprint.preferences, len(known)))
    rates = blueprint.study.rate_preferences
    return {key: rng.choice(FAVOURITES_RATINGS) if rates else None for key in keys}


def chosen_ranks(
    lengths: Sequence[int], levels: Sequence[float], limits: Limits, rng: random.Random
) -> list[list[int]]:
    """For each list on the page. The limits hold for all of them together."""
    odds = {
        (side, rank): appeal(levels[side], rank)
        for side, length in enumerate(lengths)
        for rank in range(1, length + 1)
    }
    free_choices = range(min(limits.most, len(odds)) - limits.least)
    count = limits.least + sum(happens(max(odds.values()), rng) for _choice in free_choices)
    # A race of exponential times draws without replacement, in proportion to the odds.
    chosen = sorted(odds, key=lambda card: rng.expovariate(odds[card]))[:count]
    return [sorted(rank for own, rank in chosen if own == side) for side in range(len(lengths))]


def acts_on(card: Card) -> list[Act]:
    offered = {
        Act.OPENED: card.has_text or card.folds,
        Act.PLAYED: card.audio or card.video,
        Act.FOLLOWED: card.link,
    }
    return [act for act, is_offered in offered.items() if is_offered]


def actions_on(cards: Sequence[Card], side: int, level: float, rng: random.Random) -> list[Action]:
    actions = []
    for rank, card in enumerate(cards, 1):
        for act in acts_on(card):
            if happens(appeal(level, rank), rng):
                is_timed = act != Act.OPENED or card.has_text  # the script times no unfolding
                seconds = seconds_around(SECONDS_OF_AN_ACT[act], rng) if is_timed else 0
                actions.append(
                    Action(side=side, rank=rank, act=act.value, times=1, seconds=seconds)
                )
    return actions


@lru_cache(maxsize=1)
def well_known(blueprint: Blueprint) -> list[str]:
    return Catalogue(blueprint).first(max(WELL_KNOWN_ITEMS, blueprint.preferences))
