"""What the measures are called in a report. Exports keep their plain keys."""

from django.utils.translation import gettext_lazy as _

from analysis.engine import measures
from surveys.directions import HIGHER, LOWER

NAMES = {
    "novelty rate": _("Novelty: items that were new"),
    "serendipity rate": _("Serendipity: items that were new, liked and unexpected"),
    "liked rate": _("Items that were liked"),
    "unexpected rate": _("Items that were unexpected"),
    "unwanted rate": _("Items that should not be recommended"),
    "seconds per list": _("Seconds per list"),
    "latency": _("Recommender's latency in seconds"),
    "picks": _("Items picked"),
    "first pick": _("Position of the first pick"),
}

OFFLINE = {
    "ndcg": "nDCG",
    "precision": _("Precision"),
    "recall": _("Recall"),
    "f1": "F1",
    "hit_rate": _("Hit rate"),
    "map": "MAP",
    "mrr": "MRR",
    "r_score": _("R-score"),
    "ndpm": "NDPM",
    "rmse": "RMSE",
    "mae": "MAE",
    "nrmse": _("Normalised RMSE"),
    "nmae": _("Normalised MAE"),
    "auc": "AUC",
    "prediction_coverage": _("Share of ratings predicted"),
    "diversity": _("Intra-list diversity"),
    "category_coverage": _("Category coverage"),
    "novelty": _("Item novelty (bits)"),
    "popularity": _("Item popularity"),
    "long_tail": _("Long-tail share"),
    "unexpectedness": _("Unexpectedness"),
    "serendipity": _("Unexpected hits"),
    "catalogue_coverage": _("Catalogue coverage"),
    "gini": _("Gini of exposure"),
    "entropy": _("Entropy of exposure"),
    "user_coverage": _("User coverage"),
    "cold_item_coverage": _("Coverage of cold items"),
    "cold_user_coverage": _("Coverage of cold users"),
}
LOWER_IS_BETTER = {"ndpm", "rmse", "mae", "nrmse", "nmae", "gini", "latency", "first pick"}
NEITHER_IS_BETTER = {"popularity", "seconds per list"}


def direction_of(measure: str) -> str | None:
    key = measure.rpartition(": ")[2]
    if key in NEITHER_IS_BETTER:
        return None
    return LOWER if key in LOWER_IS_BETTER else HIGHER


def of_all_lists(measure: str) -> str:
    return _("%(measure)s of all lists") % {"measure": OFFLINE[measure]}


def of_lists_seen(measure: str) -> str:
    return _("%(measure)s of the lists seen") % {"measure": OFFLINE.get(measure, measure)}


def measure_name(measure: str, kind: str) -> str:
    if kind == measures.OFFLINE:
        return of_lists_seen(measure)
    if kind == measures.RANK:
        return _("%(question)s: mean rank (1 is best)") % {"question": measure}
    if kind in {measures.SHARE, measures.MEAN}:
        return measure
    question, _colon, key = measure.rpartition(": ")
    return str(NAMES.get(key, key)) + (f" ({question})" if question else "")
