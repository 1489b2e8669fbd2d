"""The program behind `manage.py` and the installed `blindtaste` command."""

import argparse
import gc
import io
import os
import re
import sys
import textwrap
from collections.abc import Sequence
from importlib.metadata import version

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import (
    call_command,
    execute_from_command_line,
    get_commands,
    load_command_class,
)
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from blindtaste import home

NEVER_MIGRATING = {
    "analyze",
    "check",
    "collectstatic",
    "compilemessages",
    "list_metrics",
    "makemessages",
    "makemigrations",
    "migrate",
    "poll_jobs",  # its server has done so
    "showmigrations",
}
SERVERS = {"serve", "demo"}
LISTED_FROM_DJANGO = {"createsuperuser", "changepassword", "migrate", "check"}
UNLISTED = {"poll_jobs"}
HELP_FLAGS = {"-h", "--help"}
WIDTH = 100
# Between collections. At the usual 700, they take a third of the time to read many rows.
YOUNG_OBJECTS = 50_000
INTERRUPTED = 130  # the status that shells expect after Ctrl-C


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "blindtaste.settings"
    # pyarrow's own allocator keeps what it has freed: half a gigabyte more on the largest files.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # The matrices are narrow, so its idle threads would only spin on the others' cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(YOUNG_OBJECTS)
    write_utf8()
    try:
        settle_address(sys.argv[1:])
        django.setup()
        run(sys.argv[1:] or ["help"])
    except OperationalError as error:
        sys.exit(f"The database cannot be used: {error}")
    except BrokenPipeError:
        os._exit(1)  # the reader has had enough, as with `links | head`
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def write_utf8() -> None:
    """Into a file or a pipe, Windows would use a code page that lacks most characters."""
    for stream in [sys.stdout, sys.stderr]:
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors=stream.errors)


def settle_address(arguments: Sequence[str]) -> None:
    """The settings follow from it, so this comes before any command has read its options."""
    if arguments and arguments[0] in SERVERS:
        parser = argparse.ArgumentParser(add_help=False)
        parser.add_argument("--public")
        if public := parser.parse_known_args(arguments)[0].public:
            os.environ["BLINDTASTE_URL"] = public
    elif not os.environ.get("BLINDTASTE_URL"):
        os.environ["BLINDTASTE_URL"] = home.running_server()  # so that links lead to it


def run(arguments: Sequence[str]) -> None:
    command, *options = arguments
    if command in {"help", *HELP_FLAGS} and not options:
        print_commands()
        return
    if command in {"version", "--version"}:
        print(version("blindtaste"))
        return
    may_migrate = command in get_commands() and command not in NEVER_MIGRATING
    if may_migrate and HELP_FLAGS.isdisjoint(options):
        prepare_database(command)
    execute_from_command_line(["blindtaste", *arguments])


def print_commands() -> None:
    """Lists what a researcher needs, which is few of Django's own commands."""
    ours = {name for name, app in get_commands().items() if app == "blindtaste"}
    names = sorted((ours - UNLISTED) | LISTED_FROM_DJANGO)
    print("Usage: blindtaste COMMAND [--help]\n")
    for name in names:
        explained = load_command_class(get_commands()[name], name).help
        summary = re.split(r"[.:](?: |$)", explained)[0]
        label = f"  {name:16}"
        print(
            textwrap.fill(summary, WIDTH, initial_indent=label, subsequent_indent=" " * len(label))
        )


def prepare_database(command: str) -> None:
    settings.HOME.mkdir(parents=True, exist_ok=True, mode=0o700)
    executor = MigrationExecutor(connection)
    unapplied = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if not unapplied:
        return
    # A shared database is migrated on purpose, not by whichever command happens to run first.
    if connection.vendor != "sqlite" and command not in SERVERS:
        sys.exit("The database is not up to date. Run `blindtaste migrate` first.")
    call_command("migrate", verbosity=0)
