"""Top-up waves: the next people in each stratum's seeded order.

They are invited as soon as they have their lists.
"""

from collections.abc import Mapping
from datetime import timedelta
from typing import NamedTuple

import pandas as pd
from django.db.models import Count, Exists, F, Max, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import ledger
from blindtaste.core.models import Dataset, Job, User
from blindtaste.core.storage.datasets import discarding_on_error
from blindtaste.core.storage.stored_tables import load_table
from panels import sampling
from surveys.arms import gaps
from surveys.building import draw_order, eligibility, inviting, joining
from surveys.building.draw_order import FRAME_KIND, STRATUM_COLUMN
from surveys.building.readiness import ROWS_READ_AT_ONCE
from surveys.design.blueprint import Blueprint
from surveys.fieldwork import invitations, looks
from surveys.fieldwork.mail.delivery import UNSUBSCRIBED
from surveys.fieldwork.progress import Fieldwork
from surveys.models import (
    COMPLETE_AND_KEPT,
    UNFINISHED,
    Event,
    JobName,
    Kind,
    Mail,
    Mailing,
    Participation,
    Status,
    Study,
    locks,
)
from surveys.models.pending_kinds import require_all_written

HOURS_TO_ANSWER = 48
HOURS_IN_A_YEAR = 24 * 365


# How many to draw.


def suggest(fieldwork: Fieldwork, hours: float = HOURS_TO_ANSWER) -> dict[str, int]:
    """Invitations per stratum that should reach its goal, but at most as many as it has had."""
    goals = goals_of(fieldwork)
    recent_cohorts = recent_by_stratum(fieldwork.study, hours)
    suggested = {}
    for stratum in fieldwork.strata:
        recent = recent_cohorts.get(stratum.label, sampling.Cohort(0, 0))
        earlier = sampling.Cohort(
            stratum.invited - recent.invited, stratum.complete - recent.complete
        )
        needed = sampling.top_up(goals[stratum.label], earlier, recent)
        wanted = min(needed, max(stratum.invited, 1))
        still_to_draw = max(wanted - stratum.waiting, 0)
        suggested[stratum.label] = min(still_to_draw, stratum.left)
    return suggested


def goals_of(fieldwork: Fieldwork) -> pd.Series:
    """Completions wanted per stratum.

    That is its target and, between subjects, its share of what would fill the smallest arm.
    """
    strata = fieldwork.strata
    goals = pd.Series({stratum.label: max(stratum.target, stratum.complete) for stratum in strata})
    still_to_come = goals.sum() - fieldwork.total.complete
    # An arm that leaks is filled by inviting more people to all arms, never by steering them to it.
    extra = fieldwork.needed_for_smallest_arm - still_to_come
    if extra > 0:
        room = pd.Series([stratum.complete + stratum.left + extra for stratum in strata])
        goals += sampling.allocate(int(extra), room.to_numpy(), goals.to_numpy(float))
    return goals


def too_recent(study: Study, hours: float) -> QuerySet[Participation]:
    """The invited people who have not had that long to answer.

    Where the study sends mail, the time runs from it.
    """
    people = study.participations.filter(kind=Kind.REAL).exclude(status=Status.WAITING)
    if not hours:
        return people.none()
    since = timezone.now() - timedelta(hours=hours)
    if study.opens_at and study.opens_at > since:
        return people
    just_invited = Q(invited_at__gt=since)
    if not study.mailings.exists():
        return people.filter(just_invited)

    their_mail = Mail.objects.filter(participation=OuterRef("pk"))
    # No mail will reach somebody whose address failed or who unsubscribed, so nobody waits for it.
    dealt_with = Q(sent_at__lte=since) | Q(state=Mail.State.FAILED) | Q(error=UNSUBSCRIBED)
    unmailed = Q(~Exists(their_mail.filter(dealt_with)), email__gt="", status__in=UNFINISHED)
    their_invitations = their_mail.filter(mailing__purpose=Mailing.Purpose.INVITATION)
    just_mailed = Exists(their_invitations.filter(sent_at__gt=since))
    return people.filter(just_invited | unmailed | just_mailed)


def recent_by_stratum(study: Study, hours: float) -> dict[str, sampling.Cohort]:
    by_stratum = too_recent(study, hours).values_list("stratum__label")
    counts = by_stratum.annotate(Count("pk"), complete=Count("pk", filter=COMPLETE_AND_KEPT))
    return {label: sampling.Cohort(invited, complete) for label, invited, complete in counts}


# What the researcher is told.


