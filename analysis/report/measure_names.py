"""What the measures are called in a report. Exports keep their plain keys."""

from django.utils.translation import gettext_lazy as _

from analysis import measures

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


def measure_name(measure: str, kind: str) -> str:
    if kind == measures.RANK:
        return _("%(question)s: mean rank (1 is best)") % {"question": measure}
    if kind in {measures.SHARE, measures.MEAN}:
        return measure
    question, _colon, key = measure.rpartition(": ")
    return str(NAMES.get(key, key)) + (f" ({question})" if question else "")
