"""What a reader must know before trusting the verdicts.

It stands beside them, and the commands print it.
"""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine.facts import Facts
from analysis.engine.results import Results
from analysis.report.verdicts import flag_variants, turned_by
from analysis.report.wording import name_of
from analysis.stats import boundary
from surveys.models import Study
from surveys.taking.closing import BY_VERDICT


def only_checked_itself(study: Facts) -> bool:
    return bool(study.watch) and not study.looks and not study.interim


def reason_for_stricter_rule(results: Results) -> str:
    study = results.settings.study
    if study.closed_because == BY_VERDICT:
        return _("The study was checked as it ran and closed itself once it had a winner")
    if only_checked_itself(study):
        return _(
            "The study was checked for a winner as it ran, and did not run to an end that was "
            "fixed beforehand"
        )
    if results.settings.watched_alpha != boundary.WITH_FIXED_END:
        return _("The results were looked at while the study ran, with no end fixed beforehand")
    if study.watch == Study.Watch.OFF_PLAN:
        return _("The results were looked at, and the study's end or size was then changed")
    if study.interim:
        return _("The results are being looked at before the study's fixed end")
    return _("The results were looked at, and the study was closed before its fixed end")


def about_looks(results: Results) -> Iterator[str]:
    study = results.settings.study
    if study.interim:
        yield _("Interim results: the study is still running.")
    if results.settings.watched_alpha:
        text = _(
            "%(reason)s, so a difference counts as clear only under a stricter rule that allows "
            "for looks; the tables keep the ordinary figures."
        )
        yield text % {"reason": reason_for_stricter_rule(results)}
    constructs = results.summary.constructs
    if study.closed_because == BY_VERDICT and not any(map(results.winner, constructs[:1])):
        yield _(
            "With the people who finished or were excluded since it closed, that lead is no "
            "longer clear."
        )


def about_fixed_lists(results: Results) -> Iterator[str]:
    study = results.settings.study
    if study.same_lists:
        yield _(
            "Everyone saw the same lists, so the verdicts are about those lists, not about the "
            "algorithms in general."
        )
    elif study.fixed_lists:
        text = _(
            "Everyone saw the same list from %(names)s, so verdicts there are about that list, "
            "not about the algorithm."
        )
        yield text % {"names": ", ".join(study.fixed_lists)}
    elif study.some_lists_fixed:
        yield _(
            "Some algorithms showed everyone the same list, so verdicts there are about that "
            "list, not about the algorithm. Unblinding tells which."
        )


def about_the_sample(results: Results) -> Iterator[str]:
    study = results.settings.study
    if study.asked_for and (invited := sum(study.statuses.values())) < study.asked_for:
        text = _(
            "The rehearsal invited %(invited)s people, not the %(asked)s asked for: it takes at "
            "most the whole panel, and 100,000."
        )
        yield text % {"invited": f"{invited:,}", "asked": f"{study.asked_for:,}"}
    if study.open_link:
        yield _(
            "People chose to take part through an open link. The intervals do not cover that "
            "self-selection."
        )
    if importance := results.settings.importance:
        text = _(
            "Scores are weighted by importance (%(name)s), so they are not the average person's."
        )
        yield text % {"name": importance}


def about_flagged_people(results: Results) -> Iterator[str]:
    turned = {name: turned_by(results, name) for name in results.summary.constructs}
    for variant, label in flag_variants().items():
        if names := [name_of(name) for name, variants in turned.items() if variant in variants]:
            left_out = results.summary.n - results.summary.variants[variant]
            text = _(
                "%(variant)s (%(count)s of %(n)s people), a verdict changes for: %(constructs)s."
            )
            yield text % {
                "variant": label,
                "count": left_out,
                "n": results.summary.n,
                "constructs": ", ".join(names),
            }


def cautions(results: Results) -> list[str]:
    kinds = [about_looks, about_flagged_people, about_fixed_lists, about_the_sample]
    return [caution for kind in kinds for caution in kind(results)]
