import os
import signal
import subprocess
import sys
import threading
import time
from argparse import ArgumentParser

import ifaddr
import waitress
from django.conf import settings
from django.core.wsgi import get_wsgi_application

from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.core.tables.sources import MAX_BYTES, MEGABYTE
from blindtaste.management import base

EVERY_INTERFACE = {"0.0.0.0", "::"}
LOOPBACK_AND_LINK_LOCAL = ("127.", "169.254.")
CONTAINER_BRIDGES = "172."  # most addresses that begin so are, and others cannot reach those
THREADS = 8
MOST_CONNECTIONS = 900
LARGEST_REQUEST = MAX_BYTES + MEGABYTE  # the largest file, and the form around it
RESTART_SECONDS = 2


class Command(base.Command):
    help = "Serves participants, and the admin at /admin/. With no broker it also runs the jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="0.0.0.0 lets others on your network in"
        )
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, host: str, port: int, **options: object) -> None:
        self.check()
        if not os.environ.get("BLINDTASTE_URL"):
            use_own_address(host, port)
        try:
            server = waitress.create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=THREADS,
                connection_limit=MOST_CONNECTIONS,
                max_request_body_size=LARGEST_REQUEST,
                # BLINDTASTE_PROXIES says how far they are believed.
                clear_untrusted_proxy_headers=False,
            )
        except (OSError, ValueError, OverflowError) as error:
            raise Refusal(
                f"Cannot listen on {host}:{port} ({error}). Choose another --port or --host."
            ) from None
        self.facts["url"] = settings.PUBLIC_URL
        self.announce()
        self.finish_output()
        if not settings.CELERY_BROKER_URL:
            threading.Thread(target=supervise_jobs, daemon=True).start()
        signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
        server.run()

    def announce(self) -> None:
        """Says where to go, once the port is ours."""
        self.stdout.write(f"Admin: {settings.PUBLIC_URL}/admin/")
        if not User.objects.exists():
            self.stdout.write("There is no account yet. Make one with the createsuperuser command.")
        if settings.CELERY_BROKER_URL:
            self.stdout.write("Jobs go to the broker, so keep a worker running.")


def use_own_address(host: str, port: int) -> None:
    """Makes links point to where this server listens."""
    names = host_names(host)
    settings.ALLOWED_HOSTS += names
    settings.PUBLIC_URL = f"http://{names[0]}:{port}"
    os.environ["BLINDTASTE_URL"] = settings.PUBLIC_URL  # for the process that runs the jobs


def host_names(host: str) -> list[str]:
    """How a URL can name this server, best first."""
    if host in EVERY_INTERFACE:
        return [*network_addresses(), "127.0.0.1"]
    is_ipv6 = ":" in host
    return [f"[{host}]" if is_ipv6 else host]


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses, with those that others can most likely reach first."""
    addresses = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    ipv4 = [address for address in addresses if isinstance(address, str)]  # IPv6 comes as a tuple
    usable = [address for address in ipv4 if not address.startswith(LOOPBACK_AND_LINK_LOCAL)]
    return sorted(usable, key=lambda address: address.startswith(CONTAINER_BRIDGES))


def supervise_jobs() -> None:
    """Keeps a process running for the jobs: an aggregation on a thread would stall participants.

    That process ends when its stdin closes, so it cannot outlive this one.
    """
    # -P: a researcher's own analysis.py in this folder must not replace our app.
    command = [sys.executable, "-P", "-m", "blindtaste", "poll_jobs"]
    while True:
        with subprocess.Popen(command, stdin=subprocess.PIPE) as child:
            child.wait()
        time.sleep(RESTART_SECONDS)
