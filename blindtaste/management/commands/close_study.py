from typing import Any

from surveys import lifecycle
from surveys.commands import StudyCommand
from surveys.models import Study


class Command(StudyCommand):
    help = "Stops taking answers."

    def run(self, study: Study, **options: Any) -> None:
        lifecycle.close_study(study)
        self.stdout.write(f"“{study.slug}” is closed.")
