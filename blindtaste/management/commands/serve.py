import gc
import os
import signal
import sys
import threading
import time
from argparse import ArgumentParser

import ifaddr
from django.conf import settings

from blindtaste import home
from blindtaste.core.errors import Refusal
from blindtaste.core.models import User
from blindtaste.management import base, job_processes
from blindtaste.management.web_server import WebServer

EVERY_INTERFACE = {"0.0.0.0", "::"}
LOOPBACK_AND_LINK_LOCAL = ("127.", "169.254.")
CONTAINER_BRIDGES = "172."  # most addresses that begin so are, and others cannot reach those
NOTE_SECONDS = 3
PORTS = range(1, 2**16)


class Command(base.Command):
    help = "Serves participants, and the admin at /admin/. With no broker it also runs the jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="0.0.0.0 lets others on your network in"
        )
        parser.add_argument(
            "--port",
            type=int,
            default=os.environ.get("PORT") or 8000,
            help="default: PORT, or 8000",
        )
        # `cli.settle_address` has acted on it before the settings were read.
        parser.add_argument("--public", metavar="URL", help="the address of a tunnel or proxy")

    def handle(self, host: str, port: int, public: str | None, **options: object) -> None:
        self.check()
        if port not in PORTS:
            raise Refusal("The port, in --port or PORT, must be from 1 to 65535.")
        if not os.environ.get("BLINDTASTE_URL"):
            use_own_address(host, port)
        settings.PLAIN_HTTP_FROM_HERE = bool(public)
        try:
            server = WebServer(host, port)
        except (OSError, ValueError, OverflowError) as error:
            raise Refusal(
                f"Cannot listen on {host}:{port} ({error}). If a server is running there, stop "
                "it first. Or choose another --port or --host."
            ) from None
        self.warn_of_lost_address()
        threading.Thread(target=keep_noting_address, daemon=True).start()
        self.facts["url"] = settings.PUBLIC_URL
        self.announce()
        if public:
            self.stdout.write(f"Point the tunnel or proxy at http://{host_names(host)[-1]}:{port}")
        self.finish_output()
        if not settings.CELERY_BROKER_URL:
            threading.Thread(target=job_processes.supervise, daemon=True).start()
        signal.signal(signal.SIGTERM, lambda number, frame: sys.exit())
        gc.freeze()  # or every full collection walks all the imported modules again
        server.run()
        home.note_server_stopped()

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


def keep_noting_address() -> None:
    while True:
        home.note_server(settings.PUBLIC_URL)
        time.sleep(NOTE_SECONDS)
