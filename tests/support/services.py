"""Real servers on loopback, started for one test and ended by their ids.

Also used by the benchmarks.
"""

import csv
import email.policy
import io
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest
from aiosmtpd.controller import Controller

ROOT = Path(__file__).resolve().parents[2]
PASSWORD = "a test password"


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def program(*names):
    folders = [
        *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)),
        os.environ["PATH"],
        "/usr/sbin",
    ]
    found = next(
        filter(None, (shutil.which(name, path=os.pathsep.join(folders)) for name in names)), None
    )
    return found or missing(f"{names[0]} is not installed")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(check, seconds=60):
    """The time limit only ends a test that hangs."""
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return result


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Processes:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.started = []
        self.scratch = []
        self.log = self.folder / "processes.log"

    def __enter__(self):
        return self

    def __exit__(self, error_type, *error):
        for process in reversed(self.started):
            self.kill(process)
        for folder in self.scratch:
            shutil.rmtree(folder, ignore_errors=True)
        if self.log.exists():
            print(
                self.log.read_text(errors="replace")[-1500:]
                * bool(error_type or "PYTEST_CURRENT_TEST" in os.environ)
            )

    def start(self, *command, port=None, **options):
        # A killed server's workers take a moment to go.
        eventually(lambda: not (port and listens(port)))
        with self.log.open("ab") as log:
            options = {
                "cwd": self.folder,
                "stdout": log,
                "stderr": log,
                "stdin": subprocess.DEVNULL,
            } | options
            process = subprocess.Popen(list(map(str, command)), start_new_session=True, **options)
        self.started.append(process)
        if port:
            eventually(lambda: listens(port) or process.poll() is not None)
            assert process.poll() is None, self.log.read_text()
        return process

    def kill(self, process):
        if process.poll() is None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Redis:
    def __init__(self, processes):
        self.processes = processes
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = [
            program("redis-server"),
            "--port",
            self.port,
            "--bind",
            "127.0.0.1",
            "--save",
            "",
        ]
        self.process = self.processes.start(*command, port=self.port)

    def kill(self):
        self.processes.kill(self.process)


class Postgres:
    def __init__(self, processes):
        self.processes = processes
        self.port = free_port()
        initdb = program("initdb")
        self.folder = Path(tempfile.mkdtemp(prefix="blindtaste-pg-"))
        processes.scratch.append(self.folder)
        # PostgreSQL refuses to run as root.
        self.account = {"user": "nobody"} if os.geteuid() == 0 else {}
        if self.account:
            shutil.chown(self.folder, "nobody")
        command = [
            initdb,
            "-D",
            self.folder,
            "-U",
            "postgres",
            "-A",
            "trust",
            "-E",
            "UTF8",
            "--locale=C",
            "--no-sync",
        ]
        subprocess.run(command, check=True, capture_output=True, cwd=self.folder, **self.account)
        self.url = f"postgres://postgres@127.0.0.1:{self.port}/postgres"
        self.start()

    def start(self):
        def attempt():
            # After a crash it refuses to start until the last of the old backends has gone.
            if self.process is None or self.process.poll() is not None:
                command = [
                    program("postgres"),
                    "-D",
                    self.folder,
                    "-p",
                    self.port,
                    "-h",
                    "127.0.0.1",
                    "-k",
                    self.folder,
                ]
                self.process = self.processes.start(*command, cwd=self.folder, **self.account)
            return subprocess.run([program("pg_isready"), "-q", "-d", self.url]).returncode == 0

        self.process = None
        eventually(attempt)

    def kill(self):
        """A crash: no checkpoint, and every connection is cut."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def sql(self, statement):
        command = [program("psql"), "-At", "-v", "ON_ERROR_STOP=1", "-d", self.url, "-c", statement]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


class MailServer:
    """Takes mail on loopback.

    `on_recipient` and `on_text` may answer instead of accepting, or say DROP to hang up.
    """

    DROP = "drop"

    def __init__(self):
        self.port = free_port()
        self.received = []
        self.on_recipient = lambda address: None
        self.on_text = lambda: None
        self.logins = 0
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port)
        self.controller.start()

    def stop(self):
        self.controller.stop(no_assert=True)

    def answer(self, server, reply):
        if reply == self.DROP:
            server.transport.abort()
        return reply

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        session.host_name = hostname
        self.logins += 1
        return responses

    async def handle_RCPT(self, server, session, envelope, address, options):
        if reply := self.on_recipient(address):
            return self.answer(server, reply)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if reply := self.on_text():
            return self.answer(server, reply)
        self.received.append(
            email.message_from_bytes(envelope.content, policy=email.policy.default)
        )
        self.raw = envelope.content
        return "250 OK"

    @property
    def addresses(self):
        return sorted(str(message["To"]) for message in self.received)


class Site:
    def __init__(self, processes, command=(sys.executable, ROOT / "manage.py")):
        self.processes = processes
        self.folder = processes.folder
        self.command = command
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        ours = (
            "DJANGO_",
            "DATABASE_URL",
            "BLINDTASTE_",
            "CELERY_",
            "EMAIL_",
            "SECRET_KEY",
            "PYTHONPATH",
        )
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.env |= {
            "BLINDTASTE_HOME": str(self.folder / "home"),
            "BLINDTASTE_URL": self.url,
            "PYTHONUNBUFFERED": "1",
        }

    def attempt(self, *arguments, **env):
        command = list(map(str, [*self.command, *arguments]))
        return subprocess.run(
            command,
            env=self.env | env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=1800,
        )

    def run(self, *arguments, **env):
        done = self.attempt(*arguments, **env)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def shell(self, code):
        return self.run("shell", "-v", "0", "-c", code).strip()

    def start(self, *arguments, port=None, **options):
        return self.processes.start(*self.command, *arguments, port=port, env=self.env, **options)

    def serve(self):
        self.server = self.start("serve", "--port", self.port, port=self.port)
        return self.server

    def gunicorn(self, port=None, workers=2, threads=4, **env):
        port = port or self.port
        command = [
            sys.executable,
            "-m",
            "gunicorn",
            "blindtaste.wsgi",
            "-b",
            f"127.0.0.1:{port}",
            "--no-control-socket",
            # Unlike a browser, httpx does not send again when the server closes an idle connection
            # just as it is reused.
            "--keep-alive=120",
        ]
        return self.processes.start(
            *command, "--workers", workers, "--threads", threads, port=port, env=self.env | env
        )

    def open_study(self, study_file, slug="s"):
        self.run("load_study", study_file)
        self.run("open_study", slug)
        return self.links(slug)

    def links(self, slug="s"):
        return list(csv.DictReader(io.StringIO(self.run("links", slug))))

    def create_admin(self):
        self.run(
            "createsuperuser",
            "--noinput",
            "--username=admin",
            "--email=",
            DJANGO_SUPERUSER_PASSWORD=PASSWORD,
        )

    def client(self, **options):
        usual = {"follow_redirects": True, "timeout": 120, "verify": False}
        return httpx.Client(trust_env=False, **(usual | options))
