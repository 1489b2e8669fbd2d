import os
import signal
import subprocess
import sys
import threading
import time
from argparse import ArgumentParser
from typing import Any

import ifaddr
import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.core.tables.sources import MAX_BYTES
from blindtaste.management import base

EVERY_INTERFACE = {"0.0.0.0", "::"}


def network_addresses() -> list[str]:
    found = [
        ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)
    ]
    usable = [address for address in found if not address.startswith(("127.", "169.254."))]
    return sorted(
        usable, key=lambda address: address.startswith("172.")
    )  # those are mostly a container's bridges


def supervise_jobs() -> None:
    """A process, because an aggregation on a thread would stall participants.

    It ends when its stdin closes.
    """
    while True:
        # -P: a researcher's own analysis.py in this folder must not replace our app.
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "blindtaste", "poll_jobs"], stdin=subprocess.PIPE
        ) as child:
            child.wait()
        time.sleep(2)


class Command(base.Command):
    help = "Serves participants, and the admin at /admin/. With no broker it also runs the jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="0.0.0.0 lets others on your network in"
        )
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, host: str, port: int, **options: Any) -> None:
        self.check()
        hosts = (
            [*network_addresses(), "127.0.0.1"]
            if host in EVERY_INTERFACE
            else [f"[{host}]" if ":" in host else host]
        )
        if not os.environ.get("BLINDTASTE_URL"):
            settings.ALLOWED_HOSTS += hosts
            settings.PUBLIC_URL = os.environ["BLINDTASTE_URL"] = f"http://{hosts[0]}:{port}"
        try:
            server = waitress.create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=8,
                connection_limit=900,
                max_request_body_size=MAX_BYTES + 2**20,
                # BLINDTASTE_PROXIES says how far they are believed.
                clear_untrusted_proxy_headers=False,
            )
        except (OSError, ValueError, OverflowError) as error:
            raise Refusal(
                f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host."
            ) from None
        self.announce()
        self.stdout.flush()
        if not settings.CELERY_BROKER_URL:
            threading.Thread(target=supervise_jobs, daemon=True).start()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        server.run()

    def announce(self) -> None:
        self.stdout.write(f"Admin: {settings.PUBLIC_URL}/admin/")
        if not User.objects.exists():
            self.stdout.write("There is no account yet. Make one with the createsuperuser command.")
        if settings.CELERY_BROKER_URL:
            self.stdout.write("Jobs go to the broker, so keep a worker running.")
