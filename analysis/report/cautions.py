"""What a reader must know before trusting the verdicts.

It stands beside them, and the commands print it.
"""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine.facts import Facts
from analysis.engine.inputs import Settings
from analysis.engine.results import Results
from analysis.report.construct_names import names_of
from analysis.report.variants import flag_variants, turned_by
from analysis.stats import boundary
from surveys.models import Study
from surveys.taking.closing import BY_VERDICT


def cautions(results: Results) -> list[str]:
    return [
        *about_the_blind(results),
        *about_looks(results),
        *about_flagged_people(results),
        *about_fixed_lists(results.settings.study),
        *about_the_sample(results.settings),
    ]


def only_checked_itself(facts: Facts) -> bool:
    """Whether a closed study's only looks were its automatic checks for a winner."""
    return bool(facts.watch) and not facts.looks and not facts.interim


def reason_for_stricter_rule(settings: Settings) -> str:
    """The first clause of a sentence."""
    facts = settings.study
    if facts.closed_because == BY_VERDICT and facts.decides:
        return _("The study was checked as it ran and closed itself once it had its decision")
    if facts.closed_because == BY_VERDICT:
        return _("The study was checked as it ran and closed itself once it had a winner")
    if only_checked_itself(facts):
        return _(
            "The study was checked for a winner as it ran, and did not run to an end that was "
            "fixed beforehand"
        )
    if settings.watched_alpha != boundary.WITH_FIXED_END:
        return _("The results were looked at while the study ran, with no end fixed beforehand")
    if facts.watch == Study.Watch.OFF_PLAN:
        return _("The results were looked at, and the study's end or size was then changed")
    if facts.interim:
        return _("The results are being looked at before the study's fixed end")
    return _("The results were looked at, and the study was closed before its fixed end")


def about_the_blind(results: Results) -> Iterator[str]:
    facts = results.settings.study
    if facts.decides and facts.blind and not results.settings.decision:
        yield _("The decision would tell which code is the baseline, so it waits for unblinding.")
    if facts.factors and facts.blind and results.marginal_means.empty:
        yield _(
            "The factors' effects would tell which code has which level, so they wait for "
            "unblinding."
        )


def about_looks(results: Results) -> Iterator[str]:
    facts = results.settings.study
    if facts.interim:
        yield _("Interim results: the study is still running.")
    if results.settings.watched_alpha and not results.summary.one_arm:
        text = _(
            "%(reason)s, so a difference counts as clear only under a stricter rule that allows "
            "for looks; the tables keep the ordinary figures."
        )
        yield text % {"reason": reason_for_stricter_rule(results.settings)}
    if facts.closed_because == BY_VERDICT and not results.is_decided:
        yield _(
            "With the people who finished or were excluded since it closed, that lead is no "
            "longer clear."
        )


def about_flagged_people(results: Results) -> Iterator[str]:
    summary = results.summary
    turning = {construct: turned_by(results, construct) for construct in summary.constructs}
    for variant, label in flag_variants().items():
        turned = [construct for construct, variants in turning.items() if variant in variants]
        if turned:
            text = _(
                "%(variant)s (%(count)s of %(n)s people), a verdict changes for: %(constructs)s."
            )
            yield text % {
                "variant": label,
                "count": summary.n - summary.variants[variant],
                "n": summary.n,
                "constructs": names_of(turned),
            }


def about_fixed_lists(facts: Facts) -> Iterator[str]:
    if facts.same_lists:
        yield _(
            "Everyone saw the same lists, so the verdicts are about those lists, not about the "
            "algorithms in general."
        )
    elif facts.fixed_lists:
        text = _(
            "Everyone saw the same list from %(names)s, so verdicts there are about that list, "
            "not about the algorithm."
        )
        yield text % {"names": ", ".join(facts.fixed_lists)}
    elif facts.some_lists_fixed:
        yield _(
            "Some algorithms showed everyone the same list, so verdicts there are about that "
            "list, not about the algorithm. Unblinding tells which."
        )


def about_the_sample(settings: Settings) -> Iterator[str]:
    facts = settings.study
    invited = sum(facts.statuses.values())
    if facts.asked_for and invited < facts.asked_for:
        text = _(
            "The rehearsal invited %(invited)s people, not the %(asked)s asked for: it takes at "
            "most the whole panel, and 100,000."
        )
        yield text % {"invited": f"{invited:,}", "asked": f"{facts.asked_for:,}"}
    if facts.open_link:
        yield _(
            "People chose to take part through an open link. The intervals do not cover that "
            "self-selection."
        )
    if settings.importance:
        text = _(
            "Scores are weighted by importance (%(name)s), so they are not the average person's."
        )
        yield text % {"name": settings.importance}
