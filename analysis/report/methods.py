"""The methods paragraph: what was really done, from the study's settings, counts and audit log."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine import balance
from analysis.engine.facts import Facts
from analysis.engine.results import Results
from analysis.report.blocks import absent, number, rows_of
from analysis.report.cautions import (
    about_fixed_lists,
    only_checked_itself,
    reason_for_stricter_rule,
)
from analysis.report.wording import name_of
from surveys.models import Status, Study
from surveys.taking import closing
from surveys.taking.flow import OVER_CAPACITY
from surveys.taking.quality import FLAGS

MOST_STRATA_LISTED = 12


def design_sentences(results: Results) -> Iterator[str]:
    study, summary = results.settings.study, results.summary
    values = {"arms": len(summary.algorithms), **dict(study)}
    if not study.describe_a_study:
        designs = {
            "within": _("within subjects"),
            "between": _("between subjects"),
            "side-by-side": _("side by side"),
        }
        yield _("We compared %(arms)s algorithms %(design)s.") % (
            values | {"design": designs[summary.design]}
        )
        return
    if study.simulated:
        yield _("All participants were simulated.")
    if study.design == "side-by-side":
        yield (
            _(
                "We compared %(arms)s algorithms side by side, in lists of %(list_length)s items; "
                "each participant judged %(shown)s of the pairs."
            )
            % values
        )
    elif study.design == "between":
        yield (
            _(
                "We compared %(arms)s algorithms between subjects; each participant rated one, in "
                "lists of %(list_length)s items."
            )
            % values
        )
    else:
        yield (
            _(
                "We compared %(arms)s algorithms within subjects; each participant rated "
                "%(shown)s, in lists of %(list_length)s items."
            )
            % values
        )
    if study.rounds > 1:
        yield _("There were %(rounds)s rounds, averaged within each participant.") % values
    if study.production_arms:
        yield _("Each participant rated the algorithm that they already had in production.")
    else:
        assigned = {
            "within": _(
                "Algorithms and their orders (a Williams design) were assigned in permuted blocks."
            ),
            "between": _("Algorithms were assigned in permuted blocks."),
            "side-by-side": _(
                "Pairs, their orders and their sides were assigned in permuted blocks."
            ),
        }
        yield assigned[study.design]
        if study.strata:
            yield _("Each stratum had its own blocks.")
    yield _("Participants were not told which algorithm made a list.")
    if study.double_blind:
        yield _("The researchers saw results under random codes until the study was closed.")
    yield from about_fixed_lists(results)


def eligibility_sentences(study: Facts) -> Iterator[str]:
    if filters := study.filters:
        wanted = "; ".join(f"{name}: {', '.join(values)}" for name, values in filters.items())
        yield _("The panel was limited to people with %(filters)s.") % {"filters": wanted}
    if study.skip_studies:
        yield _("People who had taken %(studies)s were left out.") % {
            "studies": ", ".join(study.skip_studies)
        }
    if study.rest_days:
        yield (
            _("People who had been contacted in the %(rest_days)s days before were left out.")
            % dict(study)
        )
    if study.only_with_lists:
        yield _("People who lacked a full list from any algorithm were left out.")


def invitation_sentences(study: Facts) -> Iterator[str]:
    first, *later = study.waves or [study.invited]
    allocations = {
        "proportional": _("proportional"),
        "equal": _("equal"),
        "importance": _("importance-based"),
        "neyman": "Neyman",
    }
    values = {
        "invited": first,
        "frame": study.frame,
        "strata": ", ".join(study.strata),
        "allocation": allocations[study.allocation],
    }
    if first >= study.frame:
        yield _("We invited all %(invited)s members of the panel.") % values
        return
    if not study.strata:
        yield _("We invited a random sample of %(invited)s from a panel of %(frame)s.") % values
    elif later:
        text = _(
            "We invited a random sample from a panel of %(frame)s, stratified by %(strata)s; the "
            "first wave had %(invited)s people, allocated by the rule “%(allocation)s”."
        )
        yield text % values
    else:
        text = _(
            "We invited a random sample of %(invited)s from a panel of %(frame)s, stratified by "
            "%(strata)s (%(allocation)s allocation)."
        )
        yield text % values
    if later:
        text = _("Top-up waves invited %(more)s more, for %(invited)s in all, in %(waves)s waves.")
        yield text % {"waves": 1 + len(later), "more": sum(later), "invited": study.invited}
    yield from stratum_sentences(study.invited_by_stratum)


def stratum_sentences(invited: list[tuple[str, int]]) -> Iterator[str]:
    """Waves, and strata that were too small for their share, leave the allocation's rule behind."""
    counts = [count for _label, count in invited]
    if len(invited) > MOST_STRATA_LISTED:
        text = _("Invitations per stratum ranged from %(least)s to %(most)s.")
        yield text % {"least": min(counts), "most": max(counts)}
    elif len(invited) > 1:
        listed = "; ".join(f"{label}: {count}" for label, count in invited)
        yield _("Invitations by stratum were %(counts)s.") % {"counts": listed}


