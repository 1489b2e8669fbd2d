"""The job ledger: a row for each piece of background work.

Any number of workers may hear of a job, any number of times. Two rules make that safe:

- A worker claims a job with one conditional update, which raises its count of attempts. Only one
  worker can win, and that count is the winner's key to the row.
- The claim is a lease, which the worker renews while it lives. If it dies the lease runs out, and
  the job is due again. So a handler may be started again after it has done part of its work.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.core.jobs import registry
from blindtaste.core.models import Job, User

PENDING = [Job.State.QUEUED, Job.State.RUNNING]
ENDED = [Job.State.DONE, Job.State.FAILED]
MAX_ATTEMPTS = 3

HEARTBEAT_SECONDS = 1
SWEEP_SECONDS = 3
WAIT_SECONDS = 0.1
KEEP_ENDED_SECONDS = 24 * 3600

logger = logging.getLogger(__name__)


def after(seconds: float) -> datetime:
    """The time so many seconds from now; a negative number gives one in the past."""
    return timezone.now() + timedelta(seconds=seconds)


# Filing and following jobs: what pages and commands do.


def enqueue(
    name: str, scope: str, user: User | None = None, *, inline: bool = False, **arguments: object
) -> Job:
    """Files a call of the function that the registry has under `name`.

    With `inline`, the caller runs it at once.
    """
    language = translation.get_language() or settings.LANGUAGE_CODE
    job = Job.objects.create(
        name=name, scope=scope, user=user, language=language, arguments=arguments
    )
    if inline:
        run(job.pk)
        job.refresh_from_db()
    else:
        # No worker can see the row before the commit.
        transaction.on_commit(lambda: send(job.pk))
    return job


def retry(job: Job) -> None:
    """Queues a failed job afresh. Of two people who ask at once, only one finds it failed."""
    still_failed = Job.objects.filter(pk=job.pk, state=Job.State.FAILED)
    requeued = still_failed.update(
        state=Job.State.QUEUED, attempts=0, error="", progress=0, due_at=timezone.now()
    )
    if requeued:
        transaction.on_commit(lambda: send(job.pk))


def send(job_id: int) -> None:
    """Tells the broker, if there is one. Should word be lost, the next sweep sends it again."""
    if settings.CELERY_BROKER_URL:
        from blindtaste.core.jobs import celery  # slow to import, and needed only here

        celery.send(job_id)


def latest(name: str, scope: str) -> Job | None:
    return Job.objects.filter(name=name, scope=scope).order_by("pk").last()


def unless_failed(job: Job) -> Job:
    if job.state == Job.State.FAILED:
        raise Refusal(job.error)
    return job


def wait(job: Job, patience: float = 60) -> Job:
    """Returns the job when it is done. Gives up after `patience` seconds with no sign of a worker.

    With no broker the caller does the work, unless a server gets there first.
    """
    last_sign_of_life = time.monotonic()
    while job.pending:
        if not settings.CELERY_BROKER_URL:
            run(job.pk)
        job.refresh_from_db()
        if job.pending:
            time.sleep(WAIT_SECONDS)
        progress.report(job.progress)
        if any_worker_is_busy():
            last_sign_of_life = time.monotonic()
        elif job.pending and time.monotonic() - last_sign_of_life > patience:
            text = _(
                "No worker has taken the job, which stays queued. Start one with `blindtaste "
                "worker`."
            )
            raise Refusal(text)
    return unless_failed(job)


def any_worker_is_busy() -> bool:
    return Job.objects.filter(state=Job.State.RUNNING, due_at__gt=timezone.now()).exists()


# Running jobs: what workers do.


def due() -> QuerySet[Job]:
    """Queued jobs, and running ones whose worker has stopped renewing its lease."""
    return Job.objects.filter(state__in=PENDING, due_at__lte=timezone.now()).order_by("pk")


def overdue(seconds: float) -> QuerySet[Job]:
    return Job.objects.filter(state__in=PENDING, due_at__lt=after(-seconds))


def due_in_turn() -> list[int]:
    """Their ids: the oldest first, but those that can wait after all the others."""
    jobs = sorted(due().values_list("pk", "name"), key=lambda job: job[1] in registry.can_wait)
    return [job_id for job_id, _name in jobs]


def run(job_id: int) -> None:
    """Runs the job, if it is due and no other worker claims it first."""
    job = due().filter(pk=job_id).first()
    if job is None:
        return
    with translation.override(job.language):
        if job.attempts >= MAX_ATTEMPTS:
            # An error would have ended the last attempt as failed, so its worker must have died.
            error = _("The worker stopped before the job was finished.")
            unclaimed(job).update(state=Job.State.FAILED, error=error)
        elif claim(job):
            perform(job)


def unclaimed(job: Job) -> QuerySet[Job]:
    """The job's row, unless it was claimed, or its lease renewed, since `job` was read."""
    return due().filter(pk=job.pk, attempts=job.attempts)


def claim(job: Job) -> bool:
    won = unclaimed(job).update(
        state=Job.State.RUNNING, attempts=F("attempts") + 1, due_at=end_of_lease()
    )
    if won:
        job.attempts += 1
    return bool(won)


def end_of_lease() -> datetime:
    return after(settings.JOB_LEASE_SECONDS)


def perform(job: Job) -> None:
    """Calls a claimed job's handler, and records how it ended."""
    # The attempt number is the claim: once another worker has taken over, this matches no row.
    own_row = Job.objects.filter(pk=job.pk, attempts=job.attempts, state=Job.State.RUNNING)
    try:
        with heartbeat(own_row):
            handler = registry.handlers[job.name]
            result = handler(**job.arguments)
        own_row.update(
            state=Job.State.DONE, result=result, error="", progress=1, due_at=timezone.now()
        )
    except Refusal as refusal:
        # Only the user can put this right, so another attempt would not help.
        own_row.update(state=Job.State.FAILED, error=str(refusal), due_at=timezone.now())
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.name)
        state = Job.State.FAILED if job.attempts >= MAX_ATTEMPTS else Job.State.QUEUED
        pause = 2**job.attempts
        own_row.update(state=state, error=f"{type(error).__name__}: {error}", due_at=after(pause))


@contextmanager
def heartbeat(own_row: QuerySet[Job]) -> Iterator[None]:
    """Renews the lease, and stores the progress, for as long as the block runs.

    It has a thread, since a handler may be silent for longer than the lease. A beat that comes
    after the job has ended finds no running row, and changes nothing.
    """
    stopped = threading.Event()
    share_done = 0.0

    def note_progress(share: float) -> None:
        nonlocal share_done
        share_done = share

    def beat() -> None:
        while not stopped.wait(HEARTBEAT_SECONDS):
            try:
                own_row.update(due_at=end_of_lease(), progress=share_done)
            except DatabaseError:
                connection.close()  # the next beat connects afresh
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        with progress.listening(note_progress):
            yield
    finally:
        stopped.set()


def sweep() -> None:
    """Does each app's periodic duty, and forgets old jobs."""
    for duty in registry.sweeps:
        try:
            duty()
        except Exception:  # one that fails must not keep the others from theirs
            logger.exception("Sweep %s failed", duty.__name__)
    old_jobs = Job.objects.filter(state__in=ENDED, due_at__lt=after(-KEEP_ENDED_SECONDS))
    if old_jobs.exists():  # on SQLite, even a delete of nothing takes the write lock
        old_jobs.delete()
