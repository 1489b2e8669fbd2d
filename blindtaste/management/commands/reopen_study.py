from typing import Any

from blindtaste.management.study_command import StudyCommand
from surveys import ending
from surveys.models import Study


class Command(StudyCommand):
    help = "Takes answers again in a closed study that is still blind. This is logged."

    def run(self, study: Study, **options: Any) -> None:
        cost = ending.cost_of_reopening(study)
        ending.reopen(study)
        self.stdout.write(f"“{study.slug}” is open. {cost}".strip())
