"""The program behind `manage.py` and the installed `blindtaste` command."""

import os
import sys
import textwrap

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


def prepare_database(command: str) -> None:
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    # A shared database is migrated on purpose, not by whichever command happens to run first.
    if connection.vendor != "sqlite" and command not in {"serve", "demo"}:
        sys.exit("The database is not up to date. Run `blindtaste migrate` first.")
    call_command("migrate", verbosity=0)


def print_commands() -> None:
    own = [
        name for name, app in get_commands().items() if app == "blindtaste" and name != "poll_jobs"
    ]
    names = " ".join(sorted([*own, "createsuperuser", "changepassword", "migrate", "check"]))
    print(
        "Usage: blindtaste COMMAND "
        f"[--help]\n\n{textwrap.fill(names, initial_indent='  ', subsequent_indent='  ')}"
    )


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "blindtaste.settings"
    command = sys.argv[1] if len(sys.argv) > 1 else "help"
    try:
        django.setup()
        if command in {"help", "-h", "--help"} and len(sys.argv) <= 2:
            return print_commands()
        if (
            command in get_commands()
            and command not in WITHOUT_DATABASE
            and not {"-h", "--help"} & set(sys.argv)
        ):
            settings.HOME.mkdir(parents=True, exist_ok=True, mode=0o700)
            prepare_database(command)
        execute_from_command_line(["blindtaste", *sys.argv[1:]])
    except OperationalError as error:
        sys.exit(f"The database cannot be used: {error}")
    except BrokenPipeError:
        os._exit(1)  # the reader has had enough, as with `links | head`
    except (ImproperlyConfigured, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
