from typing import Any

from blindtaste.management.study_command import StudyCommand
from surveys.fieldwork import invitations
from surveys.models import Study


class Command(StudyCommand):
    help = (
        "Prints user_id,email,link,status as CSV: a row per invitation, or one row for an open "
        "link."
    )

    def run(self, study: Study, **options: Any) -> None:
        self.write_csv(invitations.links(study))
        study.log(None, "exported", "links")
