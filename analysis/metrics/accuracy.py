"""How well each list finds what its user liked in the holdout.

Only the top k items count (default 10). An item is relevant at a rating of `relevant` or more
(default 4), or always if the holdout has no ratings. A hit is a relevant item in the list, and
ranks start at 1. Each measure gives a value per list, and NaN where the user has no relevant item.
"""

import numpy as np
import pandas as pd

from analysis.metrics.arithmetic import ratio
from analysis.metrics.evidence import Run


def ndcg(run: Run) -> np.ndarray:
    """Normalised discounted cumulative gain, with gains of 0 or 1.

        DCG = sum over hits of 1 / log2(rank + 1)
        nDCG = DCG / the DCG of a list that starts with min(relevant items, k) hits

    Source: Järvelin and Kekäläinen (2002), with the discount of trec_eval's `ndcg_cut`.
    """
    discounts = 1 / np.log2(run.ranks + 1)
    dcg = run.is_hit @ discounts
    ideal_dcg_by_hits = np.append(0, discounts.cumsum())
    possible_hits = np.minimum(run.relevant, run.options.k).astype(int)
    return run.where_judged(ratio(dcg, ideal_dcg_by_hits[possible_hits]))


def precision(run: Run) -> np.ndarray:
    """The share of the k places that hold a hit, even if the list is shorter.

        hits / k

    Source: trec_eval's `P`.
    """
    return run.where_judged(run.hits / run.options.k)


def recall(run: Run) -> np.ndarray:
    """The share of the user's relevant items that the list has.

        hits / relevant items

    Source: trec_eval's `recall`.
    """
    return run.where_judged(ratio(run.hits, run.relevant))


def f1(run: Run) -> np.ndarray:
    """The harmonic mean of the list's precision and recall, and 0 without a hit.

        2 * hits / (k + relevant items)

    Source: van Rijsbergen (1979), with equal weight on both.
    """
    return run.where_judged(2 * run.hits / (run.options.k + run.relevant))


def hit_rate(run: Run) -> np.ndarray:
    """Whether the list has any hit.

        1 if hits > 0, else 0

    Source: trec_eval's `success`.
    """
    return run.where_judged(run.hits > 0)


def average_precision(run: Run) -> np.ndarray:
    """Its mean over people is MAP. It divides by all relevant items, even if they are more than k.

        (sum over hits of the precision at that rank) / relevant items

    Source: trec_eval's `map_cut`.
    """
    summed_precision = (run.is_hit * run.hits_so_far) @ (1 / run.ranks)
    return run.where_judged(ratio(summed_precision, run.relevant))


def reciprocal_rank(run: Run) -> np.ndarray:
    """Its mean over people is MRR.

        1 / the rank of the first hit, and 0 without one

    Source: trec_eval's `recip_rank`.
    """
    first_hit_rank = run.is_hit.argmax(axis=1) + 1
    return run.where_judged(np.where(run.hits > 0, 1 / first_hit_rank, 0))


def r_score(run: Run) -> np.ndarray:
    """Half-life utility, as a share of the most that k of the user's holdout items could give.

        utility = sum over the list of max(rating - neutral, 0) / 2^((rank - 1) / (half_life - 1))

    An item that the user did not rate adds nothing.
    Defaults: `half_life` is 5, and `neutral` the middle of the holdout's range of ratings.
    Source: Breese, Heckerman and Kadie (1998). They sum over people before dividing; here each
    person has a share of their own.
    """
    holdout = run.evidence.holdout
    gains = np.where(run.is_held_out, holdout.gains[run.holdout_rows], 0)
    utility = gains @ holdout.decay(run.ranks - 1)
    return run.where_judged(ratio(utility, holdout.best_utility[run.lists.users]))


def ndpm(run: Run) -> np.ndarray:
    """Normalised distance-based performance measure: 0 for the user's order, 1 for its reverse.

        (contradicted + tied / 2) / pairs

    The pairs are those of holdout items that the user rated differently. The algorithm is taken to
    rank its list above all other items, and to tie those.
    Source: Yao (1995).
    """
    holdout = run.evidence.holdout
    preferences = holdout.preferences
    rated_higher = np.where(run.is_held_out, preferences.rated_higher[run.holdout_rows], 0)
    rated_lower = np.where(run.is_held_out, preferences.rated_lower[run.holdout_rows], 0)

    # First count as if each listed item were ranked above every other item of its user.
    contradicted = rated_higher.sum(axis=1)
    ordered = (rated_higher + rated_lower).sum(axis=1)

    # That counts a pair of two listed items from both ends, and as contradicted even when it is in
    # the right order. So compare each place with the earlier ones, and take the excess off.
    with_pairs = np.flatnonzero(run.is_held_out.sum(axis=1) > 1)
    rows = run.holdout_rows[with_pairs]
    ratings = np.where(run.is_held_out[with_pairs], holdout.ratings[rows], np.nan)
    for place in range(1, run.options.k):
        right_order = ratings[:, :place] > ratings[:, [place]]
        wrong_order = ratings[:, :place] < ratings[:, [place]]
        contradicted[with_pairs] -= right_order.sum(axis=1)
        ordered[with_pairs] -= (right_order | wrong_order).sum(axis=1)

    pairs = preferences.strict_pairs[run.lists.users]
    tied = pairs - ordered
    return run.where_judged(ratio(contradicted + tied / 2, pairs))


def curves(run: Run) -> pd.DataFrame:
    """The precision-recall and ROC curves: a row per list length, averaged over the judged lists.

        false positive rate = listed items that are not hits / catalogue items that are not relevant

    Source: Shani and Gunawardana (2011).
    """
    judged = run.is_judged
    if not judged.any():
        return pd.DataFrame()
    hits = run.hits_so_far[judged]
    misses = run.lists.filled[judged].cumsum(axis=1) - hits
    relevant = run.relevant[judged, None]
    irrelevant = np.maximum(run.coded.catalogue_size - relevant, 1)
    return pd.DataFrame(
        {
            "k": run.ranks,
            "precision": (hits / run.ranks).mean(axis=0),
            "recall": (hits / relevant).mean(axis=0),
            "false_positive_rate": (misses / irrelevant).mean(axis=0),
        }
    )
