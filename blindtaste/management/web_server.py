"""Waitress, within a laptop's limits on open files."""

import socket
import sys
import time
from contextlib import suppress

from django.core.wsgi import get_wsgi_application
from waitress.server import TcpWSGIServer

from blindtaste.core.tables.sources import MAX_BYTES, MEGABYTE

THREADS = 8
MOST_CONNECTIONS = 480  # Windows' select takes 512 sockets
OTHER_FILES = 100  # the database's, uploads, and those of the code
LARGEST_REQUEST = MAX_BYTES + MEGABYTE  # the largest file, and the form around it
IDLE_SECONDS = 0.25  # after which a connection may lose its place to a newcomer
SHARE_TO_CLOSE = 0.25


class WebServer(TcpWSGIServer):
    def __init__(self, host: str, port: int) -> None:
        super().__init__(
            get_wsgi_application(),
            host=host,
            port=port,
            threads=THREADS,
            connection_limit=min(MOST_CONNECTIONS, claim_open_files() - OTHER_FILES),
            max_request_body_size=LARGEST_REQUEST,
            asyncore_use_poll=True,  # where there is one: select takes no file number above 1023
            clear_untrusted_proxy_headers=False,  # BLINDTASTE_PROXIES says how far they count
        )
        self.adj.asyncore_loop_timeout = IDLE_SECONDS  # as an option it takes only whole seconds

    def readable(self) -> bool:
        """Waitress asks this in each turn of its loop. False means that the server is full."""
        has_room = super().readable()
        if not has_room:
            self.close_longest_idle()
        return has_room

    def close_longest_idle(self) -> None:
        """A browser opens a new connection when it needs one."""
        cutoff = time.time() - IDLE_SECONDS
        channels = list(self.active_channels.values())
        idle = [each for each in channels if not each.requests and each.last_activity < cutoff]
        idle.sort(key=lambda channel: channel.last_activity)
        for channel in idle[: int(len(channels) * SHARE_TO_CLOSE)]:
            channel.will_close = True
            with suppress(OSError):  # without this, one that reads nothing would stay
                channel.socket.shutdown(socket.SHUT_RDWR)


def claim_open_files() -> int:
    """How many this process may have. macOS starts it with 256, and gives more on request."""
    wanted = 2 * MOST_CONNECTIONS + OTHER_FILES  # a large request or answer waits in a file
    if sys.platform == "win32":
        return wanted
    import resource

    allowed, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    if ceiling != resource.RLIM_INFINITY:
        wanted = min(wanted, ceiling)
    if allowed != resource.RLIM_INFINITY and allowed < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, ceiling))
    return wanted