def why_nobody(study: Study, hours: float) -> str:
    if not study.cells.filter(drawn__lt=F("population")).exists():
        return _("Nobody was drawn, because everyone in the panel has been.")
    may_still_answer = too_recent(study, hours).filter(status__in=UNFINISHED).count()
    if may_still_answer:
        text = _(
            "Nobody was drawn: %(count)s invited people have had under %(hours)s hours to answer, "
            "and may still meet the targets."
        )
        return text % {"count": may_still_answer, "hours": f"{hours:g}"}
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


# Drawing.


class NextPeople(NamedTuple):
    people: pd.DataFrame  # their rows of the frame
    reached: pd.Series  # by stratum, how far along its order the draw has then gone


def require_panel(study: Study) -> None:
    if not study.is_running or study.simulated:
        raise Refusal(_("“%(study)s” is not open.") % {"study": study.slug})
    invitations.require_own_people(Blueprint(study))
    if study.is_later_session:
        raise Refusal(_("A later session is only for the people of the first. Top that up."))


def last_wave(study: Study) -> int:
    return study.participations.aggregate(last=Max("wave"))["last"] or 0


def drawn_by_stratum(study: Study) -> dict[str, int]:
    return dict(study.cells.values_list("label", "drawn"))


def drawn_already(wave: int) -> Refusal:
    text = _(
        "Wave %(number)s has been drawn already, so nobody was drawn now. Open Top-up "
        "wave again for another."
    )
    return Refusal(text % {"number": wave})


def require_undrawn(study: Study, wave: int) -> None:
    if last_wave(study) >= wave:
        raise drawn_already(wave)


def queue(fieldwork: Fieldwork, counts: Mapping[str, int], wave: int, user: User) -> Job:
    study = fieldwork.study
    panel_size = fieldwork.total.invited + fieldwork.total.left
    return ledger.enqueue(
        JobName.DRAW_WAVE,
        study.scope,
        user,
        inline=panel_size < ROWS_READ_AT_ONCE,
        study_id=study.pk,
        counts=counts,
        wave=wave,
        user_id=user.pk,
    )


def draw(study: Study, counts: Mapping[str, int], wave: int, user: User | None = None) -> None:
    """Draws wave number `wave`, with that many people from each stratum.

    They are chosen before the lock is taken, since that is slow. Under it, the choice is refused
    if the wave has been drawn (from a stale form, say) or if one of them may have been erased.
    """
    require_panel(study)
    require_all_written(study)
    drawn_before = drawn_by_stratum(study)
    require_undrawn(study, wave)
    if not any(counts.values()):
        raise Refusal(_("Nobody was drawn, because every number is 0."))
    stored_frame = study.dataset(FRAME_KIND)
    assert stored_frame
    erasures_before = joining.erasures_around(study)  # before the frame's rows are read
    people, reached = next_people(study, stored_frame, counts)
    lacking = gaps.people_lacking_lists(Blueprint(study), people)
    with discarding_on_error():
        invitations_of_wave = inviting.Wave(people, wave, waiting=lacking)
        with locks.series_lock(study.in_series_id), locks.locked(study) as locked:
            if drawn_by_stratum(study) != drawn_before:  # quicker than asking all the people
                raise drawn_already(wave)
            if joining.erasures_around(study) != erasures_before:
                text = _(
                    "Somebody was erased or withdrew while the wave was being drawn. Draw it again."
                )
                raise Refusal(text)
            invitations_of_wave.begin(locked)
            for label, drawn in reached.items():
                study.cells.filter(label=label).update(drawn=drawn)
            study.refresh_from_db()  # somebody may have looked at the results meanwhile
            if looks.moves_the_end(study, [looks.WAVE]):
                study.watch = Study.Watch.OFF_PLAN
                study.save()
            study.log(user, Event.Action.WAVE, f"{wave}: {len(people)}")
    inviting.invite_rest(study)


def next_people(study: Study, stored_frame: Dataset, counts: Mapping[str, int]) -> NextPeople:
    everyone = load_table(stored_frame)
    place = draw_order.places(everyone.frame)
    not_reached = place >= everyone.frame[STRATUM_COLUMN].map(drawn_by_stratum(study))
    not_erased = everyone.frame["user_id"] != ""
    remaining = everyone.only(not_reached & not_erased)
    people = eligibility.without_recent(study, remaining).frame
    if len(people):
        people = draw_order.first_of_each_stratum(people, counts)
    if not len(people):
        raise Refusal(_("Nobody was drawn, because nobody is left in these strata."))
    # Whoever was passed over on the way is not come back to.
    last_place = place[people.index].groupby(people[STRATUM_COLUMN]).max()
    return NextPeople(people, reached=last_place + 1)
