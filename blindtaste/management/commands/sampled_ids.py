from typing import Any

from blindtaste.management.study_command import StudyCommand
from surveys.fieldwork import invitations
from surveys.models import Study


class Command(StudyCommand):
    help = (
        "Prints the ids that need lists: a draft's first wave, or the people of a wave that waits."
    )

    def run(self, study: Study, **options: Any) -> None:
        self.write_csv(invitations.ids_needing_lists(study))
        study.log(None, "exported", "sampled-ids")
