"""One record for each offline measure: its key, its label, its direction, and how to compute it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from analysis.metrics import accuracy, content, exposure, prediction
from analysis.metrics.arithmetic import Figure
from analysis.metrics.evidence import Need, Run
from blindtaste.core.i18n.translation import gettext_noop
from surveys.directions import HIGHER, LOWER


@dataclass(frozen=True)
class Measure:
    key: str  # in exports and stored results, so it never changes
    label: str  # in English; translated where it is shown
    better: str | None  # HIGHER or LOWER; None if neither way is


@dataclass(frozen=True)
class PerList(Measure):
    """Has a value for each list. These are averaged over people, with an interval."""

    compute: Callable[[Run], np.ndarray]
    needs: Need
    counts_unserved: bool = False  # in an algorithm's mean, a user with no list has an empty one


@dataclass(frozen=True)
class Pooled(Measure):
    """Has one figure for each algorithm, with no interval."""

    compute: Callable[[Run], Figure]
    needs: Need


# In the order of a report's rows. Abbreviations are the same in every language.
MEASURES: list[PerList | Pooled] = [
    PerList(
        key="ndcg",
        label="nDCG",
        better=HIGHER,
        compute=accuracy.ndcg,
        needs=Need.HOLDOUT,
        counts_unserved=True,
    ),
    PerList(
        key="precision",
        label=gettext_noop("Precision"),
        better=HIGHER,
        compute=accuracy.precision,
        needs=Need.HOLDOUT,
        counts_unserved=True,
    ),
    PerList(
        key="recall",
        label=gettext_noop("Recall"),
        better=HIGHER,
        compute=accuracy.recall,
        needs=Need.HOLDOUT,
        counts_unserved=True,
    ),
    PerList(
        key="f1",
        label="F1",
        better=HIGHER,
        compute=accuracy.f1,
        needs=Need.HOLDOUT,
        counts_unserved=True,
    ),
    PerList(
        key="hit_rate",
        label=gettext_noop("Hit rate"),
        better=HIGHER,
        compute=accuracy.hit_rate,
        needs=Need.HOLDOUT,
        counts_unserved=True,
    ),
    PerList(
        key="map",
        label="MAP",
        better=HIGHER,
        compute=accuracy.average_precision,
        needs=Need.HOLDOUT,
        counts_unserved=True,
    ),
    PerList(
        key="mrr",
        label="MRR",
        better=HIGHER,
        compute=accuracy.reciprocal_rank,
        needs=Need.HOLDOUT,
        counts_unserved=True,
    ),
    PerList(
        key="r_score",
        label=gettext_noop("R-score"),
        better=HIGHER,
        compute=accuracy.r_score,
        needs=Need.RATINGS,
        counts_unserved=True,
    ),
    PerList(
        key="ndpm",
        label="NDPM",
        better=LOWER,
        compute=accuracy.ndpm,
        needs=Need.RATINGS,
    ),
    Pooled(
        key="rmse",
        label="RMSE",
        better=LOWER,
        compute=prediction.rmse,
        needs=Need.ERRORS,
    ),
    Pooled(
        key="mae",
        label="MAE",
        better=LOWER,
        compute=prediction.mae,
        needs=Need.ERRORS,
    ),
    Pooled(
        key="nrmse",
        label=gettext_noop("Normalised RMSE"),
        better=LOWER,
        compute=prediction.nrmse,
        needs=Need.ERRORS,
    ),
    Pooled(
        key="nmae",
        label=gettext_noop("Normalised MAE"),
        better=LOWER,
        compute=prediction.nmae,
        needs=Need.ERRORS,
    ),
    Pooled(
        key="auc",
        label="AUC",
        better=HIGHER,
        compute=prediction.auc,
        needs=Need.ERRORS,
    ),
    Pooled(
        key="prediction_coverage",
        label=gettext_noop("Share of ratings predicted"),
        better=HIGHER,
        compute=prediction.prediction_coverage,
        needs=Need.PREDICTIONS,
    ),
    PerList(
        key="diversity",
        label=gettext_noop("Intra-list diversity"),
        better=HIGHER,
        compute=content.diversity,
        needs=Need.CATEGORIES,
    ),
    PerList(
        key="category_coverage",
        label=gettext_noop("Category coverage"),
        better=HIGHER,
        compute=content.category_coverage,
        needs=Need.CATEGORIES,
    ),
    PerList(
        key="novelty",
        label=gettext_noop("Item novelty (bits)"),
        better=HIGHER,
        compute=content.novelty,
        needs=Need.HISTORY,
    ),
    PerList(
        key="popularity",
        label=gettext_noop("Item popularity"),
        better=None,
        compute=content.popularity,
        needs=Need.HISTORY,
    ),
    PerList(
        key="long_tail",
        label=gettext_noop("Long-tail share"),
        better=HIGHER,
        compute=content.long_tail,
        needs=Need.HISTORY,
    ),
    PerList(
        key="unexpectedness",
        label=gettext_noop("Unexpectedness"),
        better=HIGHER,
        compute=content.unexpectedness,
        needs=Need.HISTORY | Need.CATEGORIES,
    ),
    PerList(
        key="serendipity",
        label=gettext_noop("Unexpected hits"),
        better=HIGHER,
        compute=content.serendipity,
        needs=Need.HISTORY | Need.CATEGORIES | Need.HOLDOUT,
    ),
    Pooled(
        key="catalogue_coverage",
        label=gettext_noop("Catalogue coverage"),
        better=HIGHER,
        compute=exposure.catalogue_coverage,
        needs=Need.ALL_ITEMS,
    ),
    Pooled(
        key="gini",
        label=gettext_noop("Gini of exposure"),
        better=LOWER,
        compute=exposure.gini,
        needs=Need.ALL_ITEMS,
    ),
    Pooled(
        key="entropy",
        label=gettext_noop("Entropy of exposure"),
        better=HIGHER,
        compute=exposure.entropy,
        needs=Need.ALL_ITEMS,
    ),
    Pooled(
        key="user_coverage",
        label=gettext_noop("User coverage"),
        better=HIGHER,
        compute=exposure.user_coverage,
        needs=Need.ALL_USERS,
    ),
    Pooled(
        key="cold_item_coverage",
        label=gettext_noop("Coverage of cold items"),
        better=HIGHER,
        compute=exposure.cold_item_coverage,
        needs=Need.HISTORY,
    ),
    Pooled(
        key="cold_user_coverage",
        label=gettext_noop("Coverage of cold users"),
        better=HIGHER,
        compute=exposure.cold_user_coverage,
        needs=Need.HISTORY,
    ),
]
