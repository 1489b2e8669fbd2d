"""What was compared, who got which lists, and who knew."""

from collections.abc import Iterator
from math import prod

from django.utils.translation import gettext as _

from analysis.engine.facts import FactorFacts, Facts
from analysis.engine.results import Results, Summary
from analysis.report.cautions import about_fixed_lists
from surveys.models import Layout


def sentences(results: Results) -> Iterator[str]:
    facts = results.settings.study
    if results.summary.one_arm:
        yield from of_one_algorithm(facts)
        return
    if not facts.are_of_a_study:
        yield as_the_answers_show(results.summary)
        return
    if facts.simulated:
        yield _("All participants were simulated.")
    arms = len(results.summary.algorithms)
    if facts.factors or facts.outside:
        yield from comparison_of_conditions(facts, arms)
    else:
        yield comparison(facts, arms)
    yield from presentation(facts, arms)
    yield from about_rounds(facts)
    yield from assignment(facts)
    yield _("Participants were not told which algorithm made a list.")
    if facts.double_blind:
        yield _("The researchers saw results under random codes until the study was closed.")
    yield from about_fixed_lists(facts)


def of_one_algorithm(facts: Facts) -> Iterator[str]:
    if facts.simulated:
        yield _("All participants were simulated.")
    yield _("Participants rated the recommendations of one algorithm.")
    if facts.list_lengths and not facts.posted:
        yield _("Lists had %(length)s items.") % {"length": facts.list_length}
    if facts.are_of_a_study:
        yield from presentation(facts, arms=1)
    yield from about_rounds(facts)
    yield from about_fixed_lists(facts)


def about_rounds(facts: Facts) -> Iterator[str]:
    if facts.rounds > 1:
        text = _("There were %(rounds)s rounds, averaged within each participant.")
        yield text % {"rounds": facts.rounds}


def as_the_answers_show(summary: Summary) -> str:
    if summary.has_factors:
        return _("We compared %(arms)s conditions.") % {"arms": len(summary.algorithms)}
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


def comparison_of_conditions(facts: Facts, arms: int) -> Iterator[str]:
    yield _("We compared %(arms)s conditions.") % {"arms": arms}
    if facts.factors:
        yield _("The factors were %(factors)s.") % {
            "factors": ", ".join(map(described, facts.factors))
        }
        if prod(factor.levels for factor in facts.factors) > arms:
            yield _("Not all of them were crossed, since some describe the algorithms' lists.")
    if facts.design == "side-by-side":
        text = _("Each participant judged %(shown)s of the pairs, side by side.")
    else:
        text = _("Each participant rated %(shown)s of the conditions.")
    yield text % {"shown": facts.shown}
    if facts.outside:
        text = _("In %(count)s of the conditions, participants used a system outside the survey.")
        yield text % {"count": facts.outside}
    if len(facts.list_lengths) > 1:
        text = _("Depending on the condition, the number of items in a list was %(lengths)s.")
        yield text % {"lengths": ", ".join(map(str, facts.list_lengths))}
    elif facts.list_lengths:
        yield _("Lists had %(length)s items.") % {"length": facts.list_lengths[0]}


def described(factor: FactorFacts) -> str:
    design = _("between subjects") if factor.between else _("within subjects")
    text = _("%(name)s (%(levels)s levels, %(design)s)")
    return text % {"name": factor.name, "levels": factor.levels, "design": design}


def presentation(facts: Facts, arms: int) -> Iterator[str]:
    """Nothing for plain lists that are only read."""
    layouts = {
        Layout.LIST.value: _("a numbered list"),
        Layout.GRID.value: _("a grid"),
        Layout.ROWS.value: _("rows that scroll sideways"),
    }
    if set(facts.layouts) - {Layout.LIST.value}:
        names = [name for layout, name in layouts.items() if layout in facts.layouts]
        yield _("Items were laid out as: %(layouts)s.") % {"layouts": ", ".join(names)}
    if facts.choosing == arms:
        yield _("Participants chose among the items before they answered the questions.")
    elif facts.choosing:
        text = _("In %(count)s of the conditions, participants first chose among the items.")
        yield text % {"count": facts.choosing}


def assignment(facts: Facts) -> Iterator[str]:
    if facts.production_arms:
        yield _("Each participant rated the algorithm that they already had in production.")
        return
    if facts.design == "side-by-side":
        yield _("Pairs, their orders and their sides were assigned in permuted blocks.")
    elif facts.factors and facts.shown == 1:
        yield _("Conditions were assigned in permuted blocks.")
    elif facts.factors:
        yield _("Conditions and their orders (a Williams design) were assigned in permuted blocks.")
    elif facts.design == "between":
        yield _("Algorithms were assigned in permuted blocks.")
    else:
        yield _("Algorithms and their orders (a Williams design) were assigned in permuted blocks.")
    if facts.strata:
        yield _("Each stratum had its own blocks.")