def sample_sentences(results: Results) -> Iterator[str]:
    study, summary = results.settings.study, results.summary
    if not study.describe_a_study:
        return
    if study.open_link:
        yield _("Participants came through an open link.")
    else:
        yield from eligibility_sentences(study)
        yield from invitation_sentences(study)
    if study.quotas:
        yield _("Quotas limited who could take part.")
    if study.screening:
        text = _("Screening questions (%(codes)s) turned away %(count)s.")
        yield text % {
            "codes": ", ".join(study.screening),
            "count": study.statuses.get(Status.SCREENED_OUT, 0),
        }
    counts = {"consented": study.consented, "complete": summary.n + summary.excluded}
    yield _("%(consented)s consented and %(complete)s completed the study.") % counts


def setting_name(name: str) -> str:
    labels = {field.name: field.verbose_name for field in Study._meta.concrete_fields}
    return f"“{labels.get(name, name)}”"


def course_sentences(results: Results) -> Iterator[str]:
    study = results.settings.study
    if study.wording_fixes:
        yield _("The wording was corrected after opening (changes: %(wording_fixes)s).") % dict(
            study
        )
    if study.direction_changes:
        yield (
            _("Which way is better was changed after opening (changes: %(direction_changes)s).")
            % dict(study)
        )
    if changed := study.changed_settings:
        yield _("These settings were changed after opening: %(names)s.") % {
            "names": ", ".join(map(setting_name, changed))
        }
    if study.reopened:
        yield _("The study was closed and reopened (times: %(reopened)s).") % dict(study)
    if study.interim:
        yield _("The study was still running.")
        return
    if study.closed_because == closing.BY_DATE:
        yield _("The study closed on its closing date.")
    if study.closed_because == closing.BY_COUNT:
        yield _("The study closed on reaching its set number of completions.")
    if study.looks:
        yield _("Results were looked at before the study ended (logged looks: %(looks)s).") % dict(
            study
        )
    elif only_checked_itself(study):
        yield _(
            "The results were checked automatically for a winner; nobody saw them before the "
            "study ended."
        )
    elif study.looks_logged and not (study.simulated or results.settings.watched_alpha):
        yield _("Nobody looked at the results by algorithm before the study ended.")
    if study.watch == Study.Watch.AT_END:
        yield _(
            "Its end was fixed before the first look and it ran to that end; until then, verdicts "
            "needed a sequential boundary at α = 0.01."
        )


def exclusion_sentences(results: Results) -> Iterator[str]:
    study = results.settings.study
    counts = study.exclusions
    if rules := ", ".join(str(FLAGS[flag]) for flag in study.exclude_on):
        yield _("Exclusion rules set before opening: %(rules)s.") % {"rules": rules}
    texts = {
        "by rule": _("These rules excluded %(count)s."),
        OVER_CAPACITY: _("Excluded for finishing after the study was full: %(count)s."),
        "by hand, unseen": _("Excluded by hand: %(count)s."),
        "by hand, seen": _("Excluded by hand after results had been seen: %(count)s."),
        "by hand, unblinded": _("Excluded by hand after unblinding: %(count)s."),
        "put back, unseen": _("Put back by hand, despite a rule: %(count)s."),
        "put back, seen": _(
            "Put back by hand after results had been seen, despite a rule: %(count)s."
        ),
        "put back, unblinded": _("Put back by hand after unblinding, despite a rule: %(count)s."),
    }
    yield from (text % {"count": counts[kind]} for kind, text in texts.items() if counts.get(kind))
    yield _("In all, we excluded %(excluded)s and analysed %(n)s.") % dict(results.summary)


