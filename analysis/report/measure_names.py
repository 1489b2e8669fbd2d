"""What the measures are called in a report, and which way is better. Exports keep the keys."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from analysis.engine import measures
from analysis.metrics.measures import MEASURES
from analysis.metrics.observed import OBSERVED_MEASURES
from surveys.directions import HIGHER

# Labels by key, in the order of a report's rows.
OFFLINE = {measure.key: gettext_lazy(measure.label) for measure in MEASURES}
OBSERVED = {measure.key: gettext_lazy(measure.label) for measure in OBSERVED_MEASURES}
DIRECTIONS = {measure.key: measure.better for measure in [*MEASURES, *OBSERVED_MEASURES]}


def question_and_key(measure: str) -> tuple[str, str]:
    """A measure that comes from a question is named like "q7: picks". Others have no question."""
    question, _colon, key = measure.rpartition(": ")
    return question, key


def direction_of(measure: str) -> str | None:
    """None if neither way is better. For a measure with no record, higher is."""
    _question, key = question_and_key(measure)
    return DIRECTIONS.get(key, HIGHER)


def of_all_lists(measure: str) -> str:
    text = _("%(measure)s of all lists")
    return text % {"measure": OFFLINE[measure]}


def of_lists_seen(measure: str) -> str:
    text = _("%(measure)s of the lists seen")
    return text % {"measure": OFFLINE.get(measure, measure)}


def measure_name(measure: str, kind: str) -> str:
    if kind == measures.OFFLINE:
        return of_lists_seen(measure)
    if kind == measures.RANK:
        text = _("%(question)s: mean rank (1 is best)")
        return text % {"question": measure}
    if kind in {measures.SHARE, measures.MEAN}:
        return measure
    question, key = question_and_key(measure)
    label = str(OBSERVED.get(key, key))
    return f"{label} ({question})" if question else label
