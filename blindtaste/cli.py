"""The program behind `manage.py` and the installed `blindtaste` command."""

import os
import sys
import textwrap
from collections.abc import Sequence

import django
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command, execute_from_command_line, get_commands
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

WITHOUT_DATABASE = {
    "analyze",
    "check",
    "collectstatic",
    "compilemessages",
    "list_metrics",
    "makemessages",
    "makemigrations",
    "migrate",
    "showmigrations",
}
MAY_MIGRATE_A_SHARED_DATABASE = {"serve", "demo"}
LISTED_FROM_DJANGO = {"createsuperuser", "changepassword", "migrate", "check"}
UNLISTED = {"poll_jobs"}
HELP_FLAGS = {"-h", "--help"}
INTERRUPTED = 130  # the status that shells expect after Ctrl-C


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "blindtaste.settings"
    # pyarrow's own allocator keeps what it has freed: half a gigabyte more on the largest files.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    try:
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


def run(arguments: Sequence[str]) -> None:
    command, *options = arguments
    if command in {"help", *HELP_FLAGS} and not options:
        print_commands()
        return
    uses_database = command in get_commands() and command not in WITHOUT_DATABASE
    if uses_database and HELP_FLAGS.isdisjoint(options):
        prepare_database(command)
    execute_from_command_line(["blindtaste", *arguments])


def print_commands() -> None:
    """Lists what a researcher needs, which is few of Django's own commands."""
    ours = {name for name, app in get_commands().items() if app == "blindtaste"}
    names = sorted((ours - UNLISTED) | LISTED_FROM_DJANGO)
    print("Usage: blindtaste COMMAND [--help]\n")
    print(textwrap.fill(" ".join(names), initial_indent="  ", subsequent_indent="  "))


def prepare_database(command: str) -> None:
    settings.HOME.mkdir(parents=True, exist_ok=True, mode=0o700)
    executor = MigrationExecutor(connection)
    unapplied = executor.migration_plan(executor.loader.graph.leaf_nodes())
    if not unapplied:
        return
    # A shared database is migrated on purpose, not by whichever command happens to run first.
    if connection.vendor != "sqlite" and command not in MAY_MIGRATE_A_SHARED_DATABASE:
        sys.exit("The database is not up to date. Run `blindtaste migrate` first.")
    call_command("migrate", verbosity=0)
