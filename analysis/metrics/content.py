"""What each list is like, going by the items' categories and the users' history.

Only the top k items count (default 10). The distance between two items is the Jaccard distance of
their categories; an item without categories has none, and is left out of means of distances. Each
measure gives a value per list.
"""

from itertools import combinations

import numpy as np

from analysis.metrics.arithmetic import ratio
from analysis.metrics.categories import EMPTY_SET
from analysis.metrics.evidence import Run


def diversity(run: Run) -> np.ndarray:
    """Intra-list diversity. NaN for a list in which fewer than two items have categories.

        mean over the list's pairs of items of their distance

    Source: Smyth and McClave (2001).
    """
    sets = run.category_sets
    total = np.zeros(len(run.lists))
    longest = run.lists.lengths.max()
    for place, later_place in combinations(range(longest), 2):
        distances = run.evidence.categories.distance(sets[:, place], sets[:, later_place])
        total += np.nan_to_num(distances)
    described = (sets != EMPTY_SET).sum(axis=1)
    pairs = described * (described - 1) / 2
    return ratio(total, pairs)


def category_coverage(run: Run) -> np.ndarray:
    """How much of the catalogue's breadth the list has.

        categories in the list / categories in the catalogue

    Source: the subtopic recall of Zhai, Cohen and Lafferty (2003), with categories as subtopics.
    """
    categories = run.evidence.categories
    return categories.count_in_rows(run.category_sets) / categories.category_count


def novelty(run: Run) -> np.ndarray:
    """The items' self-information, in bits.

        mean over the list of -log2(users who had the item / users with a history)

    An item that nobody had counts as if one person had, or its novelty would be infinite.
    Source: Zhou et al. (2010).
    """
    history = run.evidence.history
    shares = np.maximum(history.rows_per_item, 1) / history.user_count
    bits = -np.log2(shares)
    return run.lists.mean(bits[run.lists.items])


def popularity(run: Run) -> np.ndarray:
    """How well known the items are.

        mean over the list of (users who had the item / users with a history)

    It is the usual check for popularity bias, and has no one source.
    """
    history = run.evidence.history
    shares = history.rows_per_item / history.user_count
    return run.lists.mean(shares[run.lists.items])


def long_tail(run: Run) -> np.ndarray:
    """The share of the list that comes from the long tail.

        listed items outside the head / listed items

    The head is the most popular items, ties included, that make up 80% of the history.
    After Abdollahpouri, Burke and Mobasher (2017), but with the whole tail.
    """
    in_long_tail = run.evidence.history.in_long_tail.astype(float)
    return run.lists.mean(in_long_tail[run.lists.items])


def unexpectedness(run: Run) -> np.ndarray:
    """How unlike the user's history the list is. NaN if no item of that history has categories.

        mean over the list of the item's mean distance from the items in the user's history

    Source: the expected profile distance of Vargas and Castells (2011), without their weights for
    rank and relevance.
    """
    return run.lists.mean(run.distances_from_history)


def serendipity(run: Run) -> np.ndarray:
    """Unexpected hits. NaN where the user has no relevant item.

        as unexpectedness, with the items that are not relevant counting 0

    Default: an item is relevant at a holdout rating of 4 or more.
    Source: the expected profile distance of Vargas and Castells (2011), with a relevance of 0 or 1
    and no weight for rank.
    """
    distances_of_hits = run.distances_from_history * run.is_hit
    return run.where_judged(run.lists.mean(distances_of_hits))
