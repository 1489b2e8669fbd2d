from typing import Any

from surveys.anonymising import anonymise
from surveys.commands import StudyCommand
from surveys.models import Study


class Command(StudyCommand):
    help = "Removes a closed study's ids, addresses, links and personal files, for good. Answers and results stay."

    def run(self, study: Study, **options: Any) -> None:
        anonymise(study)
        self.stdout.write(f"“{study.slug}” is anonymised.")
