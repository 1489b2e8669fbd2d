"""A mailing goes out as a series of short jobs, each filed by the sweep when it is due."""

from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from blindtaste.core.jobs import ledger
from blindtaste.core.models import Job
from surveys.fieldwork.mail import delivery, messages
from surveys.fieldwork.mail.sending import resume_queueing, stop
from surveys.models import (
    JobName,
    Mail,
    Mailing,
    Study,
)

RETRY_SECONDS = 60  # after a batch whose job failed


# The jobs.


def send_batch(mailing_id: int) -> None:
    mailing = Mailing.objects.select_related("study").filter(pk=mailing_id).first()
    if mailing is None or mailing.study.not_yet_open:
        return
    if not mailing.study.takes_answers:
        stop(mailing.study)
        return
    messages.check(mailing)  # the worker's settings may not be the web server's
    resume_queueing(mailing)
    delivery.send_due(mailing)


def queue_batch(mailing: Mailing) -> Job:
    """A long mailing takes thousands of jobs, so this also deletes the old ones."""
    scope = mailing.study.scope
    jobs = Job.objects.filter(name=JobName.SEND_MAIL, scope=scope)
    done = jobs.exclude(state__in=ledger.PENDING)
    done.filter(due_at__lt=ledger.after(-RETRY_SECONDS)).delete()
    return ledger.enqueue(JobName.SEND_MAIL, scope, mailing_id=mailing.pk)


def queue_due_batches() -> None:
    has_queue = Exists(Mail.objects.filter(mailing=OuterRef("pk"), state=Mail.State.QUEUED))
    has_work = has_queue | Q(queued_up_to__isnull=False)
    due = Mailing.objects.filter(has_work, next_at__lte=timezone.now())
    for mailing in due.select_related("study"):
        if is_ready_for_a_batch(mailing.study):
            queue_batch(mailing)


def is_ready_for_a_batch(study: Study) -> bool:
    """A study has one batch at a time, and none straight after one that failed."""
    if study.not_yet_open:
        return False
    last = ledger.latest(JobName.SEND_MAIL, study.scope)
    if last is None:
        return True
    failed_just_now = last.state == Job.State.FAILED and last.due_at > ledger.after(-RETRY_SECONDS)
    return not (last.pending or failed_just_now)
