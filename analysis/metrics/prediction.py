"""How close an algorithm's predicted ratings come to those in the holdout.

An error is a predicted rating minus the true one. Errors are pooled over all predicted ratings, so
a user who rated more counts for more.
"""

import numpy as np
import pandas as pd

from analysis.metrics.arithmetic import Figure, ratio
from analysis.metrics.evidence import Run


def prediction_coverage(run: Run) -> Figure:
    """How much of the holdout the other measures here rest on.

        predicted ratings / ratings in the holdout

    Source: Herlocker, Konstan, Terveen and Riedl (2004).
    """
    held_out = len(run.evidence.holdout.ratings)
    return Figure(len(run.predicted.rows) / held_out, held_out)


def rmse(run: Run) -> Figure:
    """Root mean squared error.

        sqrt(mean of error^2)

    Source: Shani and Gunawardana (2011).
    """
    errors = run.predicted.errors
    return Figure(np.sqrt(np.mean(errors**2)), len(errors))


def mae(run: Run) -> Figure:
    """Mean absolute error.

        mean of |error|

    Source: Shani and Gunawardana (2011).
    """
    errors = run.predicted.errors
    return Figure(np.abs(errors).mean(), len(errors))


def nrmse(run: Run) -> Figure:
    """Normalised RMSE, for comparing across rating scales.

        RMSE / (the holdout's highest rating - its lowest)

    Source: Shani and Gunawardana (2011).
    """
    return over_rating_range(rmse(run), run)


def nmae(run: Run) -> Figure:
    """Normalised MAE, for comparing across rating scales.

        MAE / (the holdout's highest rating - its lowest)

    Source: Goldberg, Roeder, Gupta and Perkins (2001).
    """
    return over_rating_range(mae(run), run)


def over_rating_range(error: Figure, run: Run) -> Figure:
    rating_range = np.ptp(run.evidence.holdout.ratings)
    if rating_range == 0:
        return Figure(np.nan, error.n)
    return Figure(error.value / rating_range, error.n)


def auc(run: Run) -> Figure:
    """The chance that a relevant holdout item is predicted above one that is not; a tie is half.

        (sum of the relevant items' ranks - P * (P + 1) / 2) / (P * N)

    Here a user has P relevant items and N others, ranked from the lowest prediction up. The figure
    is the mean over the users who have both kinds.
    Default: an item is relevant at a rating of 4 or more.
    Source: Hanley and McNeil (1982), by way of the Mann-Whitney statistic.
    """
    holdout = run.evidence.holdout
    users = holdout.users[run.predicted.rows]
    is_relevant = holdout.relevant[run.predicted.rows]
    ranks = pd.Series(run.predicted.ratings).groupby(users).rank().to_numpy()
    positives = np.bincount(users, weights=is_relevant)
    negatives = np.bincount(users, weights=~is_relevant)
    rank_sums = np.bincount(users, weights=ranks * is_relevant)
    pairs_in_order = rank_sums - positives * (positives + 1) / 2
    per_user = pd.Series(ratio(pairs_in_order, positives * negatives))
    return Figure(per_user.mean(), int(per_user.count()))
