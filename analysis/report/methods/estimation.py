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
        yield _("Strengths were fitted by least squares, with a term for the side.")
    yield from weighting(results)
    if results.summary.one_arm:
        yield from intervals_alone(results)
        return
    yield tests_of_pairs(results)
    if len(results.summary.algorithms) > 2:
        yield _(
            "We give intervals (95%), and p-values with Holm's correction over the pairs "
            "within each construct."
        )
        yield _("Tests of several conditions at once are Wald F tests with Hotelling's correction.")
    else:
        yield _("We give intervals (95%).")
    if decision := settings.decision:
        text = _(
            "A candidate counted as no worse than %(baseline)s if its interval, with Bonferroni's "
            "correction over the candidates, ruled out a loss of %(margin)s points."
        )
        if settings.watched_alpha:
            text = _(
                "A candidate counted as no worse than %(baseline)s if its interval, valid at every "
                "look and for all candidates together, ruled out a loss of %(margin)s points."
            )
        yield text % {"baseline": decision.baseline, "margin": f"{decision.margin:g}"}
    if settings.model and len(results.paths):
        yield _(
            "Paths were estimated by a regression for each outcome, with condition and position "
            "held fixed, and indirect effects have Monte Carlo intervals."
        )
    if settings.watched_alpha:
        text = _(
            "%(reason)s, so a pair counted as clear only where its e-value (a normal mixture for "
            "the t-test, valid at every look) reached the number of pairs divided by %(alpha)s."
        )
        reason = reason_for_stricter_rule(settings)
        yield text % {"reason": reason, "alpha": f"{settings.watched_alpha:g}"}


def intervals_alone(results: Results) -> Iterator[str]:
    if results.settings.weighted:
        yield _("Standard errors come from a delete-one-participant jackknife with recalibration.")
    yield _("We give intervals (95%).")


def tests_of_pairs(results: Results) -> str:
    """Without weights, the jackknife is a test that has a more familiar name."""
    summary = results.summary
    if results.settings.weighted:
        return _("Standard errors come from a delete-one-participant jackknife with recalibration.")
    everyone_rated_all = (results.scores["n"] == summary.n).all()
    if summary.design == "within" and everyone_rated_all:
        return _("Each difference was tested with a paired t-test.")
    if summary.design == "between":
        return _(
            "Each difference was tested with a two-sample t-test that allows unequal "
            "variances (HC3), on the smaller group's degrees of freedom."
        )
    return _(
        "Each difference was tested with a t-test whose standard error is clustered by "
        "participant (CR3)."
    )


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
    elif len(results.arm_balance) and not summary.one_arm:
        yield _("Each arm was weighted on its own.")
    yield from map(str, departures)
    if settings.importance:
        text = _(
            "Weights were then multiplied by %(name)s, so estimates are importance-weighted means."
        )
        yield text % {"name": settings.importance}
    if settings.weighted:
        text = _("The effective sample size was %(n_eff)s (design effect %(effect)s).")
        yield text % {"n_eff": number(summary.n_eff, 1), "effect": number(summary.design_effect)}
    else:
        yield _("No weights were used.")
