import sys
from argparse import ArgumentParser

from django.conf import settings
from django.db import connection

from blindtaste.core.errors import Refusal
from blindtaste.management import base

# Workers need not talk to each other, since the ledger settles who runs what.
ALONE = ["--without-gossip", "--without-mingle", "--without-heartbeat"]


class Command(base.Command):
    help = "Runs a Celery worker with the periodic sweep, for CELERY_BROKER_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--concurrency", type=int, default=2, help="jobs at a time")

    def handle(self, concurrency: int, **options: object) -> None:
        if sys.platform == "win32":
            raise Refusal(
                "Celery's worker does not run on Windows. Leave CELERY_BROKER_URL unset, and serve "
                "runs the jobs itself; or run the worker in WSL or a container."
            )
        if not settings.CELERY_BROKER_URL:
            raise Refusal(
                "CELERY_BROKER_URL is not set. Without a broker, serve runs the jobs itself."
            )
        from blindtaste.core.jobs.celery import app  # only now: its docstring says why

        connection.close()  # the pool's processes must not inherit it
        arguments = ["worker", "--beat", f"--concurrency={concurrency}", "--loglevel=WARNING"]
        app.worker_main([*arguments, *ALONE])
