"""What all commands share: a short refusal instead of a traceback, a progress bar, and --json."""

import io
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.core.management.base import CommandParser, OutputWrapper
from pydantic_core import to_json
from rich.console import Console
from rich.progress import Progress

from blindtaste import home
from blindtaste.core import progress
from blindtaste.core.errors import Refusal
from blindtaste.core.models import User

if TYPE_CHECKING:  # it imports pandas, which `serve` does without
    from blindtaste.core.tables.account import Account


class Command(BaseCommand):
    requires_system_checks = ()
    shows_progress = False

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.facts: dict[str, object] = {}  # what --json gives beside the messages
        self.warnings: list[str] = []
        self.messages: io.StringIO | None = None  # while stdout is kept back for --json

    def create_parser(self, prog_name: str, subcommand: str, **options: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **options)
        parser.add_argument("--json", action="store_true", help="print one JSON object")
        return parser

    def execute(self, *args: object, **options: Any) -> str | None:
        if options.get("json"):
            self.real_stdout = OutputWrapper(options.get("stdout") or sys.stdout)
            self.messages = io.StringIO()
            options["stdout"] = self.messages
        try:
            result = self.execute_with_progress(*args, **options)
        except CommandError as error:
            self.facts["error"] = str(error)
            self.finish_output()
            raise
        self.finish_output()
        return result

    @property
    def wants_json(self) -> bool:
        return self.messages is not None

    def finish_output(self) -> None:
        """A command that goes on running calls this itself."""
        if self.messages is not None:
            said = {"messages": self.messages.getvalue().splitlines(), "warnings": self.warnings}
            document = to_json(self.facts | said, inf_nan_mode="null", ensure_ascii=True)
            self.messages = None
            self.stdout = self.real_stdout
            self.stdout.write(document.decode())
        self.stdout.flush()

    def execute_with_progress(self, *args: object, **options: object) -> str | None:
        visible = self.shows_progress and sys.stderr.isatty()
        bar = Progress(
            console=Console(stderr=True), transient=True, disable=not visible, redirect_stdout=False
        )
        command_name = self.__module__.rpartition(".")[2]
        with bar:
            task = bar.add_task(command_name, total=1)
            try:
                with progress.listening(lambda share: bar.update(task, completed=share)):
                    return super().execute(*args, **options)
            except Refusal as refusal:
                raise CommandError(refusal) from None

    def warn(self, message: str) -> None:
        """Writes to stderr, so that it stays out of a table that is piped into a file."""
        self.warnings.append(message)
        self.stderr.write(message, self.style.WARNING)

    def warn_of_lost_address(self) -> None:
        last = home.last_server()
        if last.startswith("https://") and not settings.PUBLIC_URL.startswith("https://"):
            self.warn(
                f"The server was last public at {last}, but links now lead to "
                f"{settings.PUBLIC_URL}. To go on there, run serve --public {last}"
            )

    def print_accounts(self, accounts: "Iterable[Account]", with_doubts: bool = True) -> None:
        """A command whose results have the doubts among their notes leaves them out here."""
        for account in accounts:
            self.stdout.write(f"{account.title}: {account.summary()}")
            for line in account.lines():
                self.stdout.write(f"  {line}")
            for doubt in account.doubts if with_doubts else []:
                self.warn(f"Note: {doubt}")


def account_named(username: str) -> User:
    user = User.objects.filter(username=username).first()
    if user is None:
        raise Refusal(f"There is no account “{username}”.")
    return user
