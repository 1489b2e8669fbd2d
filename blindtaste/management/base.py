"""What all commands share: a short refusal instead of a traceback, and a progress bar."""

import sys
from typing import Any

from django.core.management import BaseCommand, CommandError
from rich.console import Console
from rich.progress import Progress

from blindtaste.core import progress
from blindtaste.core.errors import Refusal


class Command(BaseCommand):
    requires_system_checks: Any = []
    shows_progress = False

    def execute(self, *args: Any, **options: Any) -> Any:
        hidden = not (self.shows_progress and sys.stderr.isatty())
        with Progress(
            console=Console(stderr=True), transient=True, disable=hidden, redirect_stdout=False
        ) as bar:
            task = bar.add_task(self.__module__.rpartition(".")[2], total=1)
            try:
                with progress.listening(lambda share: bar.update(task, completed=share)):
                    return super().execute(*args, **options)
            except Refusal as refusal:
                raise CommandError(refusal) from None
