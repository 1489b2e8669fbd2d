"""`serve` under a laptop's limits, and beside long jobs."""

import resource
import socket
import sqlite3
import subprocess
from contextlib import ExitStack, closing
from functools import partial

import psutil
import pytest

from tests.support.services import eventually
from tests.support.studies import write_study

pytestmark = pytest.mark.processes
MACOS_OPEN_FILES = 256
LOITERERS = 400
HALF_SENT = [b"", b"GET /health HTTP/1.1\r\nHo", b"POST / HTTP/1.1\r\nContent-Length: 9\r\n\r\na"]


def test_idle_and_half_sent_connections_lock_nobody_out(site):
    limit = partial(resource.setrlimit, resource.RLIMIT_NOFILE, (MACOS_OPEN_FILES,) * 2)
    site.start("serve", "--port", site.port, port=site.port, preexec_fn=limit)
    with ExitStack() as sockets:
        for number in range(LOITERERS):
            loiterer = sockets.enter_context(socket.create_connection(("127.0.0.1", site.port)))
            loiterer.sendall(HALF_SENT[number % len(HALF_SENT)])
        # Waitress alone would keep them for two minutes.
        assert site.client().get(f"{site.url}/admin/login/", timeout=30).is_success


def test_a_job_starts_while_another_is_under_way(site):
    """The first is a mailing whose mail server does not answer."""
    site.open_study(write_study(site.folder, people=2))
    with socket.create_server(("127.0.0.1", 0)) as silent:
        site.env["EMAIL_URL"] = f"smtp://127.0.0.1:{silent.getsockname()[1]}"
        site.shell(
            "from surveys.fieldwork.mail import messages, sending\n"
            "from surveys.models import Study\n"
            "sending.start(messages.draft(Study.objects.get(), 'invitation'), None)"
        )
        site.serve()
        with closing(sqlite3.connect(site.folder / "home/blindtaste.sqlite3")) as database:

            def states():
                return dict(database.execute("select name, state from core_job"))

            eventually(lambda: states().get("send-mail") == "running")
            site.shell(
                "from blindtaste.core.jobs import ledger\n"
                "ledger.enqueue('draw-charts', 'study:1', study_id=1)"
            )
            eventually(lambda: states()["draw-charts"] != "queued")
            assert states()["send-mail"] == "running"


def test_the_job_process_ends_with_its_server(site):
    server = psutil.Process(site.serve().pid)
    (child,) = eventually(server.children)
    server.kill()
    eventually(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)


def test_redirected_output_is_utf8_under_any_code_page(site):
    study_file = write_study(site.folder, people=0, title="盲测")
    site.run("load_study", study_file)
    command = [*site.command, "preregister", "s", "--dry-run"]
    env = site.env | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.run(command, env=env, capture_output=True, check=True).stdout
    assert "盲测" in printed.decode()
