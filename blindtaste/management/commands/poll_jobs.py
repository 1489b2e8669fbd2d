import os
import sys
import threading

from blindtaste.core.jobs import ledger
from blindtaste.management import base

NICENESS = 10  # participants come first


class Command(base.Command):
    help = "Runs jobs without a broker, until stdin closes. serve starts it by itself."

    def handle(self, **options: object) -> None:
        if hasattr(os, "nice"):  # Windows lacks it
            os.nice(NICENESS)
        threading.Thread(target=ledger.poll, daemon=True).start()
        sys.stdin.read()
        os._exit(0)  # at once: an interrupted job's lease runs out, and it is taken again
