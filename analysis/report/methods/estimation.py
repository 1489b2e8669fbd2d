"""The weights, the intervals, and the rule for a verdict."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine import balance
from analysis.engine.results import Results
from analysis.report.cautions import reason_for_stricter_rule
from analysis.report.numbers import number


def sentences(results: Results) -> Iterator[str]:
    settings = results.settings
    if results.summary.side_by_side:
        yield _("Strengths were fitted by weighted least squares, with a term for the side.")
    yield from weighting(results)
    yield _(
        "Standard errors come from a delete-one-participant jackknife with recalibration. We give "
        "95% t intervals, and p-values with Holm's correction over the pairs within each construct."
    )
    if settings.watched_alpha:
        text = _(
            "%(reason)s, so a pair counted as clear only where its e-value (a normal mixture for "
            "the t-test, valid at every look) reached the number of pairs divided by %(alpha)s."
        )
        reason = reason_for_stricter_rule(settings)
        yield text % {"reason": reason, "alpha": f"{settings.watched_alpha:g}"}


def weighting(results: Results) -> Iterator[str]:
    """As it was carried out, which the notes may say is not as it was asked for."""
    settings = results.settings
    summary = results.summary
    departures = [note for note in results.notes if note.text in balance.DEPARTURES]
    raking_dropped = any(
        note.text in {balance.RAKING_DROPPED, balance.WEIGHTS_DROPPED} for note in departures
    )
    if settings.strata:
        yield _("Respondents were weighted to the sizes of their strata.")
    if settings.rake and not raking_dropped:
        text = _("Weights were raked to the population's margins of %(names)s.")
        yield text % {"names": ", ".join(settings.rake)}
    if len(results.arm_balance) and summary.design != "between":
        yield _("Each between-subject group was weighted on its own.")
    elif len(results.arm_balance):
        yield _("Each arm was weighted on its own.")
    yield from map(str, departures)
    if settings.importance:
        text = _(
            "Weights were then multiplied by %(name)s, so estimates are importance-weighted means."
        )
        yield text % {"name": settings.importance}
    if settings.strata or settings.rake or settings.importance:
        text = _("The effective sample size was %(n_eff)s (design effect %(effect)s).")
        yield text % {"n_eff": number(summary.n_eff, 1), "effect": number(summary.design_effect)}
    else:
        yield _("No weights were used.")
