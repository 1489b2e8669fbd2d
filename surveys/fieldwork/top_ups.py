"""Top-up waves: the next people in each stratum's seeded order, invited as soon as they have their
lists.
"""

from collections.abc import Mapping
from datetime import timedelta

import pandas as pd
from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.core.storage import batches
from blindtaste.core.storage.stored_tables import load_table
from panels import sampling
from surveys.arms import gaps
from surveys.building import lifecycle, sampling_frame
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import looks
from surveys.fieldwork.mail.sending import UNSUBSCRIBED
from surveys.fieldwork.progress import Fieldwork
from surveys.models import (
    UNFINISHED,
    Event,
    Kind,
    Mail,
    Mailing,
    Participation,
    Status,
    Study,
    Tally,
    locks,
)
from surveys.models.locks import LockedStudy

HOURS_TO_ANSWER = 48


def require_panel(study: Study) -> None:
    if not study.is_running or study.simulated:
        raise Refusal(_("“%(study)s” is not open.") % {"study": study.slug})
    if Blueprint(study).open_link:
        raise Refusal(
            _("“%(study)s” has an open link, and no panel to draw from.") % {"study": study.slug}
        )


def last_wave(study: Study) -> int:
    return study.participations.aggregate(last=Max("wave"))["last"] or 0


def too_recent(study: Study, hours: float) -> QuerySet[Participation]:
    """The invited people who have not had that long to answer.

    Where the study sends mail, the time runs from it.
    """
    people = study.participations.filter(kind=Kind.REAL).exclude(status=Status.WAITING)
    since = timezone.now() - timedelta(hours=hours)
    if not hours:
        return people.none()
    if study.opens_at and study.opens_at > since:
        return people
    recent = Q(invited_at__gt=since)
    if not study.mailings.exists():
        return people.filter(recent)
    mails = Mail.objects.filter(participation=OuterRef("pk"))
    dealt_with = Exists(
        mails.filter(Q(sent_at__lte=since) | Q(state=Mail.State.FAILED) | Q(error=UNSUBSCRIBED))
    )
    unmailed = Q(~dealt_with, email__gt="", status__in=UNFINISHED)
    just_mailed = Exists(
        mails.filter(mailing__purpose=Mailing.Purpose.INVITATION, sent_at__gt=since)
    )
    return people.filter(recent | unmailed | just_mailed)


def recent_by_stratum(study: Study, hours: float) -> dict[str, sampling.Cohort]:
    counts = (
        too_recent(study, hours)
        .values_list("stratum__label")
        .annotate(Count("pk"), complete=Count("pk", filter=Q(status=Status.COMPLETE, exclusion="")))
    )
    return {label: sampling.Cohort(invited, complete) for label, invited, complete in counts}


def goals_of(fieldwork: Fieldwork) -> pd.Series:
    """Completions per stratum: its target and, between subjects, its share of what would fill the
    smallest arm.
    """
    strata = fieldwork.strata
    goals = pd.Series({row.label: max(row.target, row.complete) for row in strata})
    # An arm that leaks is filled by inviting more people to all arms, never by steering them to it.
    extra = fieldwork.needed_for_smallest_arm - (goals.sum() - fieldwork.total.complete)
    if extra > 0:
        room = [row.complete + row.left + extra for row in strata]
        goals += sampling.allocate(int(extra), pd.Series(room).to_numpy(), goals.to_numpy(float))
    return goals


def suggest(fieldwork: Fieldwork, hours: float = HOURS_TO_ANSWER) -> dict[str, int]:
    """Invitations per stratum that should reach its goal, but at most as many as it has
    had so far.
    """
    goals, recent_cohorts = goals_of(fieldwork), recent_by_stratum(fieldwork.study, hours)
    suggested = {}
    for row in fieldwork.strata:
        recent = recent_cohorts.get(row.label, sampling.Cohort(0, 0))
        earlier = sampling.Cohort(row.invited - recent.invited, row.complete - recent.complete)
        wanted = min(sampling.top_up(goals[row.label], earlier, recent), max(row.invited, 1))
        suggested[row.label] = min(max(wanted - row.waiting, 0), row.left)
    return suggested


