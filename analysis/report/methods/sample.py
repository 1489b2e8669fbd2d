"""Who could take part, who was invited, and how many finished."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from analysis.engine.facts import Facts
from analysis.engine.results import Results
from blindtaste.core.errors import some
from surveys.models import Status

MOST_STRATA_LISTED = 12


def sentences(results: Results) -> Iterator[str]:
    facts = results.settings.study
    if not facts.are_of_a_study:
        return
    if facts.session > 1:
        text = _(
            "This was session %(session)s. We invited the %(invited)s people who had completed the "
            "last, each %(days)s days after it and to the same conditions."
        )
        yield text % {
            "session": facts.session,
            "invited": facts.invited,
            "days": f"{facts.wait_days:g}",
        }
    elif facts.open_link:
        yield _("Participants came through an open link.")
    elif facts.posted:
        yield from of_posted_users(facts)
    else:
        yield from eligibility(facts)
        yield from invitations(facts)
    if facts.quotas:
        yield _("Quotas limited who could take part.")
    if facts.screening:
        turned_away = facts.statuses.get(Status.SCREENED_OUT, 0)
        text = _("Screening questions (%(codes)s) turned away %(count)s.")
        yield text % {"codes": ", ".join(facts.screening), "count": turned_away}
    text = _("%(consented)s consented and %(complete)s completed the study.")
    yield text % {"consented": facts.consented, "complete": results.summary.completed}


def of_posted_users(facts: Facts) -> Iterator[str]:
    if facts.simulated:
        return
    text = _(
        "The product reported %(frame)s users with the lists that it had shown them, and we "
        "invited %(invited)s to rate those, cut to at most %(length)s items."
    )
    yield text % {"frame": facts.frame, "invited": facts.invited, "length": facts.list_length}
    if any(rate < 1 for _stratum, rate in facts.rates):
        rates = [f"{stratum}: {rate:g}" for stratum, rate in facts.rates]
        text = _("Users were sampled at random, at these rates: %(rates)s.")
        yield text % {"rates": some(rates, MOST_STRATA_LISTED)}
    yield from eligibility(facts)


def eligibility(facts: Facts) -> Iterator[str]:
    if facts.filters:
        filters = [f"{name}: {', '.join(values)}" for name, values in facts.filters.items()]
        text = _("The panel was limited to people with %(filters)s.")
        yield text % {"filters": "; ".join(filters)}
    if facts.skip_studies:
        text = _("People who had taken %(studies)s were left out.")
        yield text % {"studies": ", ".join(facts.skip_studies)}
    if facts.rest_days:
        text = _("People who had been contacted in the %(rest_days)s days before were left out.")
        yield text % {"rest_days": facts.rest_days}
    if facts.only_with_lists:
        yield _("People who lacked a full list from any algorithm were left out.")


def invitations(facts: Facts) -> Iterator[str]:
    first_wave, *top_ups = facts.waves or [facts.invited]
    if first_wave >= facts.frame:
        yield _("We invited all %(invited)s members of the panel.") % {"invited": first_wave}
        return
    yield first_draw(facts, first_wave, topped_up=bool(top_ups))
    if top_ups:
        text = _("Top-up waves invited %(more)s more, for %(invited)s in all, in %(waves)s waves.")
        yield text % {"more": sum(top_ups), "invited": facts.invited, "waves": len(facts.waves)}
    yield from by_stratum(facts.invited_by_stratum)


def first_draw(facts: Facts, invited: int, topped_up: bool) -> str:
    allocations = {
        "proportional": _("proportional"),
        "equal": _("equal"),
        "importance": _("importance-based"),
        "neyman": "Neyman",
    }
    if not facts.strata:
        text = _("We invited a random sample of %(invited)s from a panel of %(frame)s.")
    elif topped_up:
        text = _(
            "We invited a random sample from a panel of %(frame)s, stratified by %(strata)s; the "
            "first wave had %(invited)s people, allocated by the rule “%(allocation)s”."
        )
    else:
        text = _(
            "We invited a random sample of %(invited)s from a panel of %(frame)s, stratified by "
            "%(strata)s (%(allocation)s allocation)."
        )
    return text % {
        "invited": invited,
        "frame": facts.frame,
        "strata": ", ".join(facts.strata),
        "allocation": allocations[facts.allocation],
    }


def by_stratum(invited: list[tuple[str, int]]) -> Iterator[str]:
    """Waves, and strata that were too small for their share, leave the allocation's rule behind."""
    if len(invited) > MOST_STRATA_LISTED:
        counts = [count for _stratum, count in invited]
        text = _("Invitations per stratum ranged from %(least)s to %(most)s.")
        yield text % {"least": min(counts), "most": max(counts)}
    elif len(invited) > 1:
        listed = "; ".join(f"{stratum}: {count}" for stratum, count in invited)
        yield _("Invitations by stratum were %(counts)s.") % {"counts": listed}
