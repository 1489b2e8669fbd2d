"""The processes in which `serve` runs jobs. On one of its own threads, a job would stall pages."""

import subprocess
import sys
import threading
import time
from contextlib import suppress

from django.db import Error as DatabaseError
from django.db import connection

from blindtaste.core.jobs import ledger

# -P: a researcher's own analysis.py in this folder must not replace our app.
COMMAND = [sys.executable, "-P", "-m", "blindtaste", "poll_jobs"]
MOST_HELPERS = 3
CHECK_SECONDS = 0.2
WAITED_TOO_LONG_SECONDS = 0.4  # an idle process would have taken the job by then
STARTING_SECONDS = 2


class JobProcess(threading.Thread):
    """Lives as long as its process. That writes to a pipe, and ends once nobody reads it."""

    def __init__(self, *options: str) -> None:
        super().__init__(daemon=True)
        self.options = options
        self.started_at = time.monotonic()
        self.start()

    def run(self) -> None:
        command = [*COMMAND, *self.options]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as child:
            assert child.stdout
            for _sign_of_life in child.stdout:
                pass

    @property
    def is_starting(self) -> bool:
        return time.monotonic() - self.started_at < STARTING_SECONDS


def supervise() -> None:
    """Keeps one process running, and starts a helper when a job has to wait for the others."""
    first = JobProcess()
    helpers: list[JobProcess] = []
    while True:
        time.sleep(CHECK_SECONDS)
        if any(process.is_starting for process in [first, *helpers]):
            continue
        helpers = [helper for helper in helpers if helper.is_alive()]
        if not first.is_alive():
            first = JobProcess()
        elif len(helpers) < MOST_HELPERS and a_job_waits():
            helpers.append(JobProcess("--helper"))


def a_job_waits() -> bool:
    try:
        return ledger.overdue(WAITED_TOO_LONG_SECONDS).exists()
    except DatabaseError:
        with suppress(DatabaseError):
            connection.close()
        return False