def analysis_sentences(results: Results) -> Iterator[str]:
    settings, summary, measured = results.settings, results.summary, []
    for row in rows_of(results.reliability, algorithm=""):
        question = rows_of(results.questions, construct=row["construct"])[0]
        values = {
            "name": name_of(row["construct"]),
            "items": row["items"],
            "low": number(question["min"], 0),
            "high": number(question["max"], 0),
        }
        alpha = "" if absent(row["alpha"]) else f", α = {number(row['alpha'])}"
        measured.append(
            _("%(name)s (%(items)s-item scale, %(low)s to %(high)s%(alpha)s)")
            % (values | {"alpha": alpha})
        )
    if measured:
        several = _("We measured %(constructs)s; the first was primary.")
        yield (several if len(measured) > 1 else _("We measured %(constructs)s.")) % {
            "constructs": ", ".join(measured)
        }
        yield _(
            "A score is the mean of a construct's items, reversed where needed, if at least half "
            "were answered."
        )
    if any(not absent(row["alpha"]) for row in rows_of(results.reliability)):
        yield _("Cronbach's α is pooled within conditions.")
    if from_bank := settings.study.from_bank:
        text = _(
            "Items for %(names)s came from blindtaste's bank; they are model-written and not "
            "validated."
        )
        yield text % {"names": ", ".join(map(name_of, from_bank))}
    if lower := [name_of(name) for name in summary.constructs if settings.lower_is_better(name)]:
        yield _("Lower scores are better for %(names)s.") % {"names": ", ".join(lower)}
    if settings.composite:
        parts = ", ".join(
            f"{name_of(name)} {weight:g}" for name, weight in settings.composite.items()
        )
        yield _("The composite is a weighted mean of: %(parts)s.") % {"parts": parts}
    if summary.design == "side-by-side":
        yield _("Strengths were fitted by weighted least squares, with a term for the side.")
    if settings.strata:
        yield _("Respondents were weighted to the sizes of their strata.")
    departures = [note for note in results.notes if note.text in balance.DEPARTURES]
    raking_dropped = any(
        note.text in {balance.RAKING_DROPPED, balance.WEIGHTS_DROPPED} for note in departures
    )
    if settings.rake and not raking_dropped:
        yield _("Weights were raked to the population's margins of %(names)s.") % {
            "names": ", ".join(settings.rake)
        }
    if len(results.arm_balance):
        yield _("Each arm was weighted on its own.")
    yield from map(str, departures)
    if settings.importance:
        yield _(
            "Weights were then multiplied by %(name)s, so estimates are importance-weighted means."
        ) % {"name": settings.importance}
    if settings.strata or settings.rake or settings.importance:
        values = {"n_eff": number(summary.n_eff, 1), "effect": number(summary.design_effect)}
        yield _("The effective sample size was %(n_eff)s (design effect %(effect)s).") % values
    else:
        yield _("No weights were used.")
    yield _(
        "Standard errors come from a delete-one-participant jackknife with recalibration. We give "
        "95% t intervals, "
        "and p-values with Holm's correction over the pairs within each construct."
    )
    if settings.watched_alpha:
        text = _(
            "%(reason)s, so a pair counted as clear only where its e-value (a normal mixture for "
            "the t-test, valid at every look) reached the number of pairs divided by %(alpha)s."
        )
        yield text % {
            "reason": reason_for_stricter_rule(results),
            "alpha": f"{settings.watched_alpha:g}",
        }


def methods(results: Results) -> str:
    parts = [
        design_sentences,
        sample_sentences,
        course_sentences,
        exclusion_sentences,
        analysis_sentences,
    ]
    return " ".join(sentence for part in parts for sentence in part(results))
