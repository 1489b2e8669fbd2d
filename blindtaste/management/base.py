"""What all commands share: a short refusal instead of a traceback, and a progress bar."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

from django.core.management import BaseCommand, CommandError
from rich.console import Console
from rich.progress import Progress

from blindtaste.core import progress
from blindtaste.core.errors import Refusal

if TYPE_CHECKING:  # it imports pandas, which `serve` does without
    from blindtaste.core.tables.account import Account


class Command(BaseCommand):
    requires_system_checks = ()
    shows_progress = False

    def execute(self, *args: object, **options: object) -> str | None:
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
        self.stderr.write(message, self.style.WARNING)

    def print_accounts(self, accounts: "Iterable[Account]", with_doubts: bool = True) -> None:
        """A command whose results have the doubts among their notes leaves them out here."""
        for account in accounts:
            self.stdout.write(f"{account.title}: {account.summary()}")
            for line in account.lines():
                self.stdout.write(f"  {line}")
            for doubt in account.doubts if with_doubts else []:
                self.warn(f"Note: {doubt}")
