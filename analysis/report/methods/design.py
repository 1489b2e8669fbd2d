"""What was compared, who got which lists, and who knew."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine.facts import Facts
from analysis.engine.results import Results, Summary
from analysis.report.cautions import about_fixed_lists


def sentences(results: Results) -> Iterator[str]:
    facts = results.settings.study
    if not facts.are_of_a_study:
        yield as_the_answers_show(results.summary)
        return
    if facts.simulated:
        yield _("All participants were simulated.")
    yield comparison(facts, len(results.summary.algorithms))
    if facts.rounds > 1:
        text = _("There were %(rounds)s rounds, averaged within each participant.")
        yield text % {"rounds": facts.rounds}
    yield from assignment(facts)
    yield _("Participants were not told which algorithm made a list.")
    if facts.double_blind:
        yield _("The researchers saw results under random codes until the study was closed.")
    yield from about_fixed_lists(facts)


def as_the_answers_show(summary: Summary) -> str:
    designs = {
        "within": _("within subjects"),
        "between": _("between subjects"),
        "side-by-side": _("side by side"),
    }
    text = _("We compared %(arms)s algorithms %(design)s.")
    return text % {"arms": len(summary.algorithms), "design": designs[summary.design]}


def comparison(facts: Facts, arms: int) -> str:
    if facts.design == "side-by-side":
        text = _(
            "We compared %(arms)s algorithms side by side, in lists of %(list_length)s items; "
            "each participant judged %(shown)s of the pairs."
        )
    elif facts.design == "between":
        text = _(
            "We compared %(arms)s algorithms between subjects; each participant rated one, in "
            "lists of %(list_length)s items."
        )
    else:
        text = _(
            "We compared %(arms)s algorithms within subjects; each participant rated "
            "%(shown)s, in lists of %(list_length)s items."
        )
    return text % {"arms": arms, "list_length": facts.list_length, "shown": facts.shown}


def assignment(facts: Facts) -> Iterator[str]:
    if facts.production_arms:
        yield _("Each participant rated the algorithm that they already had in production.")
        return
    if facts.design == "side-by-side":
        yield _("Pairs, their orders and their sides were assigned in permuted blocks.")
    elif facts.design == "between":
        yield _("Algorithms were assigned in permuted blocks.")
    else:
        yield _("Algorithms and their orders (a Williams design) were assigned in permuted blocks.")
    if facts.strata:
        yield _("Each stratum had its own blocks.")
