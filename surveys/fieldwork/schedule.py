"""When a series goes on, or a study's writing is finished, by itself.

The sweep comes here, so it needs no pandas.
"""

from datetime import datetime, timedelta

from django.db.models import Exists, Min, OuterRef, QuerySet
from django.utils import timezone

from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job
from surveys.models import JobName, Participation, Study
from surveys.models.pending_kinds import PENDING_KINDS, stalled_if_before
from surveys.models.settings.series import People
from surveys.taking.series import completers_of

SECONDS_AFTER_FAILURE = 600


def repeats_at(study: Study) -> datetime | None:
    """A later session opens when its first person is due, so None until somebody completes."""
    if not study.repeat_people or study.repeat_days is None:
        return None
    start = study.opens_at or study.opened_at
    if study.repeat_people == People.SAME:
        start = completers_of(study.pk).aggregate(first=Min("finished_at"))["first"]
    return start + timedelta(days=study.repeat_days) if start else None


def due_for(session: Study) -> QuerySet[Participation]:
    """Those of the last session whose time has come, and who are not in this one yet."""
    cutoff = timezone.now() - timedelta(days=session.wait_days or 0)
    invited = Participation.objects.filter(study=session, pseudonym=OuterRef("pseudonym"))
    earlier = completers_of(session.previous_id)
    return earlier.filter(finished_at__lte=cutoff).exclude(Exists(invited))


def queue_once(name: JobName, study: Study) -> None:
    """Unless such a job is on its way, or has just failed."""
    last = ledger.latest(name, study.scope)
    if last and last.pending:
        return
    has_failed = last and last.state == Job.State.FAILED
    if last and has_failed and last.due_at > ledger.after(-SECONDS_AFTER_FAILURE):
        return
    Job.objects.filter(name=name, scope=study.scope).delete()
    ledger.enqueue(name, study.scope, study_id=study.pk)


def queue_due_repeats() -> None:
    opened = Study.objects.exclude(state=Study.State.DRAFT)
    scheduled = opened.filter(simulated=False, anonymised_at=None).exclude(repeat_people="")
    for study in scheduled.exclude(Exists(opened.filter(previous=OuterRef("pk")))):
        moment = repeats_at(study)
        if moment and moment <= timezone.now():
            queue_once(JobName.REPEAT_ON_SCHEDULE, study)


def queue_due_invitations() -> None:
    for session in Study.objects.filter(state=Study.State.OPEN).exclude(wait_days=None):
        if session.takes_answers and due_for(session).exists():
            queue_once(JobName.INVITE_AGAIN, session)


def queue_unfinished() -> None:
    """See `building.pending` and `building.deleting`."""
    stalled = Study.objects.filter(
        datasets__kind__in=PENDING_KINDS, datasets__worked_at__lt=stalled_if_before()
    )
    for study in [*stalled, *Study.with_deleted.filter(deleted=True)]:
        queue_once(JobName.FINISH, study)
