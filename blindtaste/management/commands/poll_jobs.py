import math
import os
import sys
import threading
import time
from argparse import ArgumentParser

from blindtaste.core.jobs import polling
from blindtaste.management import base

NICENESS = 10  # participants come first
SIGN_OF_LIFE_SECONDS = 0.5
HELPERS_PATIENCE_SECONDS = 60


class Command(base.Command):
    help = "Runs jobs without a broker, for as long as its output is read. serve starts it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--helper", action="store_true", help="do not sweep, and end when idle")

    def handle(self, helper: bool, **options: object) -> None:
        if sys.platform != "win32":
            os.nice(NICENESS)
        threading.Thread(target=end_with_server, daemon=True).start()
        if not helper:
            threading.Thread(target=polling.keep_sweeping, daemon=True).start()
        polling.run_jobs(patience=HELPERS_PATIENCE_SECONDS if helper else math.inf)


def end_with_server() -> None:
    """It writes, since on Windows a thread that waits on stdin can hang the import of numpy."""
    while True:
        try:
            os.write(sys.stdout.fileno(), b"\n")
        except OSError:
            os._exit(0)  # at once: an interrupted job's lease runs out, and it is taken again
        time.sleep(SIGN_OF_LIFE_SECONDS)
