from typing import Any

from surveys import rewards
from surveys.commands import StudyCommand
from surveys.models import Study


class Command(StudyCommand):
    help = "Prints who is to be paid, in Prolific's bonus format: id and amount, with no header."

    def run(self, study: Study, **options: Any) -> None:
        self.write_csv(rewards.payments(study), header=False)
        study.log(None, "exported", "payments")
