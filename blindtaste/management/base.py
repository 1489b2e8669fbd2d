"""What all commands share: a short refusal instead of a traceback, and a progress bar."""

import sys

from django.core.management import BaseCommand, CommandError
from rich.console import Console
from rich.progress import Progress

from blindtaste.core import progress
from blindtaste.core.errors import Refusal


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
