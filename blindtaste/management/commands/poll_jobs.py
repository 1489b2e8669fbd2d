import os
import sys
import threading
from typing import Any

from blindtaste.core.jobs import ledger
from blindtaste.management import base


class Command(base.Command):
    help = "Runs jobs without a broker, until stdin closes. serve starts it by itself."

    def handle(self, **options: Any) -> None:
        if hasattr(os, "nice"):
            os.nice(10)  # participants come first
        threading.Thread(target=ledger.poll, daemon=True).start()
        sys.stdin.read()
        os._exit(0)  # at once: an interrupted job's lease runs out, and it is taken again
