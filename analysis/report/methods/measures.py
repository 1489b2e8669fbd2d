"""The constructs, their scales, and how they were scored."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.translation import gettext as _

from analysis.engine.persons import CHANGE
from analysis.engine.results import Results
from analysis.report.construct_names import name_of, names_of, place_name
from analysis.report.numbers import absent, number
from analysis.report.rows import PersonScale, Reliability, Row, rows_of


@dataclass(frozen=True, kw_only=True)
class Range(Row):
    """Of the answers to a question."""

    min: float
    max: float


def sentences(results: Results) -> Iterator[str]:
    settings = results.settings
    yield from scales(results)
    yield from person_scales(results)
    if settings.study.from_bank:
        text = _(
            "Items for %(names)s came from blindtaste's bank; they are model-written and not "
            "validated."
        )
        yield text % {"names": names_of(settings.study.from_bank)}
    lower_is_better = list(filter(settings.lower_is_better, results.summary.constructs))
    if lower_is_better:
        yield _("Lower scores are better for %(names)s.") % {"names": names_of(lower_is_better)}
    if settings.composite:
        parts = [f"{name_of(name)} {weight:g}" for name, weight in settings.composite.items()]
        yield _("The composite is a weighted mean of: %(parts)s.") % {"parts": ", ".join(parts)}


def scales(results: Results) -> Iterator[str]:
    reliabilities = rows_of(results.reliability, Reliability)
    pooled = [scale for scale in reliabilities if not scale.algorithm]
    if pooled:
        if len(pooled) > 1:
            text = _("We measured %(constructs)s; the first was primary.")
        else:
            text = _("We measured %(constructs)s.")
        yield text % {"constructs": ", ".join(described(results, scale) for scale in pooled)}
        yield _(
            "A score is the mean of a construct's items, reversed where needed, if at least half "
            "were answered."
        )
    if any(not absent(scale.alpha) for scale in reliabilities):
        yield _("Cronbach's α is pooled within conditions.")


def person_scales(results: Results) -> Iterator[str]:
    for scale in rows_of(results.person_constructs, PersonScale):
        if scale.place != CHANGE:
            answers = Range(min=scale.min, max=scale.max)
            text = _("For each participant, we measured %(construct)s %(when)s.")
            yield text % {"construct": with_range(scale, answers), "when": place_name(scale.place)}


def described(results: Results, scale: Reliability) -> str:
    # A construct's questions all have the same range.
    return with_range(scale, rows_of(results.questions, Range, construct=scale.construct)[0])


def with_range(scale: Reliability | PersonScale, answers: Range) -> str:
    text = _("%(name)s (%(items)s-item scale, %(low)s to %(high)s%(alpha)s)")
    return text % {
        "name": name_of(scale.construct),
        "items": scale.items,
        "low": number(answers.min, 0),
        "high": number(answers.max, 0),
        "alpha": "" if absent(scale.alpha) else f", α = {number(scale.alpha)}",
    }
