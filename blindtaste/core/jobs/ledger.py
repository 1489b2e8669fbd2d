"""The job ledger.

A job is claimed with a lease, so it runs on one worker and outlives that worker's death.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from typing import Any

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

MAX_ATTEMPTS = 3
SWEEP_SECONDS = 3
PENDING = [Job.State.QUEUED, Job.State.RUNNING]
logger = logging.getLogger(__name__)


def enqueue(
    name: str, scope: str, user: User | None = None, *, inline: bool = False, **arguments: Any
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
        transaction.on_commit(lambda: send(job.pk))
    return job


def unless_failed(job: Job) -> Job:
    if job.state == Job.State.FAILED:
        raise Refusal(job.error)
    return job


def latest(name: str, scope: str) -> Job | None:
    return Job.objects.filter(name=name, scope=scope).order_by("pk").last()


def send(job_id: int) -> None:
    if settings.CELERY_BROKER_URL:
        from blindtaste.core.jobs import celery  # slow to import, and needed only here

        celery.send(job_id)


def retry(job: Job) -> None:
    failed = Job.objects.filter(pk=job.pk, state=Job.State.FAILED)
    if failed.update(
        state=Job.State.QUEUED, attempts=0, error="", progress=0, due_at=timezone.now()
    ):
        transaction.on_commit(lambda: send(job.pk))


def due() -> QuerySet[Job]:
    """Queued jobs, and running ones whose worker has stopped renewing its lease."""
    return Job.objects.filter(state__in=PENDING, due_at__lte=timezone.now()).order_by("pk")


def after(seconds: float) -> datetime:
    return timezone.now() + timedelta(seconds=seconds)


def run(job_id: int) -> None:
    job = due().filter(pk=job_id).first()
    if job is None:
        return
    unclaimed = due().filter(pk=job_id, attempts=job.attempts)
    with translation.override(job.language):
        if job.attempts >= MAX_ATTEMPTS:
            unclaimed.update(
                state=Job.State.FAILED, error=_("The worker stopped before the job was finished.")
            )
        elif unclaimed.update(
            state=Job.State.RUNNING,
            attempts=F("attempts") + 1,
            due_at=after(settings.JOB_LEASE_SECONDS),
        ):
            job.attempts += 1
            perform(job)


def perform(job: Job) -> None:
    # The attempt number is the claim: a worker that lost its lease can no longer touch the row.
    mine = Job.objects.filter(pk=job.pk, attempts=job.attempts, state=Job.State.RUNNING)
    try:
        with heartbeat(mine):
            result = registry.handlers[job.name](**job.arguments)
        mine.update(
            state=Job.State.DONE, result=result, error="", progress=1, due_at=timezone.now()
        )
    except Refusal as refusal:
        mine.update(state=Job.State.FAILED, error=str(refusal), due_at=timezone.now())
    except Exception as error:
        logger.exception("Job %s (%s) failed", job.pk, job.name)
        state = Job.State.FAILED if job.attempts >= MAX_ATTEMPTS else Job.State.QUEUED
        mine.update(
            state=state, error=f"{type(error).__name__}: {error}", due_at=after(2**job.attempts)
        )


@contextmanager
def heartbeat(mine: QuerySet[Job]) -> Iterator[None]:
    stopped = threading.Event()
    reached = [0.0]

    def beat() -> None:
        while not stopped.wait(1):
            try:
                mine.update(due_at=after(settings.JOB_LEASE_SECONDS), progress=reached[-1])
            except DatabaseError:
                connection.close()
        connection.close()

    threading.Thread(target=beat, daemon=True).start()
    try:
        with progress.listening(reached.append):
            yield
    finally:
        stopped.set()


def sweep() -> None:
    """Each app's periodic duty. One that fails must not keep the others from theirs."""
    for duty in registry.sweeps:
        try:
            duty()
        except Exception:
            logger.exception("Sweep %s failed", duty.__name__)
    old = Job.objects.filter(
        state__in=[Job.State.DONE, Job.State.FAILED], due_at__lt=after(-24 * 3600)
    )
    if old.exists():
        old.delete()


def poll() -> None:
    """Stands in for broker and worker: sweeps, and runs what is due."""
    swept = float("-inf")
    while True:
        time.sleep(0.3)
        try:
            if time.monotonic() - swept > SWEEP_SECONDS:
                sweep()
                swept = time.monotonic()
            for job_id in due().values_list("pk", flat=True)[:5]:
                run(job_id)
        except DatabaseError as error:
            logger.warning("Jobs wait for the database: %s", error)
            with suppress(DatabaseError):
                connection.close()
            time.sleep(2)


def wait(job: Job, patience: float = 60) -> Job:
    """Returns the job when it is done.

    With no broker the caller does the work, unless a server gets there first.
    """
    waiting_since = time.monotonic()
    while job.pending:
        if not settings.CELERY_BROKER_URL:
            run(job.pk)
        time.sleep(0.1)
        job.refresh_from_db()
        progress.report(job.progress)
        if Job.objects.filter(state=Job.State.RUNNING, due_at__gt=timezone.now()).exists():
            waiting_since = time.monotonic()
        elif job.pending and time.monotonic() - waiting_since > patience:
            raise Refusal(
                _(
                    "No worker has taken the job, which stays queued. Start one with `blindtaste "
                    "worker`."
                )
            )
    return unless_failed(job)
