"""Celery carries job ids from the ledger to the workers.

Import this after django.setup(): Celery puts the current folder first on sys.path, where a
researcher's own analysis.py would replace the app of that name.
"""

import logging

from celery import Celery
from django.conf import settings
from django.db import close_old_connections
from kombu.exceptions import OperationalError

from blindtaste.core.jobs import ledger

SWEEP_EXPIRES_SECONDS = 30  # so that sweeps do not pile up while every worker is busy

logger = logging.getLogger(__name__)
app = Celery("blindtaste")
app.conf.update(
    # In place of a plain `broker_url`, Celery would take the variable as it was typed.
    broker_read_url=settings.CELERY_BROKER_URL,
    broker_write_url=settings.CELERY_BROKER_URL,
    task_default_queue="blindtaste",
    task_ignore_result=True,  # the ledger holds it
    task_publish_retry=False,  # no page waits for a broker that is down
    broker_connection_max_retries=None,  # a worker waits for as long as it takes
    broker_transport_options={"socket_connect_timeout": 2, "socket_timeout": 10},
    worker_prefetch_multiplier=1,  # jobs can be long, so few should wait behind one
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    beat_scheduler="celery.beat:Scheduler",  # in memory: the ledger already remembers what is due
    beat_schedule={
        "sweep": {
            "task": "sweep",
            "schedule": ledger.SWEEP_SECONDS,
            "options": {"expires": SWEEP_EXPIRES_SECONDS},
        }
    },
)


@app.task(name="run")
def run(job_id: int) -> None:
    close_old_connections()
    ledger.run(job_id)


@app.task(name="sweep")
def sweep() -> None:
    """Also sends every due job again. That covers lost messages, retries and dead workers."""
    close_old_connections()
    ledger.sweep()
    for job_id in ledger.due_in_turn():
        send(job_id)


def send(job_id: int) -> None:
    try:
        with app.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            run.apply_async([job_id], connection=broker)
    except OperationalError as error:
        logger.warning("Job %s stays queued until the broker is back: %s", job_id, error)