def why_nobody(study: Study, hours: float) -> str:
    if not study.cells.filter(drawn__lt=F("population")).exists():
        return _("Nobody was drawn, because everyone in the panel has been.")
    if recent := too_recent(study, hours).filter(status__in=UNFINISHED).count():
        text = _(
            "Nobody was drawn: %(count)s invited people have had under %(hours)s hours to answer, "
            "and may still meet the targets."
        )
        return text % {"count": recent, "hours": f"{hours:g}"}
    return _(
        "Nobody was drawn: the targets are met, enough people wait for lists, or nobody is left."
    )


def news_of(study: Study, wave: int) -> str:
    count = study.participations.filter(wave=wave).count()
    text = _(
        "Wave %(number)s is drawn, with %(count)s people. They have not been mailed yet: send "
        "them their links."
    )
    return text % {"number": wave, "count": count}


def cost_of_drawing(study: Study) -> str:
    if looks.moves_the_end(study, [looks.WAVE]):
        return _(
            "The results have been looked at, and the study ends by date. A wave changes its "
            "size, so the stricter rule for verdicts stays after closing."
        )
    return ""


def draw(study: Study, counts: Mapping[str, int], wave: int, user: User | None = None) -> None:
    """Draws wave number `wave`.

    A form that still offers an earlier number is stale, and is refused.
    """
    require_panel(study)
    if not any(counts.values()):
        raise Refusal(_("Nobody was drawn, because every number is 0."))
    snapshot, erasures = study.dataset("frame"), Tally.objects.get(study=study).erasures
    assert snapshot
    table, drawn = load_table(snapshot), dict(study.cells.values_list("label", "drawn"))
    place = table.frame.groupby("_stratum").cumcount()
    rest = table.only(
        (place >= table.frame["_stratum"].map(drawn)) & (table.frame["user_id"] != "")
    )  # erased people have no id
    if study.skip_studies or study.rest_days:
        rest = sampling_frame.without_recent(study, rest)
    people = (
        sampling_frame.first_of_each_stratum(rest.frame, dict(counts)) if len(rest) else rest.frame
    )
    if not len(people):
        raise Refusal(_("Nobody was drawn, because nobody is left in these strata."))
    lacking = people["user_id"].isin(list(gaps.people_lacking_lists(Blueprint(study), people)))
    reached = place[people.index].groupby(people["_stratum"]).max() + 1
    with locks.locked(study) as locked:
        if last_wave(study) >= wave:
            text = _(
                "Wave %(number)s has been drawn already, so nobody was drawn now. Open Top-up "
                "wave again for another."
            )
            raise Refusal(text % {"number": wave})
        if Tally.objects.get(study=study).erasures != erasures:
            raise Refusal(
                _("Somebody was erased or withdrew while the wave was being drawn. Draw it again.")
            )
        lifecycle.invite(locked, people[~lacking], wave, Status.INVITED)
        lifecycle.invite(locked, people[lacking], wave, Status.WAITING)
        for label, count in reached.items():
            study.cells.filter(label=label).update(drawn=count)
        study.refresh_from_db()
        if looks.moves_the_end(study, [looks.WAVE]):
            study.watch = Study.Watch.OFF_PLAN
            study.save()
        study.log(user, Event.Action.WAVE, f"{wave}: {len(people)}")


def release_waiting(study: LockedStudy) -> None:
    """Whoever now has all their lists gets their link."""
    waiting = study.participations.filter(status=Status.WAITING)
    people = pd.DataFrame(
        [
            row | {"user_id": user_id}
            for user_id, row in waiting.values_list("user_id", "attributes")
        ]
    )
    if len(people):
        ready = set(people["user_id"]) - gaps.people_lacking_lists(Blueprint(study), people).keys()
        for batch in batches.in_batches(ready):
            waiting.filter(user_id__in=batch).update(
                status=Status.INVITED, invited_at=timezone.now()
            )
